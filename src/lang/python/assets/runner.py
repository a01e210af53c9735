"""Loads a student's Python, then runs a driver on it. Called as `runner.py ROOT link|driver FILE`."""

# ruff: noqa: S102
# Running the student's and the teacher's code is the job, inside the sandbox.

from __future__ import annotations

import ast
import builtins
import os
import symtable
import sys
import types
from collections.abc import Iterator

# Isolated mode leaves this folder out.
sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))

import bareme_load

TEACHERS = "<test>"


def load_silently(path: str) -> types.ModuleType:
    """What the student's program prints as it loads, such as a prompt, is no part of the driver's output."""
    output, nowhere = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    try:
        return bareme_load.load(path)
    finally:
        sys.stdout.flush()
        os.dup2(output, 1)
        os.close(output)
        os.close(nowhere)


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
    exec(code, {**vars(load_silently(root)), "__name__": "__main__"})


if __name__ == "__main__":
    root_file, mode, teachers_file = sys.argv[1:4]
    del sys.argv[1:4]
    {"link": link, "driver": run_driver}[mode](root_file, teachers_file)
