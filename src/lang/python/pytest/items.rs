//! The tests of a Python file, the code around them, and what each statement of that code changes.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use crate::lang::frameworks::{Item, ItemKind, Reach};
use crate::lang::python::PythonGrammar;
use crate::lang::syntax::{descendants, parse, text_of};

const MAX_NESTING: usize = 8;
/// How many calls of the file's own functions are followed.
const MAX_CALLS: usize = 3;
/// Before `setup` or `teardown`, and after them.
const HOOK_ENDS: &[&str] = &["", "class", "module", "method", "function"];
/// Modules whose state a statement may set for all tests, and which hold no test or case.
#[rustfmt::skip]
const ENVIRONMENT: &[&str] = &[
    "sys", "os", "site", "random", "warnings", "logging", "locale", "faulthandler", "decimal", "pytest", "unittest",
    "np", "numpy", "matplotlib", "pd", "settings",
];

pub fn read(source: &str) -> Vec<Item> {
    let Some(tree) = parse(source, &PythonGrammar) else {
        return Vec::new();
    };
    let mut reader = Reader {
        source,
        items: Vec::new(),
        variables: HashSet::new(),
        functions: HashMap::new(),
    };
    reader.read_block(tree.root_node(), "", true);
    // Any other parameter may ask for a fixture.
    for item in &mut reader.items {
        item.locals
            .retain(|name| reader.variables.contains(&**name) || item.kind == ItemKind::Filler);
    }
    reader.items
}

struct Reader<'a> {
    source: &'a str,
    items: Vec<Item>,
    /// Those that the file has set so far.
    variables: HashSet<&'a str>,
    functions: HashMap<&'a str, Node<'a>>,
}

/// What running a statement changes.
#[derive(Default)]
struct Effects<'a> {
    bound: Vec<&'a str>,
    /// The variables of loops and of `with`.
    temporaries: Vec<&'a str>,
    /// Variables of the file that were there before.
    filled: Vec<&'a str>,
    imports: bool,
    sets_environment: bool,
    is_unknown: bool,
}

/// Whether pytest, unittest or Python finds it by its name, with no mention in a test.
fn is_hook(name: &str) -> bool {
    let plain = name.to_lowercase().replace('_', "");
    let plain = plain.trim_start_matches("async");
    let end = plain
        .strip_prefix("setup")
        .or(plain.strip_prefix("teardown"));
    end.is_some_and(|end| HOOK_ENDS.contains(&end))
        || ["pytest", "collect_ignore"]
            .iter()
            .any(|start| name.starts_with(start))
        || (name.starts_with("__") && name.ends_with("__"))
}

fn is_definition(node: Node) -> bool {
    matches!(
        node.kind(),
        "function_definition" | "class_definition" | "lambda"
    )
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node) -> &'a str {
        text_of(node, self.source)
    }

    fn field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name)
            .map_or("", |child| self.text(child))
    }

    /// `classes` leads the names of the tests, and is empty at the top of the file. The methods of a class
    /// that is not `of_tests` may be called by the student's code.
    fn read_block(&mut self, block: Node<'a>, classes: &str, is_of_tests: bool) {
        for whole in block.named_children(&mut block.walk()) {
            let node = whole.child_by_field_name("definition").unwrap_or(whole);
            let name = self.field(node, "name");
            let mut item = match node.kind() {
                "comment" => continue,
                "function_definition" => self.function(whole, node, classes),
                "class_definition" => self.class(whole, node),
                _ => self.statement(node, classes),
            };
            if !classes.is_empty() && item.test().is_none() && item.kind != ItemKind::Group {
                item.kind = ItemKind::Detail;
                // A base class may use it.
                if item.reach == Reach::ByName && !item.defines.is_empty() {
                    item.reach = Reach::Implicit;
                }
                if !is_of_tests && node.kind() == "function_definition" {
                    item = item.reached(Reach::Implicit, []);
                }
            }
            if !classes.is_empty()
                || self.source[whole.end_byte()..]
                    .trim_start()
                    .starts_with(';')
            {
                item.stub = "pass";
            }
            self.items.push(item);
            match node.child_by_field_name("body") {
                Some(body)
                    if node.kind() == "class_definition"
                        && classes.matches("::").count() < MAX_NESTING =>
                {
                    let header = &self.source[node.start_byte()..body.start_byte()];
                    let is_of_tests = header.contains("Test") || self.has_tests(body);
                    self.read_block(body, &format!("{classes}{name}::"), is_of_tests);
                }
                Some(body) if node.kind() == "function_definition" && classes.is_empty() => {
                    self.functions.insert(name, body);
                }
                _ if classes.is_empty() => self.add_imported_names(node),
                _ => {}
            }
        }
    }

    fn item(&self, name: &str, kind: ItemKind, node: Node) -> Item {
        Item::new(name, kind, node.byte_range(), self.source, "#")
    }

    fn has_tests(&self, body: Node) -> bool {
        let mut functions = descendants(body).filter(|node| node.kind() == "function_definition");
        functions.any(|function| self.field(function, "name").starts_with("test"))
    }

    fn function(&self, whole: Node<'a>, node: Node<'a>, classes: &str) -> Item {
        let name = self.field(node, "name");
        let decorators = &self.source[whole.start_byte()..node.start_byte()];
        let is_fixture = decorators.lines().any(|line| {
            let called = line.split('(').next().unwrap_or(line);
            called.trim().ends_with("fixture")
        });
        let parameters = node.child_by_field_name("parameters");
        let parameters = parameters
            .into_iter()
            .flat_map(|list| self.identifiers(list));
        let parameters: Vec<_> = parameters.filter(|name| *name != "self").collect();
        let helper = self.item(name, ItemKind::Helper, whole);
        let mut item = match name {
            _ if name.starts_with("test") && !is_fixture => {
                let test = self.item(name, ItemKind::Test(format!("{classes}{name}")), whole);
                let is_plain = parameters.is_empty() && !decorators.contains('(');
                test.reached(
                    if is_plain {
                        Reach::ByName
                    } else {
                        Reach::Implicit
                    },
                    [name],
                )
            }
            "pytest_generate_tests" => helper.reached(Reach::Unknown, self.parametrised(node)),
            "load_tests" => helper.reached(Reach::Unknown, []),
            _ if is_hook(name) || decorators.contains("autouse") => {
                helper.reached(Reach::Implicit, [])
            }
            _ if is_fixture => {
                let alias = decorators.split_once("name=");
                let alias = alias.and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
                helper.reached(Reach::Implicit, [alias.unwrap_or(name)])
            }
            _ if decorators.is_empty() || !classes.is_empty() => {
                helper.reached(Reach::ByName, [name])
            }
            _ => helper.reached(Reach::Unknown, [name]),
        };
        // What a decorator or a default value names is the file's.
        let outside = descendants(whole).filter(|inner| {
            let is_default = inner.kind().ends_with("default_parameter");
            is_default || inner.kind() == "decorator"
        });
        let outside =
            outside.filter_map(|one| one.child_by_field_name("value").or(one.named_child(0)));
        let mut shared: Vec<_> = outside.flat_map(|one| self.identifiers(one)).collect();
        let globals = descendants(node).filter(|inner| inner.kind() == "global_statement");
        shared.extend(globals.flat_map(|one| self.identifiers(one)));
        let body = node.child_by_field_name("body");
        let effects = body
            .map(|body| self.effects(body, MAX_CALLS))
            .unwrap_or_default();
        let own = [parameters, effects.bound, effects.temporaries].concat();
        let own = own.into_iter().filter(|name| !shared.contains(name));
        item.locals = own.map(str::to_owned).collect();
        item
    }

    fn identifiers(&self, node: Node<'a>) -> Vec<&'a str> {
        let found = descendants(node).filter(|inner| inner.kind() == "identifier");
        found.map(|inner| self.text(inner)).collect()
    }

    /// The parameters that `pytest_generate_tests` gives values to.
    fn parametrised(&self, function: Node) -> Vec<&'a str> {
        let calls = self.text(function).split("parametrize(").skip(1);
        let quoted = calls.filter_map(|rest| rest.trim_start().strip_prefix(['"', '\'']));
        let lists = quoted.filter_map(|rest| rest.split(['"', '\'']).next());
        lists
            .flat_map(|list| list.split(',').map(str::trim))
            .collect()
    }

    fn class(&self, whole: Node, node: Node) -> Item {
        let (name, bases) = (self.field(node, "name"), self.field(node, "superclasses"));
        let has_tests = node
            .child_by_field_name("body")
            .is_some_and(|body| self.has_tests(body));
        let may_inherit = !bases.is_empty() && (name.contains("Test") || bases.contains("Test"));
        let reach = match () {
            () if has_tests => Reach::Implicit,
            () if may_inherit || whole != node => Reach::Unknown,
            () => Reach::ByName,
        };
        self.item(name, ItemKind::Group, whole)
            .reached(reach, [name])
    }

    fn statement(&mut self, node: Node<'a>, classes: &str) -> Item {
        let mut item = self.item("", ItemKind::Helper, node);
        if self.field(node, "condition").starts_with("__name__ ==") {
            return item.reached(Reach::ByName, []);
        }
        let mut effects = self.effects(node, 0);
        let assignment = node
            .named_child(0)
            .filter(|first| first.kind() == "assignment");
        let assignment = assignment.filter(|_| node.kind() == "expression_statement");
        let value = assignment.and_then(|one| one.child_by_field_name("right"));
        let value = value.map_or("", |value| value.kind());
        let names_a_test = effects.bound.iter().any(|name| name.starts_with("test"));
        if let [name] = effects.bound[..]
            && names_a_test
            && matches!(value, "call" | "lambda" | "identifier" | "attribute")
            && !self.source[node.end_byte()..]
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|word| word == name)
        {
            return self.item(name, ItemKind::Test(format!("{classes}{name}")), node);
        }
        if assignment.is_none() {
            let earlier = effects
                .bound
                .iter()
                .filter(|name| self.variables.contains(*name));
            let earlier = earlier.filter(|name| !effects.imports || effects.filled.contains(name));
            effects.filled.extend(earlier.copied().collect::<Vec<_>>());
        }
        let mut names = effects.bound.clone();
        if !effects.filled.is_empty() {
            item.kind = ItemKind::Filler;
            // The rest only serves to work out what is added.
            let (lasting, passing) = names
                .iter()
                .partition(|name| !name.starts_with(char::is_lowercase));
            names = [effects.filled.clone(), lasting].concat();
            effects.temporaries.extend::<Vec<&str>>(passing);
        }
        names.sort_unstable();
        names.dedup();
        let locals = effects
            .temporaries
            .iter()
            .filter(|name| !names.contains(name));
        item.locals = locals.map(|name| (*name).to_owned()).collect();
        if !effects.imports {
            self.variables.extend(&names);
            item.name = names.join(",");
        }
        match () {
            () if effects.is_unknown => item.reached(Reach::Unknown, []),
            () if names.iter().any(|name| is_hook(name)) => item.reached(Reach::Implicit, []),
            () if item.kind == ItemKind::Filler => item.reached(Reach::ByName, names),
            () if effects.sets_environment => item.reached(Reach::Implicit, []),
            () if effects.imports => item.reached(Reach::Implicit, names),
            // A call may give a class of tests, or start a mock.
            () if value == "call" || names.iter().any(|name| name.starts_with("Test")) => {
                item.reached(Reach::Unknown, names)
            }
            () => item.reached(Reach::ByName, names),
        }
    }

    /// So that a hidden test's value is not kept for standing in a list with others.
    fn add_imported_names(&mut self, statement: Node<'a>) {
        let names = Vec::from_iter(statement.children_by_field_name("name", &mut statement.walk()));
        if names.len() > 1 && statement.kind().starts_with("import") {
            for name in names {
                let bound = self.imported_as(name);
                self.items.push(Item {
                    range: name.byte_range(),
                    ..self.item(bound, ItemKind::Import, name)
                });
            }
        }
    }

    fn imported_as(&self, name: Node) -> &'a str {
        let text = self.text(name.child_by_field_name("alias").unwrap_or(name));
        text.split('.').next().unwrap_or(text)
    }

    /// `depth` counts the calls that led here.
    fn effects(&self, top: Node<'a>, depth: usize) -> Effects<'a> {
        let (mut effects, mut pending) = (Effects::default(), vec![top]);
        while let Some(node) = pending.pop() {
            let left = node.child_by_field_name("left");
            match node.kind() {
                "function_definition" | "class_definition" => {
                    let name = self.field(node, "name");
                    effects.is_unknown |= name.to_lowercase().starts_with("test");
                    effects.bound.push(name);
                }
                "import_statement" | "import_from_statement" => {
                    let names =
                        Vec::from_iter(node.children_by_field_name("name", &mut node.walk()));
                    effects.imports = true;
                    effects.sets_environment |= names.is_empty();
                    effects
                        .bound
                        .extend(names.into_iter().map(|name| self.imported_as(name)));
                }
                "future_import_statement" | "raise_statement" => effects.sets_environment = true,
                "assignment" | "augmented_assignment" => self.assign(left, &mut effects),
                "delete_statement" => self.assign(node.named_child(0), &mut effects),
                "for_statement" | "for_in_clause" => {
                    effects
                        .temporaries
                        .extend(left.into_iter().flat_map(|one| self.identifiers(one)));
                }
                "as_pattern_target" => effects.temporaries.extend(self.identifiers(node)),
                "expression_statement" => self.discard(node.named_child(0), depth, &mut effects),
                _ => {}
            }
            if !is_definition(node) {
                let children = Vec::from_iter(node.named_children(&mut node.walk()));
                pending.extend(children.into_iter().rev());
            }
        }
        effects
    }

    fn assign(&self, target: Option<Node<'a>>, effects: &mut Effects<'a>) {
        let mut targets = Vec::from_iter(target);
        while let Some(target) = targets.pop() {
            match target.kind() {
                "identifier" => effects.bound.push(self.text(target)),
                "attribute" | "subscript" => self.change(target, effects),
                _ => targets.extend(target.named_children(&mut target.walk())),
            }
        }
    }

    /// Notes a change to the object that `path` starts with.
    fn change(&self, path: Node, effects: &mut Effects<'a>) {
        let text = self.text(path);
        let owner = text.split(['.', '[']).next().unwrap_or(text);
        if self.variables.contains(owner) {
            effects.filled.push(owner);
        } else if ENVIRONMENT.contains(&owner) {
            effects.sets_environment = true;
        } else {
            effects.is_unknown |= !effects.bound.contains(&owner);
        }
    }

    /// An expression whose value is not used is there for what it changes.
    fn discard(&self, expression: Option<Node<'a>>, depth: usize, effects: &mut Effects<'a>) {
        let Some(expression) = expression else {
            return;
        };
        let Some(callee) = expression.child_by_field_name("function") else {
            let kind = expression.kind();
            effects.is_unknown |=
                !kind.ends_with("assignment") && !kind.ends_with("string") && kind != "ellipsis";
            return;
        };
        let name = self.text(callee);
        let arguments = expression.child_by_field_name("arguments");
        match self.functions.get(name) {
            Some(&body) if depth < MAX_CALLS => {
                let inner = self.effects(body, depth + 1);
                let global = inner
                    .bound
                    .iter()
                    .filter(|name| self.variables.contains(*name));
                effects.filled.extend(global.chain(&inner.filled));
                effects.sets_environment |= inner.sets_environment;
                effects.is_unknown |= inner.is_unknown;
            }
            _ if name == "print" => {}
            _ if name.ends_with("shuffle") => {
                self.change(
                    arguments
                        .and_then(|list| list.named_child(0))
                        .unwrap_or(callee),
                    effects,
                );
            }
            _ if callee.kind() == "attribute" => self.change(callee, effects),
            _ => effects.is_unknown = true,
        }
    }
}
