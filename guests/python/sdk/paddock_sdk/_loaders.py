"""Turns parsed JSON into Python values. Each loader raises `Mismatch` for what does not fit."""

import base64
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from ._json import Mismatch, at, plain

Loader = Callable[[Any], Any]

_QUOTED_CHARACTERS = 60
_CONTAINERS: dict[type, str] = {dict: "an object", list: "an array"}


def _expected(what: str, value: object) -> Mismatch:
    found = (
        _CONTAINERS.get(type(value)) or json.dumps(value, ensure_ascii=False)[:_QUOTED_CHARACTERS]
    )
    return Mismatch(f"must be {what}, not {found}")


def anything(value: object) -> object:
    return value


def exactly(kind: type, what: str) -> Loader:
    def load(value: object) -> object:
        if type(value) is not kind:
            raise _expected(what, value)
        return value

    return load


_array = exactly(list, "an array")
_object = exactly(dict, "an object")


def integer(value: object) -> int:
    # JSON Schema counts 2.0 as an integer.
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise _expected("an integer", value)


def number(value: object) -> float:
    if type(value) is int or type(value) is float:
        return float(value)
    raise _expected("a number", value)


def parsed(parse: Callable[[str], object], what: str) -> Loader:
    def load(value: object) -> object:
        if not isinstance(value, str):
            raise _expected(what, value)
        try:
            return parse(value)
        except (ValueError, ArithmeticError):
            raise _expected(what, value) from None

    return load


def parse_base64(text: str) -> bytes:
    return base64.b64decode(text, validate=True)


def parse_datetime(text: str) -> datetime:
    # Python 3.10 does not read the `Z`.
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def choice(options: Sequence[object]) -> Loader:
    spellings = [plain(option) for option in options]

    def load(value: object) -> object:
        for spelling, option in zip(spellings, options, strict=True):
            if spelling == value and isinstance(spelling, bool) == isinstance(value, bool):
                return option
        raise _expected(f"one of {json.dumps(spellings, ensure_ascii=False)}", value)

    return load


def first_of(alternatives: Sequence[Loader], untouched: Collection[type]) -> Loader:
    def load(value: object) -> object:
        if type(value) in untouched:
            return value
        mismatches = []
        for alternative in alternatives:
            try:
                return alternative(value)
            except Mismatch as mismatch:
                mismatches.append(mismatch)
        # The alternative that got furthest is probably the one that was meant.
        raise max(mismatches, key=lambda mismatch: len(mismatch.steps))

    return load


def collection(build: Callable[[Any], object], item: Loader) -> Loader:
    return lambda value: build(at(index, item, each) for index, each in enumerate(_array(value)))


def row(items: Sequence[Loader]) -> Loader:
    def load(value: Any) -> object:
        if len(_array(value)) != len(items):
            raise Mismatch(f"must have {len(items)} items, not {len(value)}")
        return tuple(at(index, item, value[index]) for index, item in enumerate(items))

    return load


def mapping(key: Loader, item: Loader) -> Loader:
    return lambda value: {
        at(name, key, name): at(name, item, each) for name, each in _object(value).items()
    }


def record(
    build: Callable[..., object],
    members: Mapping[str, tuple[str, Loader]],
    required: Collection[str],
    closed: bool,
) -> Loader:
    """`members` has the Python name and the loader for each JSON key."""

    def load(value: Any) -> object:
        loaded = {}
        for key, each in _object(value).items():
            if key in members:
                name, member = members[key]
                loaded[name] = at(key, member, each)
            elif closed:
                raise Mismatch(f"cannot have `{key}`")
        for key in required:
            if key not in value:
                raise Mismatch(f"must have `{key}`")
        return build(**loaded)

    return load
