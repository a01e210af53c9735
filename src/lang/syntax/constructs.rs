//! Finds loops, recursion, calls and other constructs in a program.

use std::collections::{HashMap, HashSet};

use super::outline::Use;
use super::{Callee, Grammar, Outline};

/// Methods of the standard types, which students also give to their own.
#[rustfmt::skip]
const COMMON_METHODS: &[&str] = &[
    "len", "size", "is_empty", "empty", "push", "pop", "get", "insert", "remove", "contains", "clear", "iter",
    "next", "clone", "fmt", "cmp", "eq", "to_string", "count", "sum", "min", "max", "sort", "reverse", "swap",
    "append", "add", "find", "first", "last", "front", "back", "top", "at", "begin", "end", "abs", "pow", "sqrt",
    "parse", "read", "write", "split", "join", "index", "push_back", "pop_back", "push_front", "pop_front",
    "copy", "update", "keys", "values", "items", "map", "filter", "close", "erase",
];

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "loop", "for", "while", "do", "recursion", "if", "switch", "goto", "break", "continue", "array", "struct",
    "function", "global", "unsafe",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Construct {
    Named(&'static str),
    /// A use of this function, method or macro.
    Call(String),
}

impl Construct {
    pub fn names() -> &'static [&'static str] {
        NAMES
    }

    pub fn parse(written: &str) -> Option<Self> {
        match written.strip_suffix("()") {
            Some(name) => Some(Self::Call(name.trim_end_matches('!').to_owned())),
            None => NAMES
                .iter()
                .find(|name| **name == written)
                .map(|name| Self::Named(name)),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Named(name) => (*name).to_owned(),
            Self::Call(name) => format!("{name}()"),
        }
    }
}

/// Every use of a construct in a program's sources.
#[derive(Debug)]
pub struct Usage {
    outline: Outline,
    /// The indexes of the student's functions, by name.
    named: HashMap<String, Vec<usize>>,
}

/// A function, and those of the student's that it calls.
pub struct FunctionScope {
    certain: HashSet<Option<usize>>,
    /// With those that only share the name of something that it calls, since syntax shows no types.
    possible: HashSet<Option<usize>>,
}

impl Usage {
    /// Sources must be preprocessed, where the language has macros. `None` if one is too large to read.
    pub fn of(sources: &[&str], grammar: &dyn Grammar) -> Option<Self> {
        let mut outline = Outline::default();
        for (index, source) in sources.iter().enumerate() {
            outline.begin_source(index);
            grammar.outline(source, &mut outline)?;
        }
        let mut named = HashMap::<_, Vec<_>>::new();
        for (index, function) in outline.functions.iter().enumerate() {
            named.entry(function.name.clone()).or_default().push(index);
        }
        let mut usage = Self { outline, named };
        for call in usage.recursive_calls() {
            let Use { place, within, .. } = usage.outline.uses[call];
            usage.outline.uses.push(Use {
                construct: Construct::Named("recursion"),
                place,
                within,
                callee: None,
                arguments: None,
            });
        }
        Some(usage)
    }

    /// Where a construct is first used, anywhere.
    pub fn first(&self, construct: &Construct) -> Option<(usize, u32)> {
        Some(self.library_uses(construct).next()?.place)
    }

    /// Whether it is used in code that can run. Without a `main`, all code counts.
    pub fn is_reached(&self, construct: &Construct, all_code_counts: bool) -> bool {
        let all_code_counts = all_code_counts || !self.named.contains_key("main");
        let reached = self.reached();
        let can_run = |found: &Use| all_code_counts || reached.contains(&found.within);
        let mut uses = self.outline.uses.iter();
        uses.any(|found| found.construct == *construct && can_run(found))
    }

    /// The code that runs when a function does. `name` may start with its type and a dot. `None` if
    /// the student has no such function.
    pub fn scope_of(&self, name: &str) -> Option<FunctionScope> {
        let (owner, name) = name.rsplit_once('.').unwrap_or(("", name));
        let mut roots = self.named.get(name)?.clone();
        roots.retain(|&root| owner.is_empty() || self.outline.functions[root].owner == owner);
        if roots.is_empty() {
            return None;
        }
        let mut callees = vec![Vec::new(); self.outline.functions.len()];
        for found in &self.outline.uses {
            // A function that is only named, as a signal's handler is, may never be called from here.
            if let (Some(caller), Some((_, true))) = (found.within, &found.callee) {
                callees[caller].extend(self.own_callee(found));
            }
        }
        let (mut certain, mut pending) = (HashSet::new(), roots.clone());
        while let Some(function) = pending.pop() {
            if certain.insert(Some(function)) {
                pending.append(&mut callees[function]);
            }
        }
        let possible = self.mentioned_from(roots.into_iter().map(Some).collect());
        Some(FunctionScope { certain, possible })
    }

    /// As [`Self::first`], within a scope, and whether that code is certain to belong to it.
    pub fn first_in(
        &self,
        construct: &Construct,
        scope: &FunctionScope,
    ) -> Option<((usize, u32), bool)> {
        let mut uses = self.library_uses(construct);
        let certain = uses
            .clone()
            .find(|found| scope.certain.contains(&found.within));
        let found =
            certain.or_else(|| uses.find(|found| scope.possible.contains(&found.within)))?;
        Some((found.place, certain.is_some()))
    }

    pub fn is_used_in(&self, construct: &Construct, scope: &FunctionScope) -> bool {
        let mut uses = self.outline.uses.iter();
        uses.any(|found| found.construct == *construct && scope.possible.contains(&found.within))
    }

    /// A function that the student wrote is not the library's of the same name.
    fn library_uses(&self, construct: &Construct) -> impl Iterator<Item = &Use> + Clone {
        let uses = self.outline.uses.iter();
        uses.filter(move |found| found.construct == *construct && self.own_callee(found).is_none())
    }

    /// The top level, and every function whose name is mentioned from there or from `main`.
    fn reached(&self) -> HashSet<Option<usize>> {
        let mains = self.named.get("main").into_iter().flatten();
        self.mentioned_from(mains.copied().map(Some).chain([None]).collect())
    }

    /// These functions, and all those whose name is mentioned from them. `None` is the top level.
    fn mentioned_from(&self, mut pending: Vec<Option<usize>>) -> HashSet<Option<usize>> {
        let (mut reached, mut seen) = (HashSet::new(), HashSet::new());
        while let Some(function) = pending.pop() {
            reached.insert(function);
            let mut names: Vec<_> = self
                .outline
                .mentions
                .get(&function)
                .into_iter()
                .flatten()
                .collect();
            while let Some(name) = names.pop() {
                if seen.insert(name) {
                    names.extend(self.outline.stored.get(name).into_iter().flatten());
                    pending.extend(
                        self.named
                            .get(name)
                            .into_iter()
                            .flatten()
                            .copied()
                            .map(Some),
                    );
                }
            }
        }
        reached
    }

    /// The student's function that a use stands for, if syntax shows that it is one of theirs.
    fn own_callee(&self, found: &Use) -> Option<usize> {
        const MOST_NAMESAKES: usize = 20;
        let (Construct::Call(name), Some((callee, _))) = (&found.construct, &found.callee) else {
            return None;
        };
        let namesakes = self.named.get(name)?;
        let is_meant = |&function: &usize| {
            let owner = &self.outline.functions[function].owner;
            match callee {
                Callee::Free => owner.is_empty(),
                Callee::MethodOf(wanted) => owner == wanted,
                Callee::MethodOrFree(wanted) => owner == wanted || owner.is_empty(),
                Callee::AnyMethod if self.outline.linked_types.contains(owner) => true,
                Callee::AnyMethod => {
                    !owner.is_empty() && namesakes.len() == 1 && !COMMON_METHODS.contains(&&**name)
                }
                Callee::Library => false,
            }
        };
        // Among overloads, the one that takes as many arguments.
        let meant = namesakes
            .iter()
            .copied()
            .take(MOST_NAMESAKES)
            .filter(is_meant);
        meant.min_by_key(|&function| self.outline.functions[function].parameters != found.arguments)
    }

    /// The index of each use that calls a function which is still running, by one depth-first search.
    fn recursive_calls(&self) -> Vec<usize> {
        let count = self.outline.functions.len();
        let mut calls = vec![Vec::new(); count];
        for (index, found) in self.outline.uses.iter().enumerate().rev() {
            if let (Some(caller), Some((_, true))) = (found.within, &found.callee)
                && let Some(callee) = self.own_callee(found)
            {
                calls[caller].push((index, callee));
            }
        }
        let (mut is_running, mut recursive) = (vec![false; count], Vec::new());
        for first in 0..count {
            let mut stack = vec![first];
            while let Some(&function) = stack.last() {
                is_running[function] = true;
                match calls[function].pop() {
                    Some((call, callee)) if is_running[callee] => recursive.push(call),
                    Some((_, callee)) => stack.push(callee),
                    None => {
                        is_running[function] = false;
                        stack.pop();
                    }
                }
            }
        }
        recursive.sort_unstable();
        recursive
    }
}
