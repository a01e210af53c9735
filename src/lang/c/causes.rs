//! The known causes of C and C++, in the words of gcc and of clang. The first row that fits is taken.

use crate::lang::repair::KnownCause as Row;
use crate::model::outcome::Cause::*;

#[rustfmt::skip]
pub const CAUSES: &[Row] = &[
    Row::new(AssignmentInCondition, r"assignment used as truth value|assignment as a condition"),
    Row::new(AssignmentInCondition, r"lvalue required as left operand|expression is not assignable")
        .on(r"\b(if|while) *\(.*[^=!<>]=[^=]"),
    Row::new(EmptyBody, r"-W(error=)?(empty-body|misleading-indentation)|'else' without a previous")
        .on(r"\b(if|for|while) *\(.*\) *; *\{? *$").or_above(),
    Row::new(MakefileNeedsTab, r"(?<file>\w*[Mm]akefile):(?<line>\d+): \*\*\* missing separator").on(r"^ +\S"),
    Row::new(MissingSemicolon, r"expected (',' or |'=', ',', )?';'").or_above(),
    Row::new(MissingBrace, r"expected (declaration or statement|'\}') at end of input|expected '\}'$"),
    // The student's variable, which only shares its name with something in a header.
    Row::new(UndeclaredName, r"'(?<name>time|clock|exit|free|abs|rand|array|list|map|set|string|queue|stack|pair|tuple|vector)' (undeclared|was not declared)")
        .on(r"\b$name *[-+*/%=\[),;]"),
    Row::new(MissingHeader, r"(?s)(function|name|error:) '(?<name>[\w:]+)'.*?(include '|in header '|include the header )(?<other><[\w./]+>)"),
    // The compiler knows no header for these, and offers a name that is merely spelt alike.
    Row::new(MissingHeader, r"error: (no member named |use of undeclared identifier )?'(?<name>sort|stable_sort|reverse|unique|remove|remove_if|find|find_if|count|count_if|max_element|min_element|all_of|any_of|none_of|for_each|transform|fill|copy|shuffle|binary_search|lower_bound|upper_bound)'( is not a member of 'std'| in namespace 'std'| was not declared|(?m:;|$))")
        .on(r"std::\w+ *\(|begin *\(").unless(r"<algorithm>|<bits/").naming("<algorithm>"),
    Row::new(MissingHeader, r"error: (no member named |use of undeclared identifier )?'(?<name>accumulate|iota|partial_sum|inner_product)'( is not a member of 'std'| in namespace 'std'| was not declared|(?m:;|$))")
        .on(r"std::\w+ *\(|begin *\(").unless(r"<numeric>|<bits/").naming("<numeric>"),
    Row::new(MissingHeader, r"error: (no member named |use of undeclared identifier )?'(?<name>setw|setprecision|setfill)'")
        .unless(r"<iomanip>|<bits/").naming("<iomanip>"),
    Row::new(MisspeltName, r"'(?<name>\w+)'.*did you mean '(?<other>[\w:]+)'"),
    Row::new(UndeclaredName, r"'(?<name>\w+)' (undeclared|was not declared)"),
    Row::new(UndeclaredName, r"undeclared identifier '(?<name>\w+)'"),
    Row::new(UndeclaredFunction, r"(implicit declaration of|undeclared) function '(?<name>\w+)'"),
    Row::new(MissingAmpersand, r"(expects argument of|specifies) type '[\w ]+\*'.* has type '[\w ]+'").on(r"scanf"),
    Row::new(FormatMismatch, r"format '(?<name>%[^']+)' expects .* has type '(?<other>[^']+)'"),
    Row::new(FormatMismatch, r"format specifies type .* has type '(?<other>[^']+)'").on(r"(?<name>%[\w.]+)"),
    Row::new(FormatLacksValue, r"format '%[^']+' expects a matching|more '%' conversions than data"),
    Row::new(FormatExtraValue, r"-W(error=)?format-extra-args"),
    Row::new(StringsCompared, r"comparison with string literal|comparison against a string literal"),
    Row::new(StringForCharacter, r"comparison between pointer and integer|pointer and integer").on(r#"[=!]= *"(.|\\.)""#),
    Row::new(LocalAddress, r"returns address of local variable|address of (stack memory|local variable)|reference to local variable"),
    Row::new(MissingReturn, r"control reaches end of non-void|no return statement in function|non-void function does not return"),
    Row::new(MissingBreak, r"-W(error=)?implicit-fallthrough"),
    Row::new(ComparisonAsStatement, r"statement with no effect|comparison result unused").on(r"^[^(]*=="),
    Row::new(ArrayAssigned, r"assignment to expression with array type|array type .* is not assignable"),
    Row::new(SignedOverflow, r"signed integer overflow: (?<name>.+) cannot be represented in type '(?<other>[\w ]+)'"),
    Row::new(MissingArgument, r"^memory-null").on(r"(?<name>argv\[\w+\])"),
    Row::new(FileNotOpen, r"^memory-null").on(r"\b(fgets|fgetc|getc|fscanf|fprintf|fputs|fputc|fread|fwrite|feof|fclose) *\(")
        .unless(r"stdin|(==|!=) *NULL"),
    Row::new(NullPointer, r"^memory-null").on(r"^[^>\[*]*?\b(?<name>\w+)->\w+[^>\[*]*$"),
    Row::new(NullPointer, r"^memory-null").on(r"^([^>\[*]*[(=,])?\s*\*(?<name>\w+)[^>\[*]*$"),
    Row::new(NullPointer, r"^memory-null").on(r"^[^>\[*]*?\b(?<name>\w+)\[[^>\[*]*$"),
    Row::new(UnterminatedString, r"^unset-bytes-printed").unless(r"\] *= *('\\0'|0\b)"),
    Row::new(UnterminatedString, r"^memory-outside-(variable|block)").on(r#"printf *\(.*%s|\b(puts|strlen) *\("#).unless(r"'\\0'|\] *= *0\b|scanf|fgets|strcpy"),
];
