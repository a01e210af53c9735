//! The mistakes that an explanation can name.

use serde::{Deserialize, Serialize};

use super::Fact;

macro_rules! causes {
    ($($name:ident,)*) => {
        /// A mistake that has a sentence of its own. A tool's diagnostic, a symptom of the runs or a
        /// verified edit raises it. Its name in kebab case is its id in JSON, and picks its sentence under
        /// `known-cause` in `causes.ftl`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Cause {
            $($name,)*
        }

        #[cfg(test)]
        const ALL: &[Cause] = &[$(Cause::$name,)*];
    };
}

causes! {
    ArithmeticOverflow,
    ArrayAssigned,
    ArraySizedTooSoon,
    AssignmentInCondition,
    BorrowedTwice,
    BracketWithoutSpace,
    CallWithoutParentheses,
    ChangedInItsLoop,
    ComparisonAsStatement,
    ChainedComparison,
    ComparisonNotRepeated,
    DeclaredTwice,
    DigitForItsValue,
    DivisionByZero,
    EmptyBody,
    EmptyInTest,
    EmptySequence,
    EndlessLoop,
    EndlessLoopWith,
    EndlessRecursion,
    ExtremeStartsFromNumber,
    FileNotOpen,
    FormatExtraValue,
    FormatLacksValue,
    FormatMismatch,
    GetcharReadsNewline,
    IgnoresEndOfInput,
    InPlaceResultUsed,
    IndexNotUsize,
    IndexOutOfRange,
    IndexPastTheEnd,
    IndexTestedLate,
    InputOfAnotherType,
    IntegerDivision,
    ListChangedInLoop,
    LocalAddress,
    LocalBeforeAssignment,
    LossyConversion,
    MakefileNeedsTab,
    MaybeUnset,
    MissingAmpersand,
    MissingArgument,
    MissingBrace,
    MissingBreak,
    MissingColon,
    MissingElse,
    MissingHeader,
    MissingImport,
    MissingKey,
    MissingNewline,
    MissingReturn,
    MissingSemicolon,
    MisspeltName,
    MixedArithmetic,
    ModuleHidden,
    NeedsAnObject,
    NoFirstValue,
    NoneUsed,
    NotANumber,
    NotMutable,
    NullPointer,
    NullReference,
    NumberFormat,
    OnlyInBash,
    ParseWithoutTrim,
    PrintsInsteadOfReturning,
    PrivateMember,
    RandWithoutSrand,
    ReadBeforeSet,
    ReadsPastTheItems,
    ResultDropped,
    ReturnInsideLoop,
    ScanfReadsNewline,
    ScanfTrailingSpace,
    SemicolonDropsValue,
    ShadowedVariable,
    SignedOverflow,
    SpaceInAssignment,
    StringForCharacter,
    StringNeverCleared,
    StringsCompared,
    TextForNumber,
    TextInScanf,
    TrailingSeparator,
    TypeMismatch,
    UnclosedBlock,
    UnclosedQuote,
    UndeclaredFunction,
    UndeclaredName,
    UndefinedName,
    UnhandledException,
    UnknownMethod,
    UnknownType,
    UnreadInput,
    UnreadableNumber,
    UnsetArray,
    UnsetVariable,
    UnsignedUnderflow,
    UnterminatedString,
    UnwantedText,
    UnwrapOnNone,
    UsedAfterMove,
    VariableHidesFunction,
    WordForLine,
    WrongIndentation,
    WrongSpacing,
    WrongType,
}

impl Cause {
    /// `name` and `other` fill the blanks of its sentence.
    pub fn about(self, name: &str, other: &str) -> Fact {
        Fact::KnownCause {
            cause: self,
            name: name.to_owned(),
            other: other.to_owned(),
        }
    }
}

impl From<Cause> for Fact {
    fn from(cause: Cause) -> Self {
        cause.about("", "")
    }
}

impl Fact {
    pub fn cause(&self) -> Option<Cause> {
        match self {
            Self::KnownCause { cause, .. } => Some(*cause),
            Self::Repair { cause, .. } => *cause,
            _ => None,
        }
    }
}

/// A cause that may be absent is `"none"` in JSON, since a message can select only on a word.
pub(super) mod or_none {
    use serde::de::IntoDeserializer;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Cause;

    const NONE: &str = "none";

    pub fn serialize<S: Serializer>(cause: &Option<Cause>, to: S) -> Result<S::Ok, S::Error> {
        match cause {
            Some(cause) => cause.serialize(to),
            None => NONE.serialize(to),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Cause>, D::Error> {
        match String::deserialize(from)? {
            id if id == NONE => Ok(None),
            id => Cause::deserialize(id.into_deserializer()).map(Some),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::messages::{Lang, say};

    impl Default for Cause {
        fn default() -> Self {
            ALL[0]
        }
    }

    #[test]
    fn every_cause_has_a_sentence_of_its_own() {
        for lang in [Lang::Fr, Lang::En] {
            let fallback = say!(lang, "known-cause", cause = "no-such-cause");
            for cause in ALL {
                let sentence = cause.about("a", "b").message().say(lang);
                assert_ne!(sentence, fallback, "{cause:?}");
            }
        }
    }
}
