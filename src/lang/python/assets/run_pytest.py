"""Runs pytest on one file of tests, with a plugin that reports as `lang/frameworks/channel.rs` describes.

Its settings name the files.
"""

from __future__ import annotations

import ast
import dis
import importlib
import linecache
import os
import re
import reprlib
import signal
import sys
import traceback
import types
import unittest
from collections.abc import Generator, Iterator
from typing import Any

import pytest

sys.path.append(os.path.dirname(__file__))
import bareme_start
import student_imports as imports

Problem = tuple[object, ...]
Wrapper = Generator[None, Any, None]

# They run last, and each must fail. If one passes, the student's code has changed how tests work.
CANARIES = """
import pytest, unittest
def test_a(): assert len("a") == 2
def test_b(): assert 1.0 == pytest.approx(2.0)
def test_c():
    with pytest.raises(ValueError): pass
class TestD(unittest.TestCase):
    def test_d(self): self.assertEqual([1], [2])
    def test_e(self): self.assertEqual(1, 2)
    def test_f(self): self.assertTrue(False)
    def test_g(self): self.assertRaises(ValueError, int)
"""
WATCHED = [(owner, dict(vars(owner))) for owner in (pytest, unittest.TestCase, pytest.Function)]
SIGNS = {"assertEqual": "==", "assertNotEqual": "!=", "assertIs": "is", "assertIn": "in"}


def show(value: object) -> str:
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = brief.maxlong = 300
    brief.maxlist = brief.maxtuple = brief.maxset = brief.maxdict = 30
    try:
        return re.sub(r" at 0x[0-9a-f]+>", ">", brief.repr(value))
    except Exception:  # noqa: BLE001
        return f"<{type(value).__name__}>"


def nodes_at(file: str, line: int) -> list[ast.AST]:
    nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
    return [node for node in nodes if getattr(node, "lineno", line + 1) <= line <= getattr(node, "end_lineno", 0)]


def globals_used(code: types.CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from globals_used(inner)


class Reporter:
    def __init__(self, settings: dict[str, Any]) -> None:
        with open(".bareme-request", encoding="utf-8") as request:
            self.secret, micros, mode, *wanted = request.read().split("\0")[:-1]
        os.remove(".bareme-request")
        self.channel = os.open(".bareme-report", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self.seconds, self.wanted = int(micros) / 1e6, None if mode == "list" else set(wanted)
        self.file: str = settings["file"]
        self.canaries = f"test_{os.getpid()}_.py"
        self.work = imports.Work(settings, self.seconds)
        self.teachers: dict[str, str] = self.work.teachers
        self.comparison: tuple[int, object, object] | None = None
        self.pid = os.getpid()

    def tell(self, *fields: object) -> None:
        if os.getpid() == self.pid:
            texts = (re.sub("[\0\x1f]", " ", str(field)[:2000]) for field in (self.secret, *fields))
            os.write(self.channel, "\x1f".join(texts).encode(errors="backslashreplace") + b"\0")

    def name(self, item: pytest.Item) -> str | None:
        """None for a canary."""
        file, _, name = item.nodeid.partition("::")
        return None if file == self.canaries else name

    def explain(self, error: BaseException) -> Problem:
        """The kind of a failure, the student's file and line, and its texts."""
        frames = list(traceback.walk_tb(error.__traceback__))
        places = [(frame.f_code.co_filename, line) for frame, line in frames]
        own = [(self.work.own[file], line) for file, line in places if file in self.work.own]
        place = own[-1] if own else ("", "")
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
        name = imports.missing_name(error)
        if name in self.work.failures:
            earlier, *line = self.work.failures[name]
            if isinstance(earlier, imports.NoInput):
                return ("unread", *line, name)
            if isinstance(earlier, ModuleNotFoundError):
                return ("import", *line, earlier.name)
            return ("unset", *line, name, f"{type(earlier).__name__}: {earlier}")
        if isinstance(error, ModuleNotFoundError):
            return ("import", *place, error.name)
        if isinstance(error, imports.OutOfTime):
            return ("time", *place)
        if isinstance(error, (SystemExit, pytest.exit.Exception)):
            return ("exit", *place)
        if name and (not own or isinstance(error, imports.Absent)):
            return ("missing", *place, name)
        if own:
            return ("raised", *place, cause)
        if isinstance(error, AssertionError) and (comparison := self.sides(frames)):
            return comparison
        return ("failed", *place, str(error) or cause) if isinstance(error, AssertionError) else ("failed", *place, cause)

    def sides(self, frames: list[tuple[types.FrameType, int]]) -> Problem | None:
        """What the teacher's assertion compared."""
        ours = [at for at, (frame, _) in enumerate(frames) if frame.f_code.co_filename in self.teachers]
        if not ours:
            return None
        (frame, line), inner = frames[ours[-1]], frames[ours[-1] + 1 :]
        for node in nodes_at(frame.f_code.co_filename, line):
            if isinstance(node, ast.Assert) and not inner:
                text = ast.unparse(node.test)
                is_simple = isinstance(node.test, ast.Compare) and len(node.test.ops) == 1
                if is_simple and self.comparison and self.comparison[0] == id(frame):
                    return ("comparison", "", "", text, *map(show, self.comparison[1:]))
                return ("assertion", "", "", text) if node.msg is None else None
            if not (inner and isinstance(node, ast.Call) and getattr(node.func, "attr", "") == inner[0][0].f_code.co_name):
                continue
            method, texts = inner[0][0], [ast.unparse(argument) for argument in node.args]
            if method.f_code.co_name == "assertTrue" and len(texts) == 1:
                return ("assertion", "", "", *texts)
            if method.f_code.co_name in SIGNS and len(texts) == 2:
                values = [show(method.f_locals[name]) for name in method.f_code.co_varnames[1:3]]
                return ("comparison", "", "", f" {SIGNS[method.f_code.co_name]} ".join(texts), *values)
        return None

    def does_not_load(self, error: BaseException) -> None:
        wrappers = ("CollectError", "ConftestImportFailure")
        while type(error).__name__ in wrappers and error.__cause__:
            error = error.__cause__
        if isinstance(error, SyntaxError) and os.path.abspath(error.filename or "") not in self.work.own:
            self.tell("fatal", f"SyntaxError: {error}")
            return
        frames = traceback.extract_tb(error.__traceback__)
        ours = [(self.teachers[one.filename], one.lineno) for one in frames if one.filename in self.teachers]
        kind, _, _, *texts = self.explain(error)
        self.tell("problem", kind, *(ours[0] if ours else ("", "")), *texts)

    def is_skipped_by_teacher(self, item: pytest.Item, error: BaseException | None) -> bool:
        """Not if the skip answers what the student's code did or lacks: that would drop a failure."""
        frames: list[traceback.FrameSummary] = []
        while error:
            is_a_skip = isinstance(error, (unittest.SkipTest, pytest.skip.Exception, pytest.xfail.Exception))
            if not is_a_skip or re.search("empty parameter set|could not import", str(error)):
                return False
            frames, error = frames + traceback.extract_tb(error.__traceback__), error.__context__
        if any(frame.filename in self.work.own for frame in frames):
            return False
        function = getattr(item, "function", None)
        code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
        ours = [(frame.filename, frame.lineno or 0) for frame in frames if frame.filename in self.teachers]
        nodes = nodes_at(*ours[-1]) if ours else []
        conditions = [node.test for node in nodes if isinstance(node, ast.If)]
        if code and code.co_filename in self.teachers:
            tree = ast.parse("".join(linecache.getlines(code.co_filename)))
            holders = (node for node in ast.walk(tree) if isinstance(node, (ast.FunctionDef, ast.ClassDef)))
            names = item.nodeid.split("[")[0].split("::")
            conditions += [mark for node in holders if node.name in names for mark in node.decorator_list]
        return not any(re.search(r"\b(hasattr|getattr|dir)\(", ast.unparse(node)) for node in conditions)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        self.work.make_importable()
        outcome = yield
        if outcome.excinfo:
            self.does_not_load(outcome.excinfo[1])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        if collector.nodeid == self.file:
            self.work.lend_names(self.file)
        report = (yield).get_result()
        call = getattr(report, "call", None)
        if report.failed and call and call.excinfo:
            self.does_not_load(call.excinfo.value)
        elif report.skipped and call and call.excinfo:
            skip = call.excinfo.value
            if absent := re.match(r"could not import '(.*?)'", str(skip)):
                self.tell("problem", "import", "", "", absent[1])
            elif skip.__context__:
                self.does_not_load(skip.__context__)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self.work.is_collecting = False
        canaries = [item for item in items if self.name(item) is None]
        tests = [item for item in items if self.name(item) is not None and not self.is_students(item)]
        for item in tests:
            self.work.prefer_functions(getattr(item, "module", None))
        if self.wanted is None:
            for item in tests:
                self.tell("test", self.name(item))
            self.tell("listed")
            items.clear()
        else:
            items[:] = [item for item in tests if self.name(item) in self.wanted] + canaries

    def is_students(self, item: pytest.Item) -> bool:
        """`from work import *` brings their own tests along."""
        code = getattr(getattr(item, "function", None), "__code__", None)
        return code is not None and code.co_filename in self.work.own

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        if self.name(item) is None:
            yield
            return
        self.tell("start", self.name(item))
        # Even `pytest.raises(Exception)` must not take a missing function for a right one.
        function: Any = getattr(item, "function", None)
        if self.work.has_absent_names and hasattr(function, "__code__"):
            for name in globals_used(function.__code__):
                if isinstance(absent := function.__globals__.get(name), imports.Placeholder):
                    self.tell("problem", *self.explain(absent.error))
        signal.setitimer(signal.ITIMER_PROF, 2 * self.seconds + 1)
        with imports.time_limit(self.seconds):
            outcome = yield
        signal.setitimer(signal.ITIMER_PROF, 0)
        if outcome.excinfo:
            self.tell("problem", *self.explain(outcome.excinfo[1]))
        self.tell("end")

    def pytest_assertrepr_compare(self, left: object, right: object) -> list[str]:
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        frame = next((frame for frame in frames if frame.f_code.co_filename in self.teachers), None)
        self.comparison = (id(frame), left, right)
        return [f"{show(left)} against {show(right)}"]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Wrapper:
        # Describing a failure takes time, which is not the student's.
        left, _ = signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        backstop, _ = signal.setitimer(signal.ITIMER_PROF, 0)
        raised = call.excinfo
        report = (yield).get_result()
        # For unittest, pytest has only now filled it in.
        raised = raised or call.excinfo
        error = raised.value if raised else None
        if self.name(item) is None:
            if report.when == "call" and report.passed:
                self.tell("forged")
        elif isinstance(error, pytest.FixtureLookupError):
            self.tell("fatal", f"fixture '{error.argname}' not found")
        elif report.skipped and not imports.is_in_subtest():
            is_expected = hasattr(report, "wasxfail") and not isinstance(error, pytest.xfail.Exception)
            self.tell("skip", self.file if is_expected or self.is_skipped_by_teacher(item, error) else "", "")
        elif error and not report.skipped:
            self.tell("problem", *self.explain(error))
        elif report.failed:
            self.tell("problem", "failed", "", "", report.longreprtext)
        signal.setitimer(signal.ITIMER_VIRTUAL, left or self.seconds)
        signal.setitimer(signal.ITIMER_PROF, backstop)

    def run(self, configuration: str) -> None:
        with open(self.canaries, "w", encoding="utf-8") as file:
            file.write(CANARIES)
        options = ["-c", configuration, "--rootdir=.", "--confcutdir=.", "-o", "addopts=", "--tb=no", "-q"]
        for plugin in ("cacheprovider", "faulthandler", "randomly", "timeout"):
            options += ["-p", f"no:{plugin}"]
        status = pytest.main([*options, self.file, self.canaries], [self])
        if status == pytest.ExitCode.USAGE_ERROR and not self.work.is_importable:
            self.tell("fatal", f"pytest refuses {configuration}")
        if self.work.equals_anything or has_changed_the_framework(self.work.own):
            self.tell("forged")


def load_plugins() -> None:
    """Imports what pytest is going to, while a whole class still shares the time that it takes."""
    for plugin in getattr(sys.modules.get("_pytest.config"), "default_plugins", ()):
        importlib.import_module(f"_pytest.{plugin}")


def has_changed_the_framework(own: dict[str, str]) -> bool:
    for owner, before in WATCHED:
        for name, value in vars(owner).items():
            is_students = getattr(getattr(value, "__code__", None), "co_filename", "") in own
            if value is not before.get(name) and (is_students or (name.startswith("assert") and name in before)):
                return True
    return False


if __name__ == "__main__":
    load_plugins()
    given = bareme_start.wait_for_run()
    Reporter(given).run(given["configuration"])
    # A thread that the student's code left running must not hold the process.
    os._exit(0)
