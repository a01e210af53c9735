//! Everything that the grader can find, with its evidence. A variant's name in kebab case is its
//! `code` in JSON and the name of its message; its fields are its `args`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Cause, Kind, LineEdit, Property, Telling, migration};
use crate::model::messages::{Args, Lang, Message, Text};

/// Declares the facts in groups, one for each [`Kind`].
macro_rules! facts {
    ($($kind:ident { $($name:ident $({ $($(#[$meta:meta])* $field:ident: $type:ty),* })?,)* })*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "code", content = "args", rename_all = "kebab-case")]
        pub enum Fact {
            $($($name $({ $($(#[$meta])* $field: $type),* })?,)*)*
            /// A referee's objection or remark, in its own words.
            #[serde(skip)]
            Objection { kind: Kind, code: String, args: Args, text: Text },
            /// The teacher's advice on a check that failed.
            #[serde(skip)]
            Advice(Text),
            /// An error met while grading, or a finding that another release stored.
            #[serde(skip)]
            Other(Message),
        }

        impl Fact {
            pub fn kind(&self) -> Kind {
                match self {
                    $($(Self::$name { .. })|* => Kind::$kind,)*
                    Self::Objection { kind, .. } => *kind,
                    Self::Advice(_) => Kind::Note,
                    Self::Other(_) => Kind::Unclear,
                }
            }
        }

        #[cfg(test)]
        fn one_of_each() -> Vec<Fact> {
            vec![$($(Fact::$name $({ $($field: Default::default()),* })?,)*)*]
        }
    };
}

facts! {
    MissingFile {
        MissingFile { name: String },
        MissingAnyFile { name: String },
    }
    BuildFailed {
        BuildFailed,
        BuildLimit { seconds: u64, mib: u64 },
        BuildLeftNoProgram { name: String },
        BuildLacksMain { name: String },
        DriverMismatch { cause: String },
        FunctionMissing { name: String },
    }
    SourceRule {
        GivenChanged,
        GivenMissing { code: String },
        GivenRedefined { name: String },
        HoleWrongType { found: String },
        HoleNotFound,
        ConstructMissing { constructs: Vec<String> },
        ConstructForbidden { construct: String },
        ConstructMissingIn { constructs: Vec<String>, function: String },
        ConstructForbiddenIn { construct: String, function: String },
        RuleFunctionMissing { name: String },
        LinterRemark { remark: String },
        LinterMoreRemarks { count: usize },
    }
    WrongOutput {
        WrongOutput { turn: usize },
        WrongReply { turn: usize, input: String },
        WrongValue { call: String, expected: String, actual: String },
        WrongLongValue { call: String },
        WrongPrints { call: String },
        WrongException { call: String, expected: String, actual: String },
        NoException { call: String, expected: String, actual: String },
        PanicExpected { message: String },
        AssertionFalse { expression: String },
        ComparisonFalse { expression: String, left: String, right: String },
        TestFailed { cause: String },
        TestSkipped,
        TestSilent,
        WrongFigure { lines: usize },
        WrongOrder { turn: usize },
        WrongLines,
        WrongOutputBytes { offset: usize, expected: usize, actual: usize },
        WrongFile { name: String },
        FileMisnamed { name: String, found: String },
        WrongFileOrder { name: String },
        WrongFileBytes { name: String, offset: usize, expected: usize, actual: usize },
        FileNotWritten { name: String },
        WrongErrors,
        FolderNotMade { name: String },
        FileNotAskedFor { name: String },
        FileNotPlain { name: String },
        FileNotExecutable { name: String },
        FileExecutable { name: String },
        LinkNotMade { name: String, expected: String },
        WrongLinkTarget { name: String, expected: String, actual: String },
        AnswerWrong { found: String, expected: String },
        AnswerTooCoarse { found: String, expected: String },
        AnswerOtherForm { found: String, example: String },
        AnswerAbsent { expected: String },
        AnswerEstimated,
        ReplyWrong { found: String, expected: String },
        ReplyDenies { expected: String },
        ReplyAbsent { expected: String },
        DrawOutside { found: i64, low: i64, high: i64 },
        DrawConstant,
        DrawMissesLow { found: i64, low: i64, runs: u64 },
        DrawMissesHigh { found: i64, high: i64, runs: u64 },
        InterruptIgnored,
        FailedByTeacher,
    }
    WantsInput {
        WantsInput { turn: usize },
        WantsInputNoReply { turn: usize, input: String },
    }
    EndedEarly {
        EndedEarly { turn: usize },
        EndedInCall,
        EndedNotWaiting { turn: usize },
    }
    ExitStatus {
        ExitStatus { expected: i32, actual: i32 },
    }
    Crash {
        CrashPanic { cause: String },
        NameNotSet { name: String, cause: String },
        NameNeedsInput { name: String },
        CrashSegfault,
        CrashDivision,
        CrashAbort,
        CrashAssertion { expression: String },
        CrashStackOverflow,
        CrashSignal { signal: i32 },
        MemoryNull,
        MemoryBadAddress,
    }
    MemoryError {
        MemoryIndex { index: i64, name: String },
        MemoryIndexUnnamed { index: i64 },
        MemoryOutsideArray,
        MemoryOutsideVariable { name: String },
        MemoryOutsideBlock,
        MemoryOutsideContainer,
        DataRace,
        Leak { blocks: u32 },
        LeakHere { blocks: u32 },
        FileLeftOpen,
        FileLeftOpenHere,
        MemoryAfterFree,
        MemoryAfterScope,
        MemoryBadFree,
    }
    TimeLimit {
        LimitCpu { seconds: f64 },
        LimitIdle,
    }
    OutputLimit {
        LimitOutput { kib: usize },
        LimitDisk,
    }
    MemoryLimit {
        LimitMemory { mib: u64 },
    }
    Forbidden {
        LimitProcesses,
    }
    Unclear {
        ReportForged,
        SeveralCandidates { files: Vec<String> },
        SubmissionEmpty,
        SourceTooLarge,
        ConstructPerhapsReached { construct: String, function: String },
        SourceDisguised { name: String },
        MemoryUnchecked,
        RacesUnchecked,
        InterruptPerhapsIgnored,
        NotRegraded,
        ModuleAbsent { name: String },
        ValueTooLarge { call: String },
        ValueNotComparable { call: String, expected: String, actual: String },
        SubmissionOnlineText,
        SubmissionUnrecognised,
        SubmissionTooLarge { mib: u64 },
        TooManyFiles { most: usize },
        FileUnreadable { name: String },
        FileIsLink { name: String },
        FileClimbsOut { name: String },
        FileTooLarge { name: String, mib: u64 },
        ArchiveEmpty { name: String },
        ArchiveCorrupt { name: String },
        ArchiveEncrypted { name: String },
        ArchiveUnsupported { name: String, format: String },
        ArchiveTooDeep { name: String, most: usize },
        ArchiveTooLarge { name: String, mib: u64 },
        AnswerAmongOthers { expected: String },
        ReplyAmbiguous { found: Vec<String>, expected: String },
        ReplyUnknown { expected: String },
        AnswerMayBeEstimated,
        DrawUnclear,
        CrateNotAllowed { name: String, allowed: Vec<String> },
    }
    NotRun {
        NotRun,
        NotRunNoBuild,
        NotRunLimits,
        NotRunEarlierFailure,
    }
    Note {
        HintPrompt,
        SourceNotUtf8 { name: String },
        GradedUnderOtherName { found: String, name: String },
        CompilerWarning { text: String },
        ClosingWait,
        ChildCrashed,
        KnownCause { cause: Cause, name: String, other: String },
        Repair {
            shown: String, before: String, after: String,
            #[serde(with = "super::cause::or_none")] cause: Option<Cause>,
            has_input: bool, input: String,
            students_get: Telling,
            #[serde(default, skip_serializing_if = "Vec::is_empty")] edits: Vec<LineEdit>,
            #[serde(default, skip_serializing_if = "std::ops::Not::not")] tests_only: bool
        },
        FailsOnly { property: Property, bound: String, tried: usize, input: String, students_get: Telling },
        ChargedElsewhere,
        RefusedCall { call: String },
        ProvidedReplaced { name: String },
        StandardError,
        LineFailed { cause: String },
        SkippedNoSource,
        SkippedNoThreadSanitizer,
        SkippedNoRun,
        SkippedNoSanitizer,
        HiddenDetails,
        SandboxIncomplete,
        WaitingWatched,
        ByHand,
        HintMisnamed { found: String, name: String },
        HintUtf16 { name: String },
        HintNoBreakSpace,
        HintWindows { what: String },
        HintLineComment,
        HintForDeclaration,
        HintLeftOut { found: String, name: String, built: Vec<String> },
        HintEndedInput,
        HintLostOutput,
        HintWrongStream,
        HintNotUtf8,
        HintFlush,
    }
}

/// The `code` of the teacher's advice.
const ADVICE: &str = "hint";
/// The `code` of an objection to which its referee gave none.
pub const UNNAMED_OBJECTION: &str = "referee";

impl Fact {
    /// Its `code` and `args`.
    pub fn message(&self) -> Message {
        let (code, args) = match self {
            Self::Objection { code, args, .. } => (code.clone(), args.clone()),
            Self::Advice(_) => (ADVICE.to_owned(), Args::new()),
            Self::Other(message) => return message.clone(),
            _ => {
                let mut tagged = json!(self);
                let code = tagged["code"].as_str().unwrap_or_default().to_owned();
                let args = serde_json::from_value(tagged["args"].take());
                (code, args.unwrap_or_default())
            }
        };
        Message { code, args }
    }

    /// With the spec's names for constructs in the reader's language. Keywords and calls are code.
    pub(super) fn in_language(&self, lang: Lang) -> Self {
        let word = |name: &String| match &**name {
            "loop" | "recursion" | "array" | "function" | "global" => {
                crate::model::messages::say!(lang, format!("construct-name-{name}"))
            }
            _ => name.clone(),
        };
        let mut fact = self.clone();
        match &mut fact {
            Self::ConstructMissing { constructs } | Self::ConstructMissingIn { constructs, .. } => {
                *constructs = constructs.iter().map(word).collect();
            }
            Self::ConstructForbidden { construct }
            | Self::ConstructForbiddenIn { construct, .. }
            | Self::ConstructPerhapsReached { construct, .. } => *construct = word(construct),
            _ => {}
        }
        fact
    }

    /// The words of a referee or a teacher, which stand in for a message of ours.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Objection { text, .. } | Self::Advice(text) => Some(text),
            _ => None,
        }
    }

    /// Undoes [`Self::message`] and [`Self::text`]. Nothing is lost of a fact that we do not know.
    pub(super) fn from_parts(kind: Kind, message: Message, text: Option<Text>) -> Self {
        if let Some(text) = text {
            if kind == Kind::Note && message.code == ADVICE && message.args.is_empty() {
                return Self::Advice(text);
            }
            let Message { code, args } = message;
            return Self::Objection {
                kind,
                code,
                args,
                text,
            };
        }
        let args = if message.args.is_empty() {
            Value::Null
        } else {
            json!(message.args)
        };
        match serde_json::from_value::<Self>(json!({"code": message.code, "args": args})) {
            Ok(known) if known.message() == message => known,
            _ => migration::fact_of(&message).unwrap_or(Self::Other(message)),
        }
    }

    /// Whether its sentence says which function test it comes from.
    pub fn names_its_call(&self) -> bool {
        matches!(
            self,
            Self::WrongValue { .. }
                | Self::WrongLongValue { .. }
                | Self::WrongPrints { .. }
                | Self::ValueTooLarge { .. }
                | Self::ValueNotComparable { .. }
                | Self::WrongException { .. }
                | Self::NoException { .. }
        )
    }

    /// Whether a referee gave this objection a code, and so calls all that bear it one mistake.
    pub fn is_named_objection(&self) -> bool {
        matches!(self, Self::Objection { code, .. } if code != UNNAMED_OBJECTION)
    }

    /// Whether the program used memory that is not its own, even if that showed only as a crash.
    pub fn is_about_memory(&self) -> bool {
        self.kind() == Kind::MemoryError
            || matches!(self, Self::MemoryNull | Self::MemoryBadAddress)
    }

    /// Whether it is a note that names the mistake behind a failure.
    pub fn is_hint(&self) -> bool {
        matches!(
            self,
            Self::HintMisnamed { .. }
                | Self::HintUtf16 { .. }
                | Self::HintNoBreakSpace
                | Self::HintWindows { .. }
                | Self::HintLineComment
                | Self::HintForDeclaration
                | Self::HintLeftOut { .. }
                | Self::HintEndedInput
                | Self::HintLostOutput
                | Self::HintWrongStream
                | Self::HintNotUtf8
                | Self::HintFlush
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::messages::message;

    #[test]
    fn every_fact_is_worded_with_no_blank_left() {
        for fact in one_of_each() {
            let message = fact.message();
            for lang in [Lang::Fr, Lang::En] {
                let sentence = message.say(lang);
                assert!(sentence != message.code, "{fact:?} has no message");
                assert!(!sentence.contains("{$"), "{fact:?}: {sentence}");
            }
        }
    }

    #[test]
    fn every_fact_is_read_back_as_itself() {
        for fact in one_of_each() {
            assert_eq!(Fact::from_parts(fact.kind(), fact.message(), None), fact);
        }
    }

    #[test]
    fn a_fact_of_another_release_loses_nothing() {
        for stored in [
            Message {
                code: "not-invented-yet".to_owned(),
                args: Args::new(),
            },
            message!("missing-file", name = "a.c", size = 3),
        ] {
            let fact = Fact::from_parts(Kind::Note, stored.clone(), None);
            assert_eq!(fact.message(), stored);
        }
    }
}
