"""Loads a student's modules for their definitions and tables, without the program that may stand beside them."""

# ruff: noqa: S102
# Running the student's code is the job, inside the sandbox.

from __future__ import annotations

import ast
import builtins
import io
import os
import sys
import types
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from typing import Any, NoReturn

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

# That of the run, once there is one.
folder = ""
# For each name that a top-level statement failed to set: its `file`, its `line`, and a `cause` or an absent `module`.
unset: dict[str, dict[str, Any]] = {}
# The names of the functions that have a `return` with a value.
returning: set[str] = set()


class NeedsInput(BaseException):
    """Ends a top-level statement that reads."""


def refuse_input(*_: object) -> NoReturn:
    raise NeedsInput


class ClosedInput(io.TextIOBase):
    """Stands for standard input while a module loads, and passes reads on once `real` is set."""

    def __init__(self) -> None:
        self.real: Any = None

    def read(self, size: int | None = -1) -> str:
        return str(self.real.read(size)) if self.real else refuse_input()

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return str(self.real.readline(size)) if self.real else refuse_input()

    @property
    def buffer(self) -> Any:
        return self.real.buffer if self.real else refuse_input()

    def reconfigure(self, **_: object) -> None:
        pass


def is_own(file: str | None) -> bool:
    return file is not None and os.path.abspath(file).startswith(folder)


def within(node: ast.AST) -> Iterator[ast.AST]:
    """A node and what it holds, but for the bodies of the functions and classes that it defines."""
    pending = [node]
    while pending:
        inner = pending.pop()
        yield inner
        if inner is node or not isinstance(inner, DEFINITIONS):
            pending.extend(ast.iter_child_nodes(inner))


def names_set_by(statement: ast.stmt) -> Iterator[str]:
    for node in [statement] if isinstance(statement, DEFINITIONS) else within(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).split(".")[0]


def mentions(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def reading_names(statements: list[ast.stmt]) -> set[str]:
    """`input`, and the functions that lead to it."""
    reading = {"input"}
    functions = {one.name: mentions(one) for one in statements if isinstance(one, ast.FunctionDef)}
    while more := {name for name, used in functions.items() if used & reading} - reading:
        reading |= more
    return reading


def is_program(statement: ast.stmt, reading: set[str]) -> bool:
    """Whether it only prints, tests or talks to the user. Begun, it might leave the tables half changed."""
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        callee = statement.value.func
        return isinstance(callee, ast.Name) and callee.id in {"print", *reading}
    return isinstance(statement, ast.Assert)


def prepare(tree: ast.Module) -> None:
    """Notes the functions that return a value, and lets no `except:` keep a loop asking for input."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            if any(isinstance(inner, ast.Return) and inner.value for inner in within(node)):
                returning.add(node.name)
        elif isinstance(node, ast.Try) and node.handlers:
            passing_on = ast.ExceptHandler(ast.Name("__bareme_needs_input__", ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(passing_on, node.handlers[0])))


def unset_name_in(error: BaseException) -> str | None:
    """The name that an error misses, if a top-level statement should have set it."""
    is_of_module = isinstance(error, AttributeError) and str(error).startswith("module ")
    if not isinstance(error, (NameError, ImportError)) and not is_of_module or isinstance(error, UnboundLocalError):
        return None
    words = str(error).split("'")[1::2]
    name = words[-1 if is_of_module else 0] if words else None
    if name in unset:
        return name
    return "*" if isinstance(error, NameError) and "*" in unset else None


def note_failure(statement: ast.stmt, file: str, error: BaseException) -> None:
    why: dict[str, Any] = {"file": os.path.relpath(file), "line": statement.lineno}
    if earlier := unset_name_in(error):
        why = unset[earlier]
    elif isinstance(error, ModuleNotFoundError) and error.name:
        why["module"] = error.name
    elif not isinstance(error, NeedsInput):
        why["cause"] = f"{type(error).__name__}: {error}"
    for name in names_set_by(statement):
        unset.setdefault(name, why)


def one_name_each(statement: ast.stmt) -> list[ast.stmt]:
    """An import of several names, as one that fails must not cost the others."""
    if isinstance(statement, ast.Import):
        return [ast.copy_location(ast.Import([alias]), statement) for alias in statement.names]
    if isinstance(statement, ast.ImportFrom):
        module, level = statement.module, statement.level
        return [ast.copy_location(ast.ImportFrom(module, [alias], level), statement) for alias in statement.names]
    return [statement]


class Loader(SourceFileLoader):
    def exec_module(self, module: types.ModuleType) -> None:
        with open(self.path, "rb") as file:
            tree = ast.parse(file.read(), self.path)
        prepare(tree)
        reading, real_input, real_exit = reading_names(tree.body), sys.stdin, os._exit
        sys.stdin = closed = ClosedInput()
        os._exit = sys.exit  # type: ignore[assignment]
        for statement in (one for whole in tree.body if not is_program(whole, reading) for one in one_name_each(whole)):
            try:
                exec(compile(ast.Module([statement], []), os.path.relpath(self.path), "exec"), vars(module))
            except (Exception, SystemExit, NeedsInput) as error:  # noqa: BLE001
                note_failure(statement, self.path, error)
        sys.stdin = closed.real = real_input
        os._exit = real_exit


class Finder:
    """Gives the student's other modules the same loader."""

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and spec.origin.endswith(".py") and is_own(spec.origin):
            spec.loader = Loader(name, spec.origin)
            return spec
        return None


def load(path: str) -> types.ModuleType:
    global folder
    folder = os.getcwd() + os.sep
    vars(builtins)["__bareme_needs_input__"] = NeedsInput
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder())
    module = types.ModuleType(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules[module.__name__] = module
    Loader(module.__name__, path).exec_module(module)
    return module
