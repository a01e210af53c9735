//! Reads the diagnostics that rustc prints as JSON.

use serde::Deserialize;

use crate::lang::diagnostics::{self, MAX_WARNINGS};
use crate::lang::tool::ToolOutput;
use crate::model::outcome::{Fact, Finding};

pub const AS_JSON: &str = "--error-format=json";

/// What one call of rustc said.
pub struct Report {
    /// With the text that rustc would have shown to a person.
    pub output: ToolOutput,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    message: String,
    level: String,
    code: Option<Code>,
    spans: Vec<Span>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: u32,
    is_primary: bool,
    /// The call of the macro that this code came from.
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Diagnostic {
    /// Inside a library's macro, that is the student's call of it.
    fn place(&self) -> Option<(&str, u32)> {
        let primary = self.spans.iter().find(|span| span.is_primary);
        let mut calls = std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
        let own = calls.find(|span| !span.file_name.starts_with(['/', '<']))?;
        Some((own.file_name.trim_start_matches("./"), own.line_start))
    }

    fn text(&self) -> &str {
        self.rendered.as_deref().unwrap_or(&self.message)
    }
}

impl Report {
    pub fn of(mut output: ToolOutput) -> Self {
        let (mut text, mut diagnostics) = (String::new(), Vec::new());
        for line in output.text.lines() {
            match serde_json::from_str::<Diagnostic>(line) {
                Ok(diagnostic) => {
                    text += diagnostic.text();
                    diagnostics.push(diagnostic);
                }
                // The last diagnostic of a long output is cut short.
                Err(_) if line.starts_with('{') => {}
                Err(_) => text.extend([line, "\n"]),
            }
        }
        output.text = text;
        Self {
            output,
            diagnostics,
        }
    }

    pub fn into_result(self) -> Result<Self, Self> {
        if self.output.succeeded() {
            Ok(self)
        } else {
            Err(self)
        }
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let is_summary = |one: &Diagnostic| one.message.starts_with("aborting due to");
        let all = self.diagnostics.iter();
        all.filter(move |one| one.level.starts_with("error") && !is_summary(one))
    }

    pub fn error_count(&self) -> usize {
        self.errors().count()
    }

    pub fn has_error(&self, code: &str) -> bool {
        let mut codes = self.errors().filter_map(|error| error.code.as_ref());
        codes.any(|one| one.code == code)
    }

    pub fn warnings(&self) -> Vec<Finding> {
        let warnings = self.diagnostics.iter().filter(|one| one.level == "warning");
        let placed = warnings.filter_map(|warning| {
            let (file, line) = warning.place()?;
            let text = warning.message.clone();
            Some(Fact::CompilerWarning { text }.at(file, Some(line)))
        });
        placed.take(MAX_WARNINGS).collect()
    }

    /// One line an error, as gcc writes them.
    pub fn errors_by_line(&self) -> String {
        let line = |error: &Diagnostic| {
            let (file, line) = error.place().unwrap_or(("rustc", 0));
            let message = error.message.lines().next().unwrap_or_default();
            format!("{file}:{line}: error: {message}\n")
        };
        self.errors().map(line).collect()
    }

    /// The place of each error, and nothing more.
    pub fn error_places(&self) -> Vec<Finding> {
        let places = self.errors().filter_map(Diagnostic::place);
        places
            .map(|(file, line)| Fact::BuildFailed.at(file, Some(line)))
            .collect()
    }

    pub fn failure(&self) -> Finding {
        let errors: String = self.errors().map(Diagnostic::text).collect();
        let place = self.errors().find_map(Diagnostic::place);
        let shown = if errors.is_empty() {
            &self.output.text
        } else {
            &errors
        };
        diagnostics::failure(shown, place.map(|(file, line)| (file, line, "")))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::run::sandbox::Exit;

    #[test]
    fn an_error_inside_a_macro_is_placed_at_its_call_and_quoted_source_is_no_diagnostic() {
        let call = json!({"file_name": "m.rs", "line_start": 4, "is_primary": false});
        let error = json!({
            "message": "mismatched types", "level": "error", "code": {"code": "E0308"},
            "spans": [{"file_name": "/rustc/macros.rs", "line_start": 90, "is_primary": true, "expansion": {"span": call}}],
            "rendered": "error[E0308]: mismatched types\n\nerror[E0425]: in a string\n\n",
        });
        let summary =
            json!({"message": "aborting due to 1 previous error", "level": "error", "spans": []});
        let report = Report::of(ToolOutput {
            time: crate::lang::tool::DEFAULT_TIME,
            exit: Exit::Code(1),
            text: format!("{error}\n{summary}\n{{\"message\": \"cut sh"),
        });
        assert_eq!(report.error_count(), 1);
        assert!(report.has_error("E0308") && !report.has_error("E0425"));
        assert_eq!(report.failure().line, Some(4));
        assert!(!report.output.text.contains("cut sh"));
    }
}
