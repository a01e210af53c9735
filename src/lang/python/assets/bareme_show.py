"""Writes a value whole, from what it holds and not from what its class says of it. No depth overflows a stack."""

from __future__ import annotations

import itertools
import os
import sys
import types
from collections import deque
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import Any

MAX_VALUE = 4 << 20
PLAIN = frozenset({bool, int, float, str, type(None)})
FUNCTIONS = (types.FunctionType, types.BuiltinFunctionType, types.MethodType, types.ModuleType)
# In `type.__flags__`, for a class that was made at run time and may be changed: one written in Python.
HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8


class TooLarge(Exception):
    """The value takes more than `MAX_VALUE` characters. Its argument is their start."""


class Group:
    """Items between an opening and a closing. Each comes after its own lead, such as `x=`."""

    def __init__(self, opening: str, items: Iterable[tuple[str, object]], closing: str) -> None:
        self.opening, self.items, self.closing = opening, iter(items), closing


def listed(opening: str, items: Iterable[object], closing: str) -> Group:
    return Group(opening, zip(itertools.chain([""], itertools.repeat(", ")), items), closing)


def called(name: str, *items: object) -> Group:
    return listed(f"{name}(", items, ")")


def is_a(value: object, module: str, *names: str) -> bool:
    """Imports nothing: a value's own module is loaded already."""
    kinds = (getattr(sys.modules.get(module), name, None) for name in names)
    return any(isinstance(kind, type) and isinstance(value, kind) for kind in kinds)


def entries(mapping: Mapping[object, object]) -> Iterator[tuple[str, object]]:
    for nth, (key, item) in enumerate(mapping.items()):
        yield ", " if nth else "", key
        yield ": ", item


def attributes(value: object) -> dict[str, object]:
    found = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        for name, member in vars(kind).items():
            if isinstance(member, types.MemberDescriptorType) and hasattr(value, name):
                found[name] = member.__get__(value)
    found.pop("__orig_class__", None)
    return found


def is_written_in_python(kind: type) -> bool:
    def is_open(base: type) -> bool:
        return base.__flags__ & (HEAP_TYPE | IMMUTABLE_TYPE) == HEAP_TYPE and not isinstance(
            vars(base).get("__new__"), types.BuiltinFunctionType
        )

    return all(base is object or base.__module__ == "typing" or is_open(base) for base in kind.__mro__)


class Writer:
    def __init__(self) -> None:
        self.has_single = False

    def of_library(self, value: Any, name: str) -> str | Group | None:
        if is_a(value, "numpy", "ndarray", "generic"):
            self.has_single |= value.dtype.name in ("float16", "float32", "complex64")
            plain = value.tolist()
            return Group("", [("", float(plain) if is_a(plain, "numpy", "generic") else plain)], "")
        if is_a(value, "pandas", "DataFrame"):
            return called(name, value.to_dict("split"))
        if is_a(value, "pandas", "Series", "Index"):
            return called(name, list(getattr(value, "index", [])), value.tolist())
        if is_a(value, "datetime", "date", "time"):
            return called(name, value.isoformat())
        if is_a(value, "datetime", "timedelta"):
            return called(name, value.days, value.seconds, value.microseconds)
        if is_a(value, "decimal", "Decimal"):
            digits = format(value, "f")
            return called(name, digits.rstrip("0").rstrip(".") if "." in digits else digits)
        if is_a(value, "fractions", "Fraction"):
            return called(name, value.numerator, value.denominator)
        if is_a(value, "array", "array") or isinstance(value, memoryview):
            return called(name, value.tolist())
        if isinstance(value, os.PathLike):
            return called("Path", os.fspath(value))
        return None

    def of_object(self, value: Any, name: str) -> str | Group:
        if is_written_in_python(type(value)):
            held = attributes(value)
            if not all(isinstance(key, str) and key.isidentifier() for key in held):
                return called(name, held)
            fields = ((f"{', ' if nth else ''}{key}=", item) for nth, (key, item) in enumerate(held.items()))
            return Group(f"{name}(", fields, ")") if held else f"{name}(<empty>)"
        # What `pickle` would keep of it, which for most types of the library is all that they hold.
        try:
            _, *state = value.__reduce_ex__(2)
        except Exception:  # noqa: BLE001
            return f"<object {name}>"
        return called(name, *state) if type(value) is not object else "<object>"

    def of(self, value: Any) -> str | Group:
        kind = type(value)
        name = kind.__name__
        if kind in PLAIN:
            return repr(value)
        if is_a(value, "enum", "Enum"):
            return called(name, value.name or value.value)
        if known := None if kind in (list, tuple, dict, set) else self.of_library(value, name):
            return known
        for plain in (int, float, str):
            if isinstance(value, plain):
                return plain.__repr__(value)
        if isinstance(value, complex):
            return called("complex", value.real, value.imag)
        if isinstance(value, (bytes, bytearray)):
            return called("bytes", value.decode("latin-1"))
        if kind is list and PLAIN.issuperset(map(type, value)):
            return repr(value[: MAX_VALUE // 2])
        if isinstance(value, list):
            return listed("[", value, "]")
        if isinstance(value, tuple):
            return listed("(", value, ",)" if len(value) == 1 else ")")
        if isinstance(value, Mapping):
            return Group("{", entries(value), "}")
        if isinstance(value, (set, frozenset)):
            return listed("{", value, "}") if value else "set()"
        if isinstance(value, (ItemsView, KeysView, ValuesView, deque, range)):
            return listed(f"{name}([", value, "])")
        if isinstance(value, Iterator):
            return listed("iter([", value, "])")
        if isinstance(value, BaseException):
            return called(name, *value.args)
        if isinstance(value, type):
            return called("type", value.__name__)
        if isinstance(value, FUNCTIONS):
            return called(name, value.__name__, object())
        return self.of_object(value, name)

    def write(self, value: object) -> str:
        pieces: list[str] = []
        length = 0
        # The groups that are open, each with the value that it shows, and the depth of each such value.
        stack: list[tuple[Group, object]] = [(Group("", [("", value)], ""), pieces)]
        depths = {id(pieces): 0}
        while stack:
            for lead, item in stack[-1][0].items:
                if type(item) in PLAIN:
                    shown: str | Group = repr(item)
                elif id(item) in depths:
                    shown = f"<cycle {len(stack) - depths[id(item)]}>"
                else:
                    shown = self.of(item)
                pieces.append(lead + (shown if isinstance(shown, str) else shown.opening))
                length += len(pieces[-1])
                if length > MAX_VALUE:
                    raise TooLarge("".join(pieces)[:MAX_VALUE])
                if isinstance(shown, Group):
                    depths[id(item)] = len(stack)
                    stack.append((shown, item))
                    break
            else:
                group, item = stack.pop()
                del depths[id(item)]
                pieces.append(group.closing)
        return "".join(pieces)
