"""Writes Python values as JSON, saying where one has no JSON form, and reads others' JSON."""

import base64
import dataclasses
import itertools
import json
import keyword
import math
import re
from collections.abc import Callable, Mapping, Sequence, Set
from datetime import date, time
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

# The host's own bound. It also ends a cycle, long before the stack does.
_DEEPEST = 128
_QUOTED_STEPS = 8
_ALL_BUT_BRACKETS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[^"\[\]{}]+', re.DOTALL)
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Mismatch(ValueError):
    """A value that does not fit, with the way to it from the outermost one."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.steps: list[str | int] = []

    def describe(self, whole: str) -> str:
        """Words such as "`rows[2].size` in the result is nan"."""
        steps = self.steps[:_QUOTED_STEPS]
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
        return f"`{path.removeprefix('.')}` in {whole} {self}" if path else f"{whole} {self}"


def at(step: str | int, convert: Callable[..., Any], *arguments: object) -> Any:
    """Converts one member of a collection, and adds its place to a mismatch."""
    try:
        return convert(*arguments)
    except Mismatch as mismatch:
        mismatch.steps.insert(0, step)
        raise


def key_for(name: str) -> str:
    """The JSON name of a parameter or field: `from_` is `from`."""
    return name[:-1] if name.endswith("_") and keyword.iskeyword(name[:-1]) else name


def dumps(value: object, whole: str) -> str:
    """Raises a `ValueError` that calls the value `whole`, if it has no JSON form."""
    try:
        return _encode(plain(value))
    except Mismatch as mismatch:
        raise ValueError(mismatch.describe(whole)) from None


def loads(text: str) -> Any:
    """Parses JSON that the host has not checked. Deep nesting would overflow the real stack."""
    if text.count("[") + text.count("{") > _DEEPEST:
        changes = map(_DEPTH_CHANGE.__getitem__, _ALL_BUT_BRACKETS.sub("", text))
        if max(itertools.accumulate(changes), default=0) > _DEEPEST:
            raise ValueError(f"it is nested more than {_DEEPEST} deep")
    return json.loads(text.removeprefix("\ufeff"))


def unicode(text: str) -> str:
    """Refuses half of a surrogate pair, which Python holds and UTF-8 cannot."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            half = ord(text[error.start])
            raise Mismatch(f"has a lone surrogate, U+{half:X}, at index {error.start}") from None
    return text


def printable(text: str) -> str:
    """Spells out lone surrogates, for messages that must get through."""
    return text.encode(errors="backslashreplace").decode()


def plain(value: object, depth: int = 0) -> Any:
    """The same value, made only of JSON's own types."""
    if isinstance(value, Enum):
        return plain(value.value, depth)
    if isinstance(value, str):
        return unicode(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        if not math.isfinite(value):
            raise Mismatch(f"is {value}, which JSON cannot hold")
        return value
    if isinstance(value, (bytes, bytearray, memoryview)):
        return base64.b64encode(value).decode()
    if depth >= _DEEPEST:
        raise Mismatch(f"is nested more than {_DEEPEST} deep, or contains itself")
    if isinstance(value, Mapping):
        return {_key(key): at(str(key), plain, item, depth + 1) for key, item in value.items()}
    if isinstance(value, (Sequence, Set)):
        return [at(index, plain, item, depth + 1) for index, item in enumerate(value)]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        names = [field.name for field in dataclasses.fields(value)]
        return plain({key_for(name): getattr(value, name) for name in names}, depth)
    if isinstance(value, (date, time)):
        return value.isoformat()
    if isinstance(value, (Decimal, PurePath, UUID)):
        return unicode(str(value))
    raise Mismatch(f"is of type `{type(value).__name__}`, which has no JSON form")


def _key(key: object) -> str:
    converted = plain(key)
    if isinstance(converted, bool) or not isinstance(converted, (str, int)):
        raise Mismatch(f"has the key {key!r}, which is neither text nor an integer")
    return str(converted)
