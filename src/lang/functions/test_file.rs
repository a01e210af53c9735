//! A teacher's file of tests, from which those that a student's code cannot build with can be left out.

use std::collections::HashSet;
use std::ops::Range;

use crate::lang::syntax::Grammar;

#[derive(Debug, Default)]
pub struct TestFile {
    pub source: String,
    /// Its functions and prototypes, the tests among them.
    pub items: Vec<Item>,
    pub tests: Vec<Test>,
}

#[derive(Debug)]
pub struct Item {
    pub name: String,
    pub range: Range<usize>,
}

#[derive(Debug)]
pub struct Test {
    /// Its index among the items.
    pub item: usize,
    /// The modules or the class that lead to it, then its name.
    pub path: Vec<String>,
    /// Set if it must panic, to a part of the message.
    pub panics_with: Option<String>,
}

impl TestFile {
    pub fn test_item(&self, case: usize) -> &Item {
        &self.items[self.tests[case].item]
    }

    /// The source with these tests, and only the functions that they lead to.
    pub fn keeping(&self, cases: &[usize], grammar: &dyn Grammar) -> String {
        let mut is_kept = vec![false; self.items.len()];
        for &case in cases {
            is_kept[self.tests[case].item] = true;
        }
        let tests: HashSet<_> = self.tests.iter().map(|test| test.item).collect();
        loop {
            let kept = self.with_items(&is_kept);
            let words: HashSet<_> = grammar
                .tokens(&kept)
                .into_iter()
                .map(|token| token.text)
                .collect();
            let mut has_grown = false;
            for (index, item) in self.items.iter().enumerate() {
                if !is_kept[index]
                    && !tests.contains(&index)
                    && item.name != "main"
                    && words.contains(&item.name)
                {
                    (is_kept[index], has_grown) = (true, true);
                }
            }
            if !has_grown {
                return kept;
            }
        }
    }

    fn with_items(&self, is_kept: &[bool]) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (item, _) in self
            .items
            .iter()
            .zip(is_kept)
            .filter(|(_, is_kept)| !**is_kept)
        {
            text += self
                .source
                .get(copied..item.range.start)
                .unwrap_or_default();
            copied = copied.max(item.range.end);
        }
        text + &self.source[copied..]
    }
}
