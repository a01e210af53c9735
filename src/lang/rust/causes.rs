//! The known causes of Rust: panics by their words, and errors by their codes. The first row that fits is taken.

use crate::lang::repair::KnownCause as Row;

#[rustfmt::skip]
pub const CAUSES: &[Row] = &[
    Row::new("parse-without-trim", r"Parse(Int|Float)Error.*(InvalidDigit|Invalid)\b").unless(r"trim|split|lines\(\)|pop\(\)|replace\("),
    Row::new("string-never-cleared", r"Parse(Int|Float)Error.*(InvalidDigit|Invalid)\b")
        .unless(r"(?s)clear\(\)|split|lines\(\)|\b(loop|while|for)\b.*String::new|read_line.*String::new|\A[^{]*\{[^{]*read_line[^{]*\}"),
    Row::new("unsigned-underflow", r"attempt to subtract with overflow"),
    Row::new("arithmetic-overflow", r"attempt to (add|multiply) with overflow"),
    Row::new("index-past-the-end", r"index out of bounds: the len is (?<other>\d+) but the index is (?<name>\d+)"),
    Row::new("division-by-zero", r"attempt to (divide by zero|calculate the remainder with a divisor of zero)"),
    Row::new("unwrap-on-none", r"Option::unwrap\(\)` on a `None`"),
    Row::new("not-mutable", r"E0384\]: cannot assign (twice )?to immutable \w+ `(?<name>\w+)`"),
    Row::new("not-mutable", r"E0596\]: cannot borrow `(?<name>\w+)` as mutable, as it is not declared"),
    Row::new("used-after-move", r"E0382\]: (use|borrow) of (partially )?moved value: `(?<name>[\w.]+)`"),
    Row::new("borrowed-twice", r"E0(499|502|505|506)\]: cannot [^`]*`\*?(?<name>[\w.]+)"),
    Row::new("local-address", r"E0(515|597)\]"),
    Row::new("assignment-in-condition", r"E0308\]").on(r"\b(if|while) +[\w.]+ *= *[^=]"),
    Row::new("semicolon-drops-value", r"(?s)E0308\].*remove this semicolon"),
    Row::new("type-mismatch", r"(?s)E0308\].*?expected `(?<name>[^`]+)`, found `(?<other>[^`]+)`"),
    Row::new("mixed-arithmetic", r"E0277\]: cannot (add|subtract|multiply|divide) `(?<name>[^`]+)` (to|from|by) `(?<other>[^`]+)`"),
    Row::new("index-not-usize", r"E0277\]: the type `\[.*` cannot be indexed by `(?<name>\w+)`"),
    Row::new("misspelt-name", r"(?s)E0425\]: cannot find \w+ `(?<name>\w+)`.*similar name exists: `(?<other>\w+)`"),
    Row::new("undeclared-name", r"E0425\]: cannot find value `(?<name>\w+)`"),
    Row::new("missing-semicolon", r"^error: expected `;`").or_above(),
];
