"""Prints each step of the student's program among its output, as `lang/recorder.rs` describes.

It imports next to nothing, since a student's file may bear the name of any other module.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

MAX_STEPS = 5000
MAX_BYTES = 2 << 20
MAX_ITEMS = 20
MAX_VARIABLES = 24
MAX_VALUE = 160
MAX_DEPTH = 3
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}
NOT_DATA = (type, type(os), type(len), type(lambda: None))


def shown(value: Any, depth: int = MAX_DEPTH) -> str:
    """Calls none of the student's code, whose `__repr__` could print or change something."""
    kind = type(value)
    if kind is int and value.bit_length() > 3 * MAX_VALUE:
        return "…"
    if kind in (str, bytes):
        return repr(value[:MAX_VALUE])
    if value is None or kind in (bool, int, float, complex, range):
        return repr(value)
    if depth == 0:
        return "…"
    base = next((one for one in BRACKETS if issubclass(kind, one)), None)
    if base is None:
        if kind.__module__ in ("datetime", "fractions", "decimal"):
            return repr(value)
        fields = attributes(value)
        items = (f"{name}={shown(field, depth - 1)}" for name, field in fields.items())
        return f"{kind.__name__}({listed(items) or '…'})"
    if base is dict:
        items = (f"{shown(key, depth - 1)}: {shown(item, depth - 1)}" for key, item in dict.items(value))
    else:
        items = (shown(item, depth - 1) for item in base.__iter__(value))  # type: ignore[attr-defined]
    inner = listed(items)
    if base in (set, frozenset) and not inner:
        return "set()"
    return inner.join(BRACKETS[base])


def attributes(value: object) -> dict[str, Any]:
    if type(value).__module__ in ("builtins", "_io"):
        return {}
    try:
        return dict(object.__getattribute__(value, "__dict__"))
    except AttributeError:
        return {}


def listed(items: Any) -> str:
    kept: list[str] = []
    for item in items:
        if len(kept) == MAX_ITEMS or sum(map(len, kept)) > MAX_VALUE:
            return ", ".join([*kept, "…"])
        kept.append(item)
    return ", ".join(kept)


class Recorder:
    def __init__(self, names: list[str]) -> None:
        self.files = {os.path.abspath(name): index for index, name in enumerate(names)}
        self.indexes: dict[str, int | None] = {}
        self.steps = 0
        self.size = 0
        self.raised: object = None

    def file_of(self, frame: FrameType) -> int | None:
        code = frame.f_code
        # A comprehension or a lambda is part of the line that holds it.
        if code.co_name.startswith("<") and code.co_name != "<module>":
            return None
        if code.co_filename not in self.indexes:
            self.indexes[code.co_filename] = self.files.get(os.path.abspath(code.co_filename))
        return self.indexes[code.co_filename]

    def on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if self.file_of(frame) is None:
            return None
        if event == "line" and frame.f_lineno:
            self.tell("s", frame)
        elif event == "exception" and argument[1] is not self.raised:
            self.raised = argument[1]
            self.tell("x", frame)
        elif event == "return" and (frame.f_code.co_name != "<module>" or frame.f_globals["__name__"] != "__main__"):
            # What is printed next is the caller's doing.
            caller = frame.f_back
            while caller and self.file_of(caller) is None:
                caller = caller.f_back
            if caller and caller.f_code.co_names[:1] != ("exec",):
                self.tell("s", caller)
        return self.on_event

    def tell(self, tag: str, frame: FrameType) -> None:
        code = frame.f_code
        values = {name: frame.f_globals[name] for name in code.co_names if name in frame.f_globals}
        values.update(frame.f_locals)
        fields = [tag, str(self.file_of(frame)), str(frame.f_lineno), code.co_name.replace("<module>", "")]
        data = [
            (name, shown(value)[:MAX_VALUE])
            for name, value in values.items()
            if not name.startswith("__") and not issubclass(type(value), NOT_DATA) and type(value).__module__ != "typing"
        ]
        data += [(name, "?") for name in code.co_varnames if name not in values]
        for pair in data[:MAX_VARIABLES]:
            fields += pair
        step = "\x03".join(fields).encode(errors="replace")
        self.steps += 1
        self.size += len(step)
        is_cut = self.steps > MAX_STEPS or self.size > MAX_BYTES
        if sys.__stdout__ and not sys.__stdout__.closed:
            sys.__stdout__.flush()
        os.write(1, b"\x01" + (b"cut" if is_cut else step) + b"\x02")
        if is_cut:
            os._exit(0)


def show_without_our_call(kind: type[BaseException], error: BaseException, trace: Any) -> None:
    own = trace and trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(own), own)


def start(main: str, names: list[str]) -> CodeType:
    """The code of the student's main file, which is recorded from here on."""
    with open(os.path.join(os.path.dirname(main), "bareme_recorded.txt"), "rb") as file:
        source = file.read()
    code = compile(source, main, "exec", dont_inherit=True)
    # A traceback quotes its lines from the file, which holds only our call.
    if os.access(main, os.W_OK):
        with open(main, "wb") as own:
            own.write(source)
    sys.excepthook = show_without_our_call
    sys.settrace(Recorder(names).on_event)
    return code
