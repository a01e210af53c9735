//! The known causes of Python, by the exception and its words. The first row that fits is taken.

use crate::lang::repair::KnownCause as Row;
use crate::model::outcome::Cause::*;

#[rustfmt::skip]
pub const CAUSES: &[Row] = &[
    Row::new(TextForNumber, r#"TypeError: (can only concatenate str \(not "(int|float)"|.*('str' and '(int|float)'|'(int|float)' and 'str')|'str' object cannot be interpreted as an integer|can't multiply sequence)"#),
    Row::new(ModuleHidden, r"(AttributeError: (partially initialized )?module|ImportError: cannot import name '\w+' from( partially initialized module)?) '(?<name>random|math|string|statistics|time|datetime|csv|json|turtle|collections|decimal|fractions|queue|copy|calendar|re|numpy|pandas)'").with_own_file(".py"),
    Row::new(NoneUsed, r"(TypeError|AttributeError): .*'NoneType'"),
    Row::new(NotANumber, r"ValueError: (invalid literal for int\(\) with base 10|could not convert string to float): '(?<name>.*)'"),
    Row::new(MissingImport, r"NameError: name '(?<name>datetime)'").on(r"\bdatetime(\(|\.(now|today|strptime|from\w+)\b)").naming("from datetime import $name"),
    Row::new(MissingImport, r"NameError: name '(?<name>math|random|sys|os|re|json|csv|statistics|itertools|functools|collections|datetime|heapq)'")
        .on(r"\b$name\.").naming("import $name"),
    Row::new(MissingImport, r"NameError: name '(?<name>sqrt|ceil|sin|cos|tan)'").naming("from math import $name"),
    Row::new(MissingImport, r"NameError: name '(?<name>randint|randrange)'").naming("from random import $name"),
    Row::new(MissingImport, r"NameError: name '(?<name>defaultdict|deque|namedtuple|OrderedDict)'").naming("from collections import $name"),
    Row::new(MisspeltName, r"(NameError: name|has no attribute) '(?<name>\w+)'.*Did you mean: '(?<other>\w+)'"),
    Row::new(UndefinedName, r"NameError: name '(?<name>\w+)'"),
    Row::new(LocalBeforeAssignment, r"UnboundLocalError: .*?'(?<name>\w+)'"),
    Row::new(EmptySequence, r"IndexError: .*out of range").on(r"^[^\[]*?(?<name>[\w.]+)\[(0|-1)\][^\[]*$").unless(r"\.pop\(\w"),
    Row::new(EmptySequence, r"IndexError: pop from (an )?empty").on(r"(?<name>[\w.]+)\.pop"),
    Row::new(EmptySequence, r"ValueError: (min|max)\(\) .*empty").on(r"\b(min|max)\((?<name>[\w.]+)\)"),
    Row::new(IndexOutOfRange, r"IndexError: .*out of range"),
    Row::new(MissingKey, r"KeyError: (?<name>.+)"),
    Row::new(DivisionByZero, r"ZeroDivisionError"),
    Row::new(EndlessRecursion, r"RecursionError"),
    Row::new(AssignmentInCondition, r"SyntaxError").on(r"^\s*(if|elif|while) +[\w.]+ *= *[^=]"),
    Row::new(MissingColon, r"SyntaxError: expected ':'"),
    Row::new(WrongIndentation, r"IndentationError|TabError"),
];
