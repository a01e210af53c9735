"""Loads a student's Python, then runs a driver or one function test on it.

Called as `runner.py ROOT link|driver|cases FILE`. Its other half is src/judge/functions/answer.rs.
"""

# ruff: noqa: S102
# Running the student's and the teacher's code is the job, inside the sandbox.

from __future__ import annotations

import ast
import builtins
import contextlib
import enum
import itertools
import json
import math
import os
import re
import symtable
import sys
import traceback
import types
from collections.abc import Iterator, Mapping
from typing import Any, Callable, Dict

TEACHERS = "<test>"
READS_OR_ENDS = {"input", "stdin", "exit", "quit", "_exit"}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
MAX_ITEMS = 10_000

Names = Dict[str, Any]
Tell = Callable[[str, str], None]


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


def show(value: object, depth: int = 0) -> str:
    """As `repr`, but from what an object holds, and not from what its class says of it."""

    def inner(items: Any) -> str:
        return ", ".join(show(item, depth + 1) for item in itertools.islice(items, MAX_ITEMS))

    name = type(value).__name__
    if depth > 50:
        return "<cycle>"
    if isinstance(value, enum.Enum):
        return f"{name}({value.name!r})"
    for plain in (bool, int, float, str, bytes, type(None)):
        if isinstance(value, plain):
            return plain.__repr__(value)  # type: ignore[call-arg]
    if isinstance(value, list):
        return f"[{inner(value)}]"
    if isinstance(value, tuple):
        return f"({inner(value)}{',' if len(value) == 1 else ''})"
    if isinstance(value, (set, frozenset)):
        return "{" + ", ".join(sorted(show(item, depth + 1) for item in value)) + "}" if value else "set()"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{show(key, depth + 1)}: {show(item, depth + 1)}" for key, item in value.items()) + "}"
    if isinstance(value, Iterator):
        return f"iter([{inner(value)}])"
    if getattr(value, "__dict__", None):
        return name + "(" + ", ".join(f"{key}={show(item, depth + 1)}" for key, item in vars(value).items()) + ")"
    return repr(value) if repr(value).startswith(f"{name}(") else f"<{name}>"


class Approx:
    """As pytest's, for numbers and lists of them."""

    def __init__(self, value: Any, rel: float = 1e-6, abs: float = 1e-12) -> None:
        self.value, self.margins = value, (rel, abs)

    def __eq__(self, other: object) -> bool:
        if isinstance(self.value, (list, tuple)):
            near = [Approx(item, *self.margins) for item in self.value]
            return isinstance(other, (list, tuple)) and near == list(other)
        return isinstance(other, (int, float)) and math.isclose(
            other, self.value, rel_tol=self.margins[0], abs_tol=self.margins[1]
        )


@contextlib.contextmanager
def raises(kind: Any, match: str = "") -> Iterator[types.SimpleNamespace]:
    caught = types.SimpleNamespace()
    try:
        yield caught
    except kind as error:
        if not re.search(match, str(error)):
            raise
        caught.value, caught.type = error, type(error)
    else:
        raise Unmet(f"raises({getattr(kind, '__name__', kind)})")


class Unmet(BaseException):
    """A false assertion, with the sides of its comparison. No `except Exception` swallows it."""


class Assertions(ast.NodeTransformer):
    """Makes each `assert` keep the sides of its comparison."""

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        test, text = node.test, repr(ast.unparse(node.test))
        if isinstance(test, ast.Compare) and len(test.ops) == 1:
            left, right = ast.unparse(test.left), ast.unparse(test.comparators[0])
            compared = ast.unparse(ast.Compare(ast.Name("a"), test.ops, [ast.Name("b")]))
            code = f"bareme_compare({text}, ({left}), ({right}), lambda a, b: {compared})"
        else:
            code = f"bareme_compare({text}, None, None, None) if not ({ast.unparse(test)}) else None"
        return ast.parse(code).body[0]


def compare(text: str, left: object, right: object, holds: Callable[[object, object], object] | None) -> None:
    if holds is None:
        raise Unmet(text)
    # An object that equals anything has passed no test.
    if not holds(left, right) or (" == " in text and left == object()):
        raise Unmet(text, *(show(side.value if isinstance(side, Approx) else side) for side in (left, right)))


def run_test(source: str, path: list[str], names: Names) -> None:
    stand_in = types.ModuleType("pytest")
    vars(stand_in).update(approx=Approx, raises=raises)
    sys.modules["pytest"] = stand_in
    names["bareme_compare"] = compare
    for statement in Assertions().visit(ast.parse(source, TEACHERS)).body:
        if not isinstance(statement, ast.ImportFrom):
            execute(statement, TEACHERS, names)
            continue
        # A name that the student lacks fails only the tests that use it.
        for alias in statement.names:
            with contextlib.suppress(ImportError):
                one = ast.ImportFrom(statement.module, [alias], statement.level)
                execute(ast.copy_location(one, statement), TEACHERS, names)
    if len(path) == 1:
        names[path[0]]()
        return
    holder = names[path[0]]()
    for step in ("setUp", "setup_method", path[1]):
        getattr(holder, step, lambda: None)()


def run_call(case: Names, names: Names, tell: Tell) -> None:
    exec(compile(case["setup"], TEACHERS, "exec"), names)
    call = compile(case["call"].strip(), TEACHERS, "eval")
    try:
        value = eval(call, names)
    except (Exception, SystemExit) as error:
        if not case["raises"] or missing_name(error):
            raise
        tell("raised", type(error).__name__)
        tell("kinds", " ".join(kind.__name__ for kind in type(error).__mro__))
        return
    tell("value", show(value))
    if case["computed"]:
        tell("expected", show(eval(compile(case["computed"].strip(), TEACHERS, "eval"), names)))


def is_raised_by_teacher(error: BaseException) -> bool:
    return traceback.extract_tb(error.__traceback__)[-1].filename == TEACHERS


def missing_name(error: BaseException) -> str | None:
    """The function or method that the test could not find."""
    if not isinstance(error, (NameError, AttributeError)) or not is_raised_by_teacher(error):
        return None
    if isinstance(error, AttributeError) and "'NoneType'" in str(error):
        return None
    return str(re.findall(r"'(\w+)'", str(error))[-1])


def run_case(root: str, file: str) -> None:
    with open(file, encoding="utf-8") as cases, open(".bareme-case", encoding="utf-8") as number:
        suite, index = json.load(cases), number.read()
    channel = os.open(".bareme-answer", os.O_WRONLY | os.O_CREAT)
    os.remove(file)

    def tell(tag: str, text: str) -> None:
        os.write(channel, f"{tag} {' '.join(text.splitlines())}\n".encode(errors="backslashreplace"))

    case, names = suite["cases"][index], {**vars(load(root)), "__name__": "tests"}
    try:
        if "path" in case:
            run_test(suite["source"], case["path"], names)
        else:
            run_call(case, names, tell)
        tell("done", "")
    except Unmet as unmet:
        for tag, text in zip(("assertion", "left", "right"), unmet.args):
            tell(tag, text)
    except Exception as error:
        is_misused = isinstance(error, TypeError) and "argument" in str(error) and is_raised_by_teacher(error)
        if name := missing_name(error):
            tell("missing", name)
        elif is_misused or isinstance(error, SyntaxError) or (isinstance(error, ImportError) and is_raised_by_teacher(error)):
            tell("mismatch", f"{type(error).__name__}: {error}")
        else:
            raise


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
    {"link": link, "driver": run_driver, "cases": run_case}[mode](root_file, teachers_file)
