//! A student's own code: the statements of their sources, less those that they were given.

use std::collections::HashSet;

use super::features::{Feature, features};
use super::statements::{Statement, statements};
use crate::lang;
use crate::model::outcome::class::{Column, Source};

/// So many statements in a row, found in the given code, are taken to come from it.
const GIVEN_RUN: usize = 2;
/// In tokens. Shorter programs are alike by chance.
const LEAST_SIZE: usize = 40;
/// What lies beyond is not compared.
const MOST_STATEMENTS: usize = 5000;

/// Reads the programs of one exercise.
pub struct CodeReader<'a> {
    column: &'a Column,
    given_runs: HashSet<[u64; GIVEN_RUN]>,
    given_features: HashSet<Feature>,
}

pub struct OwnCode {
    pub own: Vec<Placed>,
    pub features: Vec<Feature>,
    /// A likeness would mean nothing. It still tells what is usual in the class.
    pub is_trivial: bool,
}

pub struct Placed {
    pub statement: Statement,
    /// The place of its file among the sources.
    pub file: usize,
    /// Whether it comes right after the one before it in the list.
    pub follows: bool,
}

fn shapes(run: &[Statement]) -> [u64; GIVEN_RUN] {
    std::array::from_fn(|at| run[at].shape)
}

impl<'a> CodeReader<'a> {
    pub fn new(column: &'a Column) -> Self {
        let (mut given_runs, mut given_features) = (HashSet::new(), HashSet::new());
        for (given, _) in column
            .given
            .iter()
            .chain(&column.starter)
            .filter_map(|one| cut(column, one))
        {
            given_runs.extend(given.windows(GIVEN_RUN).map(shapes));
            given_features.extend(features(&given));
        }
        Self {
            column,
            given_runs,
            given_features,
        }
    }

    pub fn read(&self, sources: &[Source]) -> OwnCode {
        let (mut own, mut all, mut chooses) = (Vec::new(), Vec::new(), false);
        for (file, source) in sources.iter().enumerate() {
            let Some((mut statements, has_choice)) = cut(self.column, source) else {
                continue;
            };
            statements.truncate(MOST_STATEMENTS - own.len());
            chooses |= has_choice;
            all.extend(features(&statements));
            let mut is_given = vec![false; statements.len()];
            for (at, run) in statements.windows(GIVEN_RUN).enumerate() {
                if self.given_runs.contains(&shapes(run)) {
                    is_given[at..at + GIVEN_RUN].fill(true);
                }
            }
            for (at, statement) in statements.into_iter().enumerate() {
                let follows = at > 0 && !is_given[at - 1];
                own.extend((!is_given[at]).then_some(Placed {
                    statement,
                    file,
                    follows,
                }));
            }
        }
        all.retain(|feature| !self.given_features.contains(feature));
        all.sort_unstable();
        all.dedup();
        all.shrink_to_fit();
        let size: usize = own.iter().map(|one| one.statement.size).sum();
        OwnCode {
            own,
            features: all,
            // A program that makes no choice, such as one that prints a figure, has one right form.
            is_trivial: !chooses || size < LEAST_SIZE,
        }
    }
}

/// Its statements, and whether any is a branch or a loop.
fn cut(column: &Column, source: &Source) -> Option<(Vec<Statement>, bool)> {
    let language = lang::of_code(&source.name).or_else(|| lang::named(column.language.as_ref()?));
    let grammar = language?.grammar()?;
    let lexicon = grammar.lexicon();
    let tokens = lexicon.without_imports(grammar.tokens(&source.text));
    let chooses = tokens
        .iter()
        .any(|token| lexicon.choices.contains(&&*token.text));
    Some((statements(&tokens, lexicon), chooses))
}
