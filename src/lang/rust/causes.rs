//! The known causes of Rust: panics by their words, and errors by their codes. The first row that fits is taken.

use crate::lang::repair::KnownCause as Row;
use crate::model::outcome::Cause::*;

#[rustfmt::skip]
pub const CAUSES: &[Row] = &[
    Row::new(ParseWithoutTrim, r"Parse(Int|Float)Error.*(InvalidDigit|Invalid)\b").unless(r"trim|split|lines\(\)|pop\(\)|replace\("),
    Row::new(StringNeverCleared, r"Parse(Int|Float)Error.*(InvalidDigit|Invalid)\b")
        .unless(r"(?s)clear\(\)|split|lines\(\)|\b(loop|while|for)\b.*String::new|read_line.*String::new|\A[^{]*\{[^{]*read_line[^{]*\}"),
    Row::new(UnsignedUnderflow, r"attempt to subtract with overflow"),
    Row::new(ArithmeticOverflow, r"attempt to (add|multiply) with overflow"),
    Row::new(EmptySequence, r"index out of bounds: the len is 0 ").on(r"^[^\[]*?(?<name>[\w.]+)\[[^\[]*$"),
    Row::new(IndexPastTheEnd, r"index out of bounds: the len is (?<other>\d+) but the index is (?<name>\d+)"),
    Row::new(DivisionByZero, r"attempt to (divide by zero|calculate the remainder with a divisor of zero)"),
    Row::new(UnwrapOnNone, r"Option::unwrap\(\)` on a `None`"),
    Row::new(NotMutable, r"E0384\]: cannot assign (twice )?to immutable \w+ `(?<name>\w+)`"),
    Row::new(NotMutable, r"E0596\]: cannot borrow `(?<name>\w+)` as mutable, as it is not declared"),
    Row::new(UsedAfterMove, r"E0382\]: (use|borrow) of (partially )?moved value: `(?<name>[\w.]+)`"),
    Row::new(BorrowedTwice, r"E0(499|502|505|506)\]: cannot [^`]*`\*?(?<name>[\w.]+)"),
    Row::new(LocalAddress, r"E0(515|597)\]"),
    Row::new(AssignmentInCondition, r"E0308\]").on(r"\b(if|while) +[\w.]+ *= *[^=]"),
    Row::new(SemicolonDropsValue, r"(?s)E0308\].*remove this semicolon"),
    Row::new(TypeMismatch, r"(?s)E0308\].*?expected `(?<name>[^`]+)`, found `(?<other>[^`]+)`"),
    Row::new(MixedArithmetic, r"E0277\]: cannot (add|subtract|multiply|divide) `(?<name>[^`]+)` (to|from|by) `(?<other>[^`]+)`"),
    Row::new(IndexNotUsize, r"E0277\]: the type `\[.*` cannot be indexed by `(?<name>\w+)`"),
    Row::new(MisspeltName, r"(?s)E0425\]: cannot find \w+ `(?<name>\w+)`.*similar name exists: `(?<other>\w+)`"),
    Row::new(UndeclaredName, r"E0425\]: cannot find value `(?<name>\w+)`"),
    Row::new(MissingSemicolon, r"^error: expected `;`").or_above(),
];
