//! Takes the hidden tests out of the files of the checks that students see. A student's code can
//! read those files while it runs, and an export holds them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::reader::SpecReader;
use super::{Exercise, Play, Scenario, TestSuite};
use crate::lang::frameworks::{
    Audience, Framework, Sharing, SuiteFile, TestFiles, VisibleCopy, mentions, visible_copies,
};
use crate::model::error::Result;
use crate::model::messages::{Message, message};
use crate::model::source::name_of;

/// The suites of a whole assignment, since an export holds one copy of each file.
#[derive(Default)]
struct Suites<'a> {
    hidden: Vec<&'a TestSuite>,
    visible: Vec<&'a TestSuite>,
    /// The visible suites of which a hidden one runs every test. They show a part of it on purpose.
    samples: Vec<&'a TestSuite>,
}

pub fn separate(reader: &SpecReader, exercises: &mut [Exercise]) -> Result<()> {
    let mut suites = Suites::default();
    for (_, scenario, suite) in all_suites(exercises) {
        match is_visible(scenario) {
            true => suites.visible.push(suite),
            false => suites.hidden.push(suite),
        }
    }
    if suites.hidden.is_empty() {
        return Ok(());
    }
    suites.samples = suites.visible.clone();
    let is_sample = |suite: &&TestSuite| suites.hidden.iter().any(|all| runs_all_of(all, suite));
    suites.samples.retain(is_sample);
    for (exercise, scenario, suite) in all_suites(exercises) {
        let place = reader.inside(&exercise.id).inside(&scenario.check.id);
        suites.require_plain_patterns(&place, suite, is_visible(scenario))?;
    }

    let is_provided = |path: &str| exercises.iter().any(|one| one.recipe.provides(path));
    let mut copies = HashMap::new();
    for suite in suites
        .visible
        .iter()
        .filter(|suite| suite.command.is_none())
    {
        let framework = suite.framework;
        let make = || suites.copies(framework, is_provided);
        copies.entry(framework.name()).or_insert_with(make);
    }
    let visible = suites.visible.iter();
    let pruned = visible.map(|suite| suites.pruned(suite, copies.get(suite.framework.name())));
    let mut pruned = Vec::from_iter(pruned).into_iter();

    for exercise in exercises {
        for scenario in exercise.scenarios.iter_mut().filter(|one| is_visible(one)) {
            if let Play::Tests(suite) = &mut scenario.play
                && let Some((files, doubt)) = pruned.next()
            {
                if files != *suite.files {
                    let mut hasher = blake3::Hasher::new();
                    hasher.update(exercise.checks_fingerprint.as_bytes());
                    for (path, content) in &files.files {
                        hasher.update(path.as_bytes()).update(content);
                    }
                    exercise.checks_fingerprint = hasher.finalize();
                }
                (suite.files, suite.doubt) = (Arc::new(files), doubt);
            }
        }
    }
    Ok(())
}

fn all_suites(exercises: &[Exercise]) -> impl Iterator<Item = (&Exercise, &Scenario, &TestSuite)> {
    exercises.iter().flat_map(|exercise| {
        let scenarios = exercise.scenarios.iter();
        scenarios.filter_map(move |scenario| match &scenario.play {
            Play::Tests(suite) => Some((exercise, scenario, suite)),
            _ => None,
        })
    })
}

fn is_visible(scenario: &Scenario) -> bool {
    scenario.check.visibility.is_visible()
}

fn has_root(suite: &TestSuite, path: &str) -> bool {
    suite.files.roots.iter().any(|root| root == path)
}

fn has_file(suite: &TestSuite, path: &str) -> bool {
    suite.files.files.iter().any(|(own, _)| own == path)
}

fn picks(suites: &[&TestSuite], file: &str, name: &str) -> bool {
    let mut suites = suites.iter().filter(|suite| suite.command.is_none());
    suites.any(|suite| has_root(suite, file) && suite.selects(file, name))
}

fn runs_all_of(whole: &TestSuite, part: &TestSuite) -> bool {
    let mut tests = part.declared();
    tests.retain(|(file, name)| part.selects(file, name));
    let has_file = |file: &String| has_root(whole, file);
    match whole.only.is_empty() || whole.command.is_some() {
        true if tests.is_empty() || part.only.is_empty() => part.files.roots.iter().all(has_file),
        true => tests.iter().all(|(file, _)| has_file(file)),
        false => !tests.is_empty() && tests.iter().all(|(file, name)| picks(&[whole], file, name)),
    }
}

/// Whether a suite could pick a test in a file, be it one that only a run would show.
fn may_pick_in(suite: &TestSuite, path: &str) -> bool {
    let stem = |path: &'_ str| name_of(path).split('.').next().map(str::to_owned);
    let may_match = |pattern: &String| {
        let start = pattern.split(['*', '?', ':']).next().unwrap_or(pattern);
        let is_named = |root: &str| stem(root).is_some_and(|stem| mentions(pattern, &stem));
        let names_a_file = suite.files.roots.iter().any(|root| is_named(root));
        path.starts_with(start) && (is_named(path) || !names_a_file)
    };
    has_root(suite, path)
        && (suite.only.is_empty() || suite.only.iter().any(|(text, _)| may_match(text)))
}

impl Suites<'_> {
    /// A pattern that matches no test of the source picks among what only a run makes, such as parameters.
    fn require_plain_patterns(
        &self,
        place: &SpecReader,
        suite: &TestSuite,
        is_visible: bool,
    ) -> Result<()> {
        let shares_a_root =
            |other: &&TestSuite| suite.files.roots.iter().any(|root| has_file(other, root));
        let runs_it_whole =
            |other: &&TestSuite| other.only.is_empty() && other.files.roots == suite.files.roots;
        let is_at_stake = match is_visible {
            true => self.hidden.iter().any(runs_it_whole),
            false => self.visible.iter().any(shares_a_root),
        };
        let declared = suite.declared();
        for (text, pattern) in suite.only.iter().filter(|_| is_at_stake) {
            let mut tests = declared.iter();
            let is_plain = suite.command.is_none()
                && tests.any(|(file, name)| suite.matches(pattern, file, name));
            place.require(
                is_plain,
                "only",
                message!("spec-hidden-not-apart", pattern = text),
            )?;
        }
        Ok(())
    }

    fn audience(&self, file: &str, name: &str) -> Audience {
        if picks(&self.hidden, file, name) && !picks(&self.samples, file, name) {
            Audience::Hidden
        } else if picks(&self.visible, file, name) {
            Audience::Visible
        } else {
            Audience::Nobody
        }
    }

    fn sharing(&self, path: &str) -> Sharing {
        let has_it = |suites: &[&TestSuite]| suites.iter().any(|suite| has_file(suite, path));
        let is_shown_whole = |suite: &&TestSuite| suite.only.is_empty() && has_root(suite, path);
        let may_hide = self.hidden.iter().any(|suite| may_pick_in(suite, path))
            && !self.samples.iter().any(is_shown_whole);
        match (has_it(&self.visible), has_it(&self.hidden)) {
            (false, _) => Sharing::HiddenOnly,
            (true, false) => Sharing::VisibleOnly,
            (true, true) if may_hide => Sharing::Mixed,
            (true, true) => Sharing::Support,
        }
    }

    fn copies(
        &self,
        framework: &dyn Framework,
        is_provided: impl Fn(&str) -> bool,
    ) -> HashMap<String, VisibleCopy> {
        let suites = || {
            let all = self.visible.iter().chain(&self.hidden);
            all.filter(|suite| suite.framework.name() == framework.name())
        };
        let files = suites().flat_map(|suite| &suite.files.files);
        let files: BTreeMap<_, _> = files.map(|(path, content)| (path, content)).collect();
        let describe = |(path, content): (&String, &Arc<[u8]>)| SuiteFile {
            sharing: match self.sharing(path) {
                Sharing::VisibleOnly | Sharing::Support if is_provided(path) => Sharing::Public,
                sharing => sharing,
            },
            is_root: suites().any(|suite| has_root(suite, path)),
            path: path.clone(),
            content: content.clone(),
        };
        let files: Vec<_> = files.into_iter().map(describe).collect();
        let roots = files
            .iter()
            .filter(|file| file.is_root && file.sharing == Sharing::Mixed);
        let roots: Vec<_> = roots
            .filter(|root| self.audience(&root.path, "") != Audience::Hidden)
            .collect();
        visible_copies(framework, &files, |file, name| {
            // Its tests are reported under the name of the file that imports or includes it.
            let is_hidden_in =
                |root: &&SuiteFile| self.audience(&root.path, name) == Audience::Hidden;
            match file.is_root {
                true => self.audience(&file.path, name),
                false if roots.iter().any(is_hidden_in) => Audience::Hidden,
                false => Audience::Nobody,
            }
        })
    }

    /// The files of a visible suite, and why they may still give a hidden test away.
    fn pruned(
        &self,
        suite: &TestSuite,
        copies: Option<&HashMap<String, VisibleCopy>>,
    ) -> (TestFiles, Option<Message>) {
        let (gone, mut doubt) = self.files_of_other_runners(suite);
        let mut files = Vec::new();
        for (path, content) in suite
            .files
            .files
            .iter()
            .filter(|(path, _)| !gone.contains(path))
        {
            match copies.map(|copies| copies.get(path)) {
                None => files.push((path.clone(), content.clone())),
                Some(None) => {}
                Some(Some(copy)) => {
                    files.push((path.clone(), copy.content.clone()));
                    doubt = doubt.or(copy.doubt.map(|line| match line {
                        0 => message!("hidden-data-not-apart", file = path),
                        _ => message!("hidden-code-not-apart", place = format!("{path}:{line}")),
                    }));
                }
            }
        }
        let mut roots = suite.files.roots.clone();
        roots.retain(|root| files.iter().any(|(path, _)| path == root));
        (
            TestFiles {
                files,
                roots,
                ..*suite.files
            },
            doubt,
        )
    }

    /// Nothing is known of the inside of a command's files, so each goes or stays whole.
    fn files_of_other_runners(&self, suite: &TestSuite) -> (BTreeSet<String>, Option<Message>) {
        let (mut gone, mut doubt) = (BTreeSet::new(), None);
        let is_opaque = |hidden: &&&TestSuite| {
            suite.command.is_some() || hidden.framework.name() != suite.framework.name()
        };
        for hidden in self.hidden.iter().filter(is_opaque) {
            let roots = hidden.files.roots.iter();
            let (shared, own): (Vec<_>, Vec<_>) = roots.partition(|root| has_file(suite, root));
            let runs_all = suite.files.roots.iter().all(|root| has_root(hidden, root));
            let is_needed = |path: &str| {
                let command = suite.command.as_deref().unwrap_or_default();
                let is_helper = !own.is_empty() && suite.named.iter().any(|named| named == path);
                runs_all || is_helper || mentions(command, name_of(path))
            };
            let secret: Vec<_> = shared.iter().filter(|path| !is_needed(path)).collect();
            if let Some(file) = shared.first()
                && secret.is_empty()
                && own.is_empty()
                && hidden.command != suite.command
            {
                doubt = Some(message!("hidden-command-not-apart", file = file));
            }
            gone.extend(secret.into_iter().map(|path| (*path).clone()));
        }
        (gone, doubt)
    }
}
