//! Reads a JUnit XML report.

use roxmltree::{Document, Node};

use super::{TestResult, failure};

/// Each test, in order, named `class.name`. None if the text is no XML.
pub fn read(xml: &str) -> Vec<(String, TestResult)> {
    let Ok(document) = Document::parse(xml.trim_start_matches('\u{feff}')) else {
        return Vec::new();
    };
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    cases.map(|case| (name(case), result(case))).collect()
}

fn name(case: Node) -> String {
    let name = case.attribute("name").unwrap_or_default();
    match case.attribute("classname") {
        Some(class) if !class.is_empty() && class != name => format!("{class}.{name}"),
        _ => name.to_owned(),
    }
}

fn result(case: Node) -> TestResult {
    let child = |tag| case.children().find(|child| child.has_tag_name(tag));
    if let Some(fault) = child("failure").or(child("error")) {
        let words = [
            fault.attribute("message"),
            fault.text(),
            fault.attribute("type"),
        ];
        let words = words
            .into_iter()
            .flatten()
            .find(|words| !words.trim().is_empty());
        TestResult::failed(failure(words.unwrap_or(fault.tag_name().name())))
    } else if child("skipped").is_some() || case.attribute("status") == Some("notrun") {
        TestResult::Skipped
    } else {
        TestResult::Passed
    }
}
