"""Loads a student's Python, then runs a driver on it. Called as `runner.py ROOT link|driver FILE`."""

# ruff: noqa: S102
# Running the student's and the teacher's code is the job, inside the sandbox.

from __future__ import annotations

import ast
import builtins
import contextlib
import os
import symtable
import sys
import types
from collections.abc import Iterator
from typing import Any, Dict

TEACHERS = "<test>"
READS_OR_ENDS = {"input", "stdin", "exit", "quit", "_exit"}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)

Names = Dict[str, Any]


def mentions(node: ast.AST) -> set[str]:
    names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    return names | {inner.attr for inner in ast.walk(node) if isinstance(inner, ast.Attribute)}


def execute(statement: ast.stmt, file: str, names: Names) -> None:
    exec(compile(ast.Module([statement], []), file, "exec"), names)


def load(path: str) -> types.ModuleType:
    """Runs a file's definitions and tables, and not the program that may stand beside them."""
    with open(path, "rb") as file:
        statements = ast.parse(file.read(), path).body
    module = types.ModuleType(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules[module.__name__] = module
    sys.path[0] = os.path.dirname(os.path.abspath(path))
    interactive = set(READS_OR_ENDS)
    functions = {one.name: mentions(one) for one in statements if isinstance(one, (ast.FunctionDef, ast.ClassDef))}
    while more := {name for name, used in functions.items() if used & interactive} - interactive:
        interactive |= more
    for statement in statements:
        if isinstance(statement, DEFINITIONS) or not mentions(statement) & interactive:
            with contextlib.suppress(Exception):
                execute(statement, path, vars(module))
    return module


def global_names(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if table.get_name() == "top" or symbol.is_global())
    for inner in table.get_children():
        yield from global_names(inner)


def link(root: str, file: str) -> None:
    """Fails, as a linker would, if the driver uses a name that neither file defines. It runs neither."""
    with open(root, "rb") as student, open(file, "rb") as driver:
        texts = [ast.unparse(ast.parse(one.read())) for one in (student, driver)]
    theirs, ours = (list(global_names(symtable.symtable(text, TEACHERS, "exec"))) for text in texts)
    defined = {one.get_name() for one in theirs + ours if one.is_assigned() or one.is_imported()}
    unknown = sorted({one.get_name() for one in ours} - defined - {*dir(builtins), "__file__"})
    if unknown and not any(" import *" in text for text in texts):
        sys.exit(f"NameError: name '{unknown[0]}' is not defined")


def run_driver(root: str, file: str) -> None:
    with open(file, encoding="utf-8") as driver:
        code = compile(driver.read(), TEACHERS, "exec")
    os.remove(file)
    exec(code, {**vars(load(root)), "__name__": "__main__"})


if __name__ == "__main__":
    root_file, mode, teachers_file = sys.argv[1:4]
    del sys.argv[1:4]
    {"link": link, "driver": run_driver}[mode](root_file, teachers_file)
