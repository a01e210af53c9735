//! Code that was pasted into a platform's text editor, which stores it as HTML.

use std::sync::LazyLock;

use regex::Regex;

use super::layout::pattern;

static UNSEEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?is)<head\b.*?</head>|<style\b.*?</style>|<!--.*?-->"));
/// With the line break that editors put after the tag, which a browser does not show.
static LINE_END: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(?:<br\b[^>]*>|</(?:p|div|pre|li|tr|h[1-6])>)(?:\r?\n)?"));
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"<[!/a-zA-Z][^>]*>"));

/// The text that a browser shows.
pub fn of(html: &str) -> String {
    let seen = UNSEEN.replace_all(html, "");
    let lines = LINE_END.replace_all(&seen, "\n");
    let text = TAG.replace_all(&lines, "");
    // Editors keep indentation as no-break spaces, which no compiler accepts.
    html_escape::decode_html_entities(&text).replace('\u{a0}', " ")
}
