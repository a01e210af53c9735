//! Decides what `push` does for one student, from their grade's history.

use super::api::Grade;
use super::outbox::Outgoing;
use super::sent::Sent;
use crate::course::intake::online_text;
use crate::model::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PushAction {
    Send,
    Unchanged,
    AwaitsReview,
    /// It awaits review, and Moodle has a mark from before.
    KeepsEarlierMark,
    HandInChanged,
    MarkChanged,
    /// Changed on Moodle after this very mark was sent.
    Corrected,
    /// Moodle does not tell which grade they have.
    Hidden,
    LeftTheCourse,
    Sent,
    /// Moodle took the comment and not the grade.
    Dropped,
}

/// Moodle tidies the HTML that it is given, so comments are compared by their words.
pub fn words(html: &str) -> String {
    online_text::of(html)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// One student's grade on Moodle, through time.
pub struct Known<'a> {
    pub pulled: Grade,
    pub sent: Option<&'a Sent>,
    pub now: Grade,
}

impl Known<'_> {
    /// `comment` asks Moodle for the words of the feedback that it has.
    pub fn step(
        &self,
        mark: &Outgoing,
        digest: &str,
        comment: impl Fn() -> Result<Option<String>>,
    ) -> Result<PushAction> {
        let Self { pulled, sent, now } = *self;
        let is_right = now.is(Some(mark.grade));
        // A later pull must not let the same mark undo a correction made on Moodle.
        if sent.is_some_and(|sent| sent.digest == digest && sent.has_arrived(now)) {
            return Ok(if is_right {
                PushAction::Unchanged
            } else {
                PushAction::Corrected
            });
        }
        // What this folder last saw or left there.
        let mut expected = match sent {
            Some(Sent {
                after: Some(after), ..
            }) => vec![*after],
            Some(sent) => vec![
                sent.before,
                Grade {
                    value: Some(sent.grade),
                    time: -1,
                },
            ],
            None => Vec::new(),
        };
        if expected.first().is_none_or(|last| pulled.time >= last.time) {
            expected.push(pulled);
        }
        if !expected.iter().any(|one| now.is(one.value)) {
            return Ok(if is_right {
                PushAction::Unchanged
            } else {
                PushAction::MarkChanged
            });
        }
        let is_untouched = expected.contains(&now);
        if is_untouched && (sent.is_some() || !is_right) {
            return Ok(PushAction::Send);
        }
        // Only the comment can tell: the time also moves when a teacher merely opens the student.
        let is_ours = |text: &String| sent.is_some_and(|sent| sent.comments.contains(text));
        Ok(match comment()? {
            Some(text) if is_ours(&text) => PushAction::Send,
            Some(text) if is_right && text == words(&mark.comment) => PushAction::Unchanged,
            Some(_) if !is_untouched => PushAction::MarkChanged,
            _ => PushAction::Send,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NONE: Grade = Grade {
        value: None,
        time: 0,
    };

    fn grade(value: f64, time: i64) -> Grade {
        Grade {
            value: Some(value),
            time,
        }
    }

    /// A save of 12 with the comment "Old".
    fn sent(digest: &str, before: Grade, after: Option<Grade>) -> Sent {
        Sent {
            grade: 12.0,
            digest: digest.into(),
            before,
            after,
            comments: vec!["Old".into()],
        }
    }

    /// For a mark with the comment "New" and the digest "new".
    fn step(
        wanted: f64,
        pulled: Grade,
        sent: Option<&Sent>,
        now: Grade,
        comment: Option<&str>,
    ) -> PushAction {
        let mark = Outgoing {
            grade: wanted,
            comment: "<p>New</p>".into(),
            page: String::new(),
        };
        Known { pulled, sent, now }
            .step(&mark, "new", || Ok(comment.map(Into::into)))
            .unwrap()
    }

    #[test]
    fn a_first_push_sends_over_nothing_that_came_after_the_pull() {
        assert_eq!(step(12.0, NONE, None, NONE, None), PushAction::Send);
        assert_eq!(
            step(12.0, grade(9.0, 1), None, grade(9.0, 1), Some("Hers")),
            PushAction::Send
        );
        assert_eq!(
            step(12.0, NONE, None, grade(9.0, 2), None),
            PushAction::MarkChanged
        );
        assert_eq!(
            step(12.0, grade(9.0, 1), None, grade(9.0, 2), Some("Hers")),
            PushAction::MarkChanged
        );
        assert_eq!(
            step(
                12.0,
                NONE,
                None,
                Grade {
                    value: None,
                    time: 2
                },
                None
            ),
            PushAction::Send
        );
    }

    #[test]
    fn what_moodle_already_has_is_not_sent_even_from_a_new_folder() {
        assert_eq!(
            step(12.0, NONE, None, grade(12.0, 2), None),
            PushAction::Unchanged
        );
        assert_eq!(
            step(12.0, grade(12.0, 2), None, grade(12.0, 2), Some("New")),
            PushAction::Unchanged
        );
        assert_eq!(
            step(12.0, grade(12.0, 2), None, grade(12.0, 2), None),
            PushAction::Send
        );
    }

    #[test]
    fn our_own_mark_is_replaced_and_a_correction_of_it_is_not() {
        let (old, same) = (
            sent("old", NONE, Some(grade(12.0, 2))),
            sent("new", NONE, Some(grade(12.0, 2))),
        );
        assert_eq!(
            step(13.0, NONE, Some(&old), grade(12.0, 2), None),
            PushAction::Send
        );
        assert_eq!(
            step(12.0, NONE, Some(&same), grade(12.0, 2), None),
            PushAction::Unchanged
        );
        assert_eq!(
            step(13.0, NONE, Some(&old), grade(15.0, 3), None),
            PushAction::MarkChanged
        );
        assert_eq!(
            step(12.0, grade(15.0, 3), Some(&same), grade(15.0, 3), None),
            PushAction::Corrected
        );
        assert_eq!(
            step(13.0, grade(15.0, 3), Some(&old), grade(15.0, 3), None),
            PushAction::Send
        );
        // She put back the mark that she had given before the pull.
        assert_eq!(
            step(13.0, grade(9.0, 1), Some(&old), grade(9.0, 3), Some("Old")),
            PushAction::MarkChanged
        );
    }

    #[test]
    fn a_save_that_was_cut_off_is_made_once() {
        let cut = sent("new", NONE, None);
        assert_eq!(step(12.0, NONE, Some(&cut), NONE, None), PushAction::Send);
        assert_eq!(
            step(12.0, NONE, Some(&cut), grade(12.0, 2), None),
            PushAction::Unchanged
        );
        let feedback_alone = sent("new", grade(12.0, 2), None);
        assert_eq!(
            step(12.0, NONE, Some(&feedback_alone), grade(12.0, 2), None),
            PushAction::Send
        );
        assert_eq!(
            step(12.0, NONE, Some(&feedback_alone), grade(12.0, 3), None),
            PushAction::Unchanged
        );
        assert_eq!(
            step(
                13.0,
                NONE,
                Some(&sent("old", NONE, None)),
                grade(12.0, 2),
                Some("Old")
            ),
            PushAction::Send
        );
    }

    #[test]
    fn a_grade_that_moodle_dropped_is_tried_again() {
        let dropped = sent("new", grade(9.0, 1), Some(grade(9.0, 2)));
        assert_eq!(
            step(12.0, grade(9.0, 1), Some(&dropped), grade(9.0, 2), None),
            PushAction::Send
        );
    }
}
