"""Imports a student's modules for a file of tests, so that one fault costs only the tests that meet it."""

# ruff: noqa: S102
# Running the student's code is the job, inside the sandbox.

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import importlib.machinery
import importlib.util
import os
import re
import signal
import symtable
import sys
import traceback
import types
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn

import pytest

# Typed loosely, since pytest gives this class no public name.
Failed: Any = pytest.fail.Exception


class OutOfTime(Failed):  # type: ignore[misc]
    """No `except Exception` catches it."""


class NoInput(Failed):  # type: ignore[misc]
    """The top of a module asked for input."""


class Absent(Failed):  # type: ignore[misc]
    """A test used a name that the student's module does not have."""


def unwind(error: BaseException) -> NoReturn:
    """Raises an error, and again from a bare `except:` that would catch it and loop."""

    def trace(frame: types.FrameType, event: str, _: object) -> Any:
        if event == "line" and is_bare_except(frame):
            raise error
        return trace

    sys.settrace(lambda *_: None)
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if "__bareme_own__" in frame.f_globals:
            frame.f_trace = trace
    raise error


def is_bare_except(frame: types.FrameType) -> bool:
    line = traceback.FrameSummary(frame.f_code.co_filename, frame.f_lineno, "").line or ""
    return re.match(r"except\s*(BaseException.*)?:", line) is not None


@contextlib.contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGVTALRM, lambda *_: unwind(OutOfTime()))
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        sys.settrace(None)


def is_in_subtest() -> bool:
    frames = traceback.walk_stack(sys._getframe())
    return any("subtest" in os.path.basename(frame.f_code.co_filename) or frame.f_code.co_name == "addSubTest" for frame, _ in frames)


def missing_name(error: BaseException) -> str | None:
    """The function, class or method that was not found."""
    if isinstance(error, Absent):
        return str(error.msg)
    if not isinstance(error, (NameError, AttributeError)) or isinstance(error, UnboundLocalError):
        return None
    names = re.findall(r"'([\w.]+)'", str(error))
    # A value of the wrong type lacks attributes too.
    is_of_builtin = len(names) > 1 and (names[0] == "NoneType" or isinstance(getattr(builtins, names[0], None), type))
    return names[-1] if names and not is_of_builtin else None


class ClosedInput:
    def read(self, *_: object) -> NoReturn:
        unwind(NoInput("the program reads its input"))

    readline = readlines = __iter__ = __next__ = read

    @property
    def buffer(self) -> ClosedInput:
        return self

    def isatty(self) -> bool:
        return False


class Placeholder:
    """Stands for a name that a test file imports and the student lacks. Any use of it fails."""

    def __init__(self, name: str) -> None:
        self.error = Absent(name)

    def fail(self, *_: object, **__: object) -> NoReturn:
        raise self.error

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("_") or name == "pytestmark" else self.error

    __call__ = __eq__ = __ne__ = __bool__ = __getitem__ = __iter__ = __len__ = __mro_entries__ = __instancecheck__ = fail
    __hash__ = object.__hash__


class Loader(importlib.machinery.SourceFileLoader):
    """Runs a module a statement at a time, and leaves out those of the program that may stand in it."""

    def __init__(self, name: str, path: str, work: Work) -> None:
        super().__init__(name, path)
        self.work = work

    def exec_module(self, module: types.ModuleType) -> None:
        tree = ast.parse(self.get_data(self.path), self.path)
        self.work.equals_anything |= any(self.work.is_wildcard(node) for node in ast.walk(tree))
        futures = (node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__")
        flags = sum({getattr(__future__, alias.name).compiler_flag for node in futures for alias in node.names})
        vars(module)["__bareme_own__"] = True
        # A test that imports the program, with an input of its own, sees all that it does.
        stdin, is_lenient = sys.stdin, self.work.is_collecting
        if type(stdin).__name__ == "DontReadFromInput":
            sys.stdin = ClosedInput()
        try:
            for statement in tree.body:
                code = compile(ast.Module([statement], []), self.path, "exec", flags, dont_inherit=True)
                is_timed = self.work.is_collecting and not isinstance(statement, (ast.Import, ast.ImportFrom))
                try:
                    with time_limit(3 * self.work.seconds) if is_timed else contextlib.nullcontext():
                        exec(code, vars(module))
                except BaseException as error:
                    is_lenient |= isinstance(error, NoInput)
                    if not is_lenient or (isinstance(error, OutOfTime) and not is_timed):
                        raise
                    self.work.note_failure(statement, self.path, error)
        finally:
            if isinstance(sys.stdin, ClosedInput):
                sys.stdin = stdin


class Work:
    """The student's files, as the import system sees them."""

    def __init__(self, settings: dict[str, Any], seconds: float) -> None:
        self.root: str = os.path.abspath(settings["root"])
        self.units: list[str] = settings["units"]
        self.own = {os.path.abspath(name): name for name in settings["own"]}
        self.teachers = {os.path.abspath(name): name for name in settings["teachers"]}
        self.teachers_text = "\n".join(read(path) for path in self.teachers)
        self.seconds = seconds
        # By name: the error of the statement that should have defined it, with its file and line.
        self.failures: dict[str, tuple[BaseException, str, int]] = {}
        self.is_collecting = True
        self.is_importable = self.has_absent_names = self.equals_anything = False
        self.lent: dict[str, object] = {}
        self.plain_import = builtins.__import__

    def make_importable(self) -> None:
        sys.path[:0] = dict.fromkeys([os.path.dirname(self.root), os.getcwd()])
        for unit in self.units:
            # An exercise on `queue.py` is not about the library's.
            sys.modules.pop(stem(unit), None)
        sys.meta_path.insert(0, self)
        builtins.__import__ = self.import_for_tests
        self.is_importable = True

    def find_spec(self, name: str, path: Sequence[str] | None, _: object = None) -> importlib.machinery.ModuleSpec | None:
        if name in sys.builtin_module_names:
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path) or self.find_elsewhere(name, path)
        if spec and spec.origin in self.own:
            spec.loader = Loader(name, str(spec.origin), self)
        return spec if spec and (spec.origin in self.own or spec.loader_state == "ours") else None

    def find_elsewhere(self, name: str, path: Sequence[str] | None) -> importlib.machinery.ModuleSpec | None:
        """Letter case and the folders above a student's file are free, so tests may spell them otherwise."""
        folder, last = os.path.dirname(self.root), name.rpartition(".")[2]
        for file in self.own:
            if stem(file).lower() == last.lower() and os.path.dirname(file) in (path or [folder]):
                return importlib.util.spec_from_file_location(name, file)
        stems = "|".join(re.escape(stem(file)) for file in self.own)
        leads_there = rf"(from|import) +{re.escape(name)}(\.\w+)*(\.| +import +\(?\s*)({stems})\b"
        init = os.path.join(folder, "__init__.py")
        if self.root == init and re.search(rf"(from|import) +{re.escape(name)}\b", self.teachers_text):
            return importlib.util.spec_from_file_location(name, init, submodule_search_locations=[folder])
        if not re.search(leads_there, self.teachers_text):
            return None
        if init in self.own:
            return importlib.util.spec_from_file_location(name, init, submodule_search_locations=[folder])
        spec = importlib.machinery.ModuleSpec(name, None, loader_state="ours", is_package=True)
        spec.submodule_search_locations = [folder]
        return spec

    def root_module(self) -> types.ModuleType:
        for module in list(sys.modules.values()):
            if getattr(module, "__dict__", {}).get("__file__") == self.root:
                return module
        name = stem(self.root)
        spec = importlib.machinery.ModuleSpec(name, Loader(name, self.root, self), origin=self.root)
        spec.has_location = True
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        Loader(name, self.root, self).exec_module(module)
        return module

    def import_for_tests(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if not (self.is_collecting and fromlist and globals and globals.get("__file__") in self.teachers):
            return self.plain_import(name, globals, locals, fromlist, level)
        try:
            module = self.plain_import(name, globals, locals, fromlist, level)
        except ModuleNotFoundError:
            # The spec may leave the file's name to the student.
            if not defined_in(self.root) & set(fromlist) and "*" not in fromlist:
                raise
            module = self.root_module()
        if getattr(module, "__dict__", {}).get("__file__") not in self.own:
            return module
        view = types.ModuleType(module.__name__)
        for key, value in vars(module).items():
            # A variable called `sum` must not change what a test means.
            if key in fromlist or callable(value) or key.startswith("_") or not hasattr(builtins, key):
                vars(view)[key] = value
        for key in fromlist:
            if key != "*":
                self.has_absent_names |= not hasattr(module, key)
                vars(view)[key] = getattr(module, key, Placeholder(key))
        return view

    def lend_names(self, file: str) -> None:
        """Tests may use the names of the student's main file without importing them."""
        text = read(file)
        with contextlib.suppress(SyntaxError):
            symbols = list(global_symbols(symtable.symtable(text, file, "exec")))
            bound = {one.get_name() for one in symbols if one.is_assigned() or one.is_imported()}
            free = {one.get_name() for one in symbols} - bound
            imports_it = re.search(rf"^\s*(from|import)\b.*\b{re.escape(stem(self.root))}\b", text, re.MULTILINE | re.IGNORECASE)
            names = {name for name in free & defined_in(self.root) if not (imports_it and hasattr(builtins, name))}
            if names and not re.search(r"import \*", text):
                found = {name: value for name, value in vars(self.root_module()).items() if name in names}
                self.lent = {name: value for name, value in found.items() if callable(value)}
                vars(builtins).update({name: value for name, value in found.items() if not hasattr(builtins, name)})

    def prefer_functions(self, module: types.ModuleType | None) -> None:
        """A student's own `max` is then the one that is tested."""
        if module:
            vars(module).update(self.lent)

    def note_failure(self, statement: ast.stmt, file: str, error: BaseException) -> None:
        failure = self.failures.get(missing_name(error) or "", (error, self.own[file], statement.lineno))
        for name in bound_by(statement):
            self.failures.setdefault(name, failure)

    def is_wildcard(self, node: ast.AST) -> bool:
        """Whether it is a class whose objects equal anything, and of which the tests know nothing."""
        if not isinstance(node, ast.ClassDef) or re.search(rf"\b{node.name}\b", self.teachers_text):
            return False
        always = r"def __eq__\(.*\).*:\s+return True$|__eq__ = lambda .*: True$"
        return any(re.match(always, ast.unparse(member)) for member in node.body)


def read(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        return {statement.name}
    nodes = list(ast.walk(statement))
    names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names |= {node.name for node in nodes if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
    return names | {node.asname or node.name.split(".")[0] for node in nodes if isinstance(node, ast.alias)}


def defined_in(path: str) -> set[str]:
    with open(path, "rb") as file:
        return {name for statement in ast.parse(file.read()).body for name in bound_by(statement)}


def global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if table.get_name() == "top" or symbol.is_global())
    for inner in table.get_children():
        yield from global_symbols(inner)
