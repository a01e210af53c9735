"""Runs one call on a student's Python, and writes on the channel that src/lang/calls/mod.rs describes.

Its settings are the student's `root` file, and the `calls` as JSON.
"""

# ruff: noqa: S102
# Running the teacher's code is the job, inside the sandbox.

from __future__ import annotations

import ast
import builtins
import importlib
import json
import os
import sys
import types
from collections.abc import Iterator
from typing import Any

# Isolated mode leaves this folder out.
sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))

import bareme_load
import bareme_show
import bareme_start

TEACHERS = "<call>"
# The names that a case may use without the student having imported them.
LIBRARY = {
    "collections": ("Counter", "OrderedDict", "defaultdict", "deque"),
    "datetime": ("date", "datetime", "time", "timedelta"),
    "decimal": ("Decimal",),
    "fractions": ("Fraction",),
}
MODULES = {name: name for name in (*LIBRARY, "cmath", "io", "itertools", "math", "numpy", "random", "string", "sys")}
MODULES["np"] = "numpy"


class Channel:
    def __init__(self) -> None:
        self.descriptor = os.open(".bareme-answer", os.O_WRONLY | os.O_CREAT)

    def write(self, text: str) -> None:
        os.write(self.descriptor, text.encode(errors="backslashreplace"))

    def tell(self, tag: str, text: str = "") -> None:
        self.write(f"{tag} {' '.join(text.splitlines())}\n")

    def tell_value(self, tag: str, value: object) -> None:
        self.write(f"{tag} ")
        writer = bareme_show.Writer()
        try:
            self.write(writer.write(value) + "\n")
        except bareme_show.TooLarge as start:
            self.write(start.args[0])
            os._exit(0)
        if writer.has_single:
            self.tell("single")


class Scope(dict):  # type: ignore[type-arg]
    """What a case sees beyond its own variables: the student's, as they are now, and then Python's.

    It stands as the case's built-in names, where a comprehension or a function of the setup looks too.
    """

    def __init__(self, module: types.ModuleType, trees: list[ast.AST]) -> None:
        super().__init__(vars(builtins))
        self.module = module
        nodes = [node for tree in trees for node in ast.walk(tree)]
        self.called = {node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}
        self.dotted = {node.value.id for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)}
        self.whole = {tree.body.id for tree in trees if isinstance(tree, ast.Expression) and isinstance(tree.body, ast.Name)}
        self.is_expecting = False

    def prefers_students(self, name: str, value: object) -> bool:
        """For a name that Python has too. A student's `sum = 0` does not change what `sum(...)` means."""
        home = sys.modules.get(getattr(value, "__module__", ""))
        if callable(value) and bareme_load.is_own(getattr(home, "__file__", None)):
            return not self.is_expecting or isinstance(value, type)
        is_variable = not callable(value) and name not in self.called and not self.is_expecting
        return is_variable and (name in self.whole or not isinstance(vars(builtins)[name], type))

    def __getitem__(self, name: str) -> Any:
        students = vars(self.module)
        if name in students and (name not in self or self.prefers_students(name, students[name])):
            return students[name]
        if name in self or name in bareme_load.unset:
            return super().__getitem__(name)
        if name == self.module.__name__ and name in self.dotted:
            return self.module
        if name in MODULES and name in self.dotted and name not in self.called:
            return importlib.import_module(MODULES[name])
        for module, names in LIBRARY.items():
            if name in names:
                return getattr(importlib.import_module(module), name)
        raise KeyError(name)


def is_raised_by_teacher(error: BaseException) -> bool:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return trace is not None and trace.tb_frame.f_code.co_filename == TEACHERS


def misfit(error: BaseException) -> tuple[str, str] | None:
    """The line of the channel for an error that kept the case from calling the student's code."""
    if name := bareme_load.unset_name_in(error):
        shown = str(error).split("'")[1] if name == "*" else name
        return "unset", json.dumps({**bareme_load.unset[name], "name": shown})
    if not is_raised_by_teacher(error):
        return None
    quoted = str(error).split("'")[1::2]
    is_of_none = isinstance(error, AttributeError) and "NoneType" in quoted
    is_absent = isinstance(error, NameError) or (isinstance(error, AttributeError) and "has no attribute" in str(error))
    if is_absent and quoted and not is_of_none:
        return "missing", quoted[-1]
    is_misused = isinstance(error, TypeError) and any(words in str(error) for words in ("argument", "not callable"))
    if is_misused or isinstance(error, ImportError):
        return "mismatch", f"{type(error).__name__}: {error}"
    return None


def is_procedure(call: ast.expr, names: dict[str, Any]) -> bool:
    """For a call that gave None: whether its function could have given anything else."""
    if not isinstance(call, ast.Call):
        return False
    if isinstance(call.func, ast.Attribute):
        return call.func.attr not in bareme_load.returning | {"get", "pop"}
    if not isinstance(call.func, ast.Name):
        return False
    function = names.get(call.func.id) or names["__builtins__"][call.func.id]
    return getattr(function, "__name__", "<lambda>") not in bareme_load.returning | {"<lambda>", "next", "getattr"}


def mark_output(case: dict[str, Any]) -> None:
    if case["watches_output"]:
        sys.stdout.flush()
        os.write(1, b"\x1e\x1f\x1e")


def evaluate(tree: ast.Expression, names: dict[str, Any]) -> object:
    value = eval(compile(tree, TEACHERS, "eval"), names)
    # A generator's work is the function's, with its time, its output and its exceptions.
    if isinstance(value, Iterator):
        return iter([item for item, _ in zip(value, range(bareme_show.MAX_VALUE // 2))])
    return value


def run(case: dict[str, Any], root: str, channel: Channel) -> None:
    setup, call = ast.parse(case["setup"], TEACHERS), ast.parse(case["call"], TEACHERS, "eval")
    computed = ast.parse((case["computed"] or "None").strip(), TEACHERS, "eval")
    scope = Scope(bareme_load.load(root), [setup, call, computed])
    names = {"__builtins__": scope, "__name__": "calls"}
    exec(compile(setup, TEACHERS, "exec"), names)
    mark_output(case)
    try:
        value = evaluate(call, names)
    except (Exception, SystemExit) as error:
        if not case["raises"] or misfit(error):
            raise
        # A function that is still to be written has raised nothing else.
        kinds = [type(error)] if isinstance(error, (NotImplementedError, NameError)) else type(error).__mro__
        mark_output(case)
        channel.tell("raised", type(error).__name__)
        channel.tell("kinds", " ".join(kind.__name__ for kind in kinds))
        return
    mark_output(case)
    if not case["needs_value"]:
        return
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    channel.tell_value("value", value)
    if value is None and is_procedure(call.body, names):
        channel.tell("void")
    if case["computed"]:
        scope.is_expecting = True
        try:
            expected = evaluate(computed, names)
        except Exception as error:
            if not is_raised_by_teacher(error):
                raise
            channel.tell("no-expected", f"{type(error).__name__}: {error}")
        else:
            channel.tell_value("expected", expected)


def main() -> None:
    settings = bareme_start.wait_for_run()
    root = settings["root"]
    sys.argv[:] = [root]
    with open(".bareme-case", encoding="utf-8") as number:
        case = json.loads(settings.pop("calls"))[number.read()]
    channel = Channel()
    try:
        run(case, root, channel)
    except SyntaxError as error:
        if error.filename != TEACHERS:
            raise
        channel.tell("mismatch", f"SyntaxError: {error.msg}")
    except Exception as error:
        if not (line := misfit(error)):
            raise
        channel.tell(*line)
    else:
        channel.tell("done")


if __name__ == "__main__":
    main()
