//! The known causes of Python, by the exception and its words. The first row that fits is taken.

use crate::lang::repair::KnownCause as Row;

#[rustfmt::skip]
pub const CAUSES: &[Row] = &[
    Row::new("text-for-number", r#"TypeError: (can only concatenate str \(not "(int|float)"|.*('str' and '(int|float)'|'(int|float)' and 'str')|'str' object cannot be interpreted as an integer|can't multiply sequence)"#),
    Row::new("none-used", r"(TypeError|AttributeError): .*'NoneType'"),
    Row::new("not-a-number", r"ValueError: (invalid literal for int\(\) with base 10|could not convert string to float): '(?<name>.*)'"),
    Row::new("misspelt-name", r"(NameError: name|has no attribute) '(?<name>\w+)'.*Did you mean: '(?<other>\w+)'"),
    Row::new("undeclared-name", r"NameError: name '(?<name>\w+)'"),
    Row::new("local-before-assignment", r"UnboundLocalError: .*?'(?<name>\w+)'"),
    Row::new("index-out-of-range", r"IndexError: .*out of range"),
    Row::new("missing-key", r"KeyError: (?<name>.+)"),
    Row::new("division-by-zero", r"ZeroDivisionError"),
    Row::new("endless-recursion", r"RecursionError"),
    Row::new("assignment-in-condition", r"SyntaxError").on(r"^\s*(if|elif|while) +[\w.]+ *= *[^=]"),
    Row::new("missing-colon", r"SyntaxError: expected ':'"),
    Row::new("wrong-indentation", r"IndentationError|TabError"),
];
