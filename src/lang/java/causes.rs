//! The known causes of Java, by the compiler's words or the exception. The first row that fits is taken.

use crate::lang::repair::KnownCause as Row;
use crate::model::outcome::Cause::*;

#[rustfmt::skip]
pub const CAUSES: &[Row] = &[
    Row::new(MissingSemicolon, r"error: ';' expected").on(r"^\s*(return\b|break\b|continue\b|import |package |throw |[\w.\[\]<>, ]+ ?[-+*/]?=[^=]|[\w.]+(\+\+|--)|\w+\.[\w.]+\()[^;{}]*$"),
    Row::new(MissingBrace, r"error: reached end of file while parsing"),
    Row::new(MissingImport, r"(?s)error: cannot find symbol.*symbol: +(class|variable) (?<name>Scanner|Random|Arrays|ArrayList|LinkedList|List|HashMap|TreeMap|Map|HashSet|TreeSet|Set|Collections|Iterator|Optional|Objects|Locale|ArrayDeque|Comparator)\b")
        .naming("import java.util.$name;"),
    Row::new(UnknownType, r"(?s)error: cannot find symbol.*symbol: +variable (?<name>[A-Z][a-z]\w*)").on(r"\b[A-Z][a-z]\w*\."),
    Row::new(UnknownType, r"(?s)error: cannot find symbol.*symbol: +class (?<name>\w+)"),
    Row::new(UnknownMethod, r"(?s)error: cannot find symbol.*symbol: +method (?<name>\w+)"),
    Row::new(UndeclaredName, r"(?s)error: cannot find symbol.*symbol: +variable (?<name>\w+)\s+location: class"),
    Row::new(MissingReturn, r"error: missing return statement"),
    Row::new(MaybeUnset, r"error: variable (?<name>\w+) might not have been initialized"),
    Row::new(DeclaredTwice, r"error: variable (?<name>\w+) is already defined"),
    Row::new(AssignmentInCondition, r"error: incompatible types: \w+ cannot be converted to boolean").on(r"\b(if|while) *\( *[\w.\[\]]+ *= *[^=]"),
    Row::new(StringForCharacter, r"error: incompatible types: String cannot be converted to char\b").on(r#"= *"[^"]" *;"#),
    Row::new(LossyConversion, r"error: incompatible types: possible lossy conversion from (?<other>\w+) to (?<name>\w+)"),
    Row::new(WrongType, r"error: incompatible types: (?<other>\S+) cannot be converted to (?<name>\S+)"),
    Row::new(NeedsAnObject, r"error: non-static (method|variable) (?<name>\w+).* cannot be referenced from a static context"),
    Row::new(UnhandledException, r"error: unreported exception (?<name>[\w.]+); must be caught"),
    Row::new(PrivateMember, r"error: (?<name>\S+) has private access in (?<other>\w+)"),
    Row::new(DivisionByZero, r"^ArithmeticException: / by zero"),
    Row::new(IndexPastTheEnd, r"^\w*IndexOutOfBoundsException: Index (?<name>\d+) out of bounds for length (?<other>\d+)"),
    Row::new(IndexOutOfRange, r"^StringIndexOutOfBoundsException: (String index out of range: |index )\d"),
    Row::new(NullReference, r#"^NullPointerException: .* because "(?<name>[^"<]+)" is null"#),
    Row::new(InputOfAnotherType, r"^java.util.InputMismatchException").on(r"\.next(Int|Long|Double|Float)\("),
    Row::new(UnreadableNumber, r#"^NumberFormatException: For input string: "(?<name>.*)""#),
    Row::new(ChangedInItsLoop, r"^java.util.ConcurrentModificationException").on(r"\bfor *\(.*:"),
];
