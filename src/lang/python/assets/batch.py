"""Runs many versions of a program on a few cases, in one process.

It isolates nothing, so it only chooses the versions that are then judged. `Repairer::batch_runner`
gives the protocol.
"""

from __future__ import annotations

import io
import json
import random
import sys
from types import CodeType, FrameType
from typing import Any

# Lines run in one case. Work is counted, and not time, so that results repeat.
MAX_STEPS = 20_000
MAX_OUTPUT = 20_000
# Cases that one version may spend all its steps on, before its others count as dead too.
MAX_STUCK = 2


class Stuck(BaseException):
    """The case ran too many lines."""


class Keyboard(io.StringIO):
    """Standard input, which notes how much was printed before each read."""

    def __init__(self, text: str, screen: io.StringIO) -> None:
        super().__init__(text)
        self.screen = screen
        self.turn_ends: list[int] = []

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        self.turn_ends.append(self.screen.tell())
        return super().readline(size)


def shown(value: object) -> str:
    """One text for values that are equal."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.8g}"
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{shown(key)}: {shown(item)}" for key, item in value.items())) + "}"
    if isinstance(value, (set, frozenset)):
        return "set(" + ", ".join(sorted(map(shown, value))) + ")"
    if isinstance(value, (list, tuple)):
        return type(value).__name__ + "(" + ", ".join(map(shown, value)) + ")"
    if type(value).__repr__ is object.__repr__ and hasattr(value, "__dict__"):
        return type(value).__name__ + shown(vars(value))
    return repr(value)


def run(code: CodeType, case: dict[str, str]) -> list[str]:
    steps = 0

    def count(_frame: FrameType, _event: str, _value: object) -> Any:
        nonlocal steps
        steps += 1
        if steps > MAX_STEPS:
            raise Stuck
        return count

    screen = io.StringIO()
    keyboard = Keyboard(case["input"], screen)
    sys.stdin, sys.stdout = keyboard, screen
    names: dict[str, Any] = {"__name__": "program" if case["call"] else "__main__"}
    random.seed(0)
    sys.settrace(count)
    try:
        try:
            exec(code, names)  # noqa: S102
        except SystemExit:
            pass
        if case["call"]:
            exec(case["setup"], names)  # noqa: S102
            value = eval(case["call"], names)
    finally:
        sys.settrace(None)
    if case["call"]:
        # What a function prints counts if it returns nothing.
        words = screen.getvalue()[:MAX_OUTPUT].split() if value is None else []
        return [shown(value)[:MAX_OUTPUT], *words]
    text = screen.getvalue()[:MAX_OUTPUT]
    ends = keyboard.turn_ends
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)])]


def results(source: str, cases: list[dict[str, str]]) -> list[list[str] | None]:
    try:
        code = compile(source.lstrip("\ufeff"), "program", "exec")
    except (SyntaxError, ValueError):
        return [None] * len(cases)
    found: list[list[str] | None] = []
    stuck = 0
    for case in cases:
        try:
            found.append(run(code, case) if stuck < MAX_STUCK else None)
        except Stuck:
            stuck += 1
            found.append(None)
        except (Exception, SystemExit):  # noqa: BLE001
            found.append(None)
    return found


def main() -> None:
    job, out = json.load(sys.stdin), sys.stdout
    sys.stderr = io.StringIO()
    sys.setrecursionlimit(300)
    for source in job["sources"]:
        out.write(json.dumps(results(source, job["cases"])) + "\n")
        out.flush()


main()
