//! The known causes of C and C++, in the words of gcc and of clang. The first row that fits is taken.

use crate::lang::repair::KnownCause as Row;

#[rustfmt::skip]
pub const CAUSES: &[Row] = &[
    Row::new("assignment-in-condition", r"assignment used as truth value|assignment as a condition"),
    Row::new("assignment-in-condition", r"lvalue required as left operand|expression is not assignable")
        .on(r"\b(if|while) *\(.*[^=!<>]=[^=]"),
    Row::new("empty-body", r"-W(error=)?(empty-body|misleading-indentation)|'else' without a previous")
        .on(r"\b(if|for|while) *\(.*\) *; *\{? *$").or_above(),
    Row::new("missing-semicolon", r"expected (',' or |'=', ',', )?';'").or_above(),
    Row::new("missing-brace", r"expected (declaration or statement|'\}') at end of input|expected '\}'$"),
    Row::new("missing-header", r"(?s)(function|name|error:) '(?<name>[\w:]+)'.*?(include '|in header '|include the header )(?<other><[\w./]+>)"),
    Row::new("misspelt-name", r"'(?<name>\w+)'.*did you mean '(?<other>[\w:]+)'"),
    Row::new("undeclared-name", r"'(?<name>\w+)' (undeclared|was not declared)"),
    Row::new("undeclared-name", r"undeclared identifier '(?<name>\w+)'"),
    Row::new("undeclared-function", r"(implicit declaration of|undeclared) function '(?<name>\w+)'"),
    Row::new("missing-ampersand", r"(expects argument of|specifies) type '[\w ]+\*'.* has type '[\w ]+'").on(r"scanf"),
    Row::new("format-mismatch", r"format '(?<name>%[^']+)' expects .* has type '(?<other>[^']+)'"),
    Row::new("format-mismatch", r"format specifies type .* has type '(?<other>[^']+)'").on(r"(?<name>%[\w.]+)"),
    Row::new("format-lacks-value", r"format '%[^']+' expects a matching|more '%' conversions than data"),
    Row::new("format-extra-value", r"-W(error=)?format-extra-args"),
    Row::new("strings-compared", r"comparison with string literal|comparison against a string literal"),
    Row::new("string-for-character", r"comparison between pointer and integer|pointer and integer").on(r#"[=!]= *"(.|\\.)""#),
    Row::new("local-address", r"returns address of local variable|address of (stack memory|local variable)|reference to local variable"),
    Row::new("missing-return", r"control reaches end of non-void|no return statement in function|non-void function does not return"),
    Row::new("missing-break", r"-W(error=)?implicit-fallthrough"),
    Row::new("comparison-as-statement", r"statement with no effect|comparison result unused").on(r"^[^(]*=="),
    Row::new("array-assigned", r"assignment to expression with array type|array type .* is not assignable"),
    Row::new("signed-overflow", r"signed integer overflow: (?<name>.+) cannot be represented in type '(?<other>[\w ]+)'"),
    Row::new("missing-argument", r"^memory-null").on(r"(?<name>argv\[\w+\])"),
    Row::new("file-not-open", r"^memory-null").on(r"\b(fgets|fgetc|getc|fscanf|fprintf|fputs|fputc|fread|fwrite|feof|fclose) *\(")
        .unless(r"stdin|(==|!=) *NULL"),
    Row::new("null-pointer", r"^memory-null").on(r"^[^>\[*]*?\b(?<name>\w+)->\w+[^>\[*]*$"),
    Row::new("null-pointer", r"^memory-null").on(r"^([^>\[*]*[(=,])?\s*\*(?<name>\w+)[^>\[*]*$"),
    Row::new("null-pointer", r"^memory-null").on(r"^[^>\[*]*?\b(?<name>\w+)\[[^>\[*]*$"),
    Row::new("unterminated-string", r"^memory-outside-(variable|block)").on(r#"printf *\(.*%s|\b(puts|strlen) *\("#).unless(r"'\\0'|\] *= *0\b|scanf|fgets|strcpy"),
];
