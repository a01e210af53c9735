//! Turns a statement's Markdown into HTML. Any HTML in it stays text, and it loads nothing.

use pulldown_cmark::{Alignment, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

pub fn render(markdown: &str) -> String {
    // Whether each link that is open was kept.
    let mut links = Vec::new();
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| {
        Some(match event {
            Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
            Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
            // What is left of a picture is its description.
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => return None,
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                let is_kept = ["https://", "http://"]
                    .iter()
                    .any(|scheme| dest_url.starts_with(scheme));
                links.push(is_kept);
                is_kept.then_some(event)?
            }
            Event::End(TagEnd::Link) => links.pop()?.then_some(event)?,
            Event::Start(Tag::Heading { level, .. }) => Event::Start(Tag::Heading {
                level: under_title(level),
                id: None,
                classes: Vec::new(),
                attrs: Vec::new(),
            }),
            Event::End(TagEnd::Heading(level)) => Event::End(TagEnd::Heading(under_title(level))),
            // Alignment is written as an inline style, which the content policy forbids.
            Event::Start(Tag::Table(columns)) => {
                Event::Start(Tag::Table(vec![Alignment::None; columns.len()]))
            }
            other => other,
        })
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// The page has its own first heading.
fn under_title(level: HeadingLevel) -> HeadingLevel {
    HeadingLevel::try_from(level as usize + 1).unwrap_or(level)
}

#[cfg(test)]
mod tests {
    use super::render;

    #[test]
    fn markup_stays_text_and_nothing_is_loaded() {
        for (markdown, html) in [
            ("# A `b`", "<h2>A <code>b</code></h2>"),
            (
                "Include <stdio.h> or <b>",
                "<p>Include &lt;stdio.h&gt; or &lt;b&gt;</p>",
            ),
            (
                "<script>\nx()\n</script>",
                "<p>&lt;script&gt;\nx()\n&lt;/script&gt;</p>",
            ),
            ("![a map](https://example.org/m.png)", "<p>a map</p>"),
            (
                "[a](javascript:x()) [b](notes.md) <javascript:x>",
                "<p>a b javascript:x</p>",
            ),
            (
                "[a](https://example.org)",
                "<p><a href=\"https://example.org\">a</a></p>",
            ),
        ] {
            assert_eq!(render(markdown).trim_end(), html);
        }
        assert!(!render("| a |\n|--:|\n| 1 |").contains("style"));
    }
}
