"""Derives a JSON Schema, and a loader that matches it, from a type hint."""

import contextlib
import functools
import types
from collections import abc
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin
from uuid import UUID

from . import _docstrings, _loaders, _members
from ._json import Mismatch, key_for, plain
from .errors import DefinitionError, Error


class Schema:
    """JSON Schema keywords for a hint: `Annotated[int, Schema(minimum=1)]`."""

    def __init__(self, **keywords: object) -> None:
        self.keywords = keywords


class Shape(NamedTuple):
    schema: dict[str, Any]
    load: _loaders.Loader


def _text(parse: Callable[[str], object], what: str, **keywords: str) -> Shape:
    return Shape({"type": "string", **keywords}, _loaders.parsed(parse, what))


_SIMPLE: dict[object, Shape] = {
    Any: Shape({}, _loaders.anything),
    object: Shape({}, _loaders.anything),
    type(None): Shape({"type": "null"}, _loaders.exactly(type(None), "null")),
    bool: Shape({"type": "boolean"}, _loaders.exactly(bool, "true or false")),
    int: Shape({"type": "integer"}, _loaders.integer),
    float: Shape({"type": "number"}, _loaders.number),
    str: Shape({"type": "string"}, _loaders.exactly(str, "a string")),
    bytes: _text(_loaders.parse_base64, "base64", contentEncoding="base64"),
    datetime: _text(_loaders.parse_datetime, "an ISO 8601 date and time", format="date-time"),
    date: _text(date.fromisoformat, "an ISO 8601 date", format="date"),
    time: _text(time.fromisoformat, "an ISO 8601 time"),
    Decimal: _text(Decimal, "a decimal number in a string"),
    Path: _text(Path, "a path"),
    UUID: _text(UUID, "a UUID", format="uuid"),
}
_INTEGER_KEY = _text(int, "an integer", pattern="^-?[0-9]+$")
_COLLECTIONS: dict[object, type] = {
    list: list,
    abc.Sequence: list,
    tuple: tuple,
    set: set,
    frozenset: frozenset,
}
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


@contextlib.contextmanager
def within(place: str) -> Iterator[None]:
    """Says where a mistake in a definition is."""
    try:
        yield
    except DefinitionError as error:
        raise DefinitionError(f"{place}: {error}") from None


class Shaper:
    """Shapes the types of one schema. Objects are `closed` when unknown keys are a mistake."""

    def __init__(self, *, closed: bool, for_output: bool = False) -> None:
        self._closed = closed
        self._for_output = for_output
        self._named: dict[Any, Shape | None] = {}
        self._recursive: dict[object, str] = {}
        self._definitions: dict[str, Any] = {}

    def whole(self, hint: object) -> Shape:
        return self._with_definitions(self._shape(hint))

    def arguments(self, parameters: Sequence[_members.Member]) -> Shape:
        return self._with_definitions(self._record(dict, parameters))

    def _with_definitions(self, shape: Shape) -> Shape:
        return _extended(shape, {"$defs": self._definitions} if self._definitions else {})

    def _shape(self, hint: Any) -> Shape:
        hint = type(None) if hint is None else hint
        if isinstance(hint, str):  # Python 3.10 leaves the name in `list["Tree"]` as text.
            hint = next((named for named in self._named if named.__name__ == hint), hint)
        origin, parts = get_origin(hint) or hint, get_args(hint)
        if not isinstance(origin, abc.Hashable):
            raise DefinitionError(f"`{hint}` is not a type")
        if origin in _SIMPLE:
            return _SIMPLE[origin]
        if origin is Annotated:
            return functools.reduce(_annotated, parts[1:], self._shape(parts[0]))
        if origin is Union or origin is types.UnionType:
            return self._union(parts)
        if origin is Literal:
            return _choice(parts)
        if origin is tuple and parts and parts[-1] is not ...:
            return self._row(parts)
        if origin in _COLLECTIONS:
            return self._collection(_COLLECTIONS[origin], parts[0] if parts else Any)
        if origin is dict or origin is abc.Mapping:
            return self._mapping(*(parts if len(parts) == 2 else (str, Any)))
        if _members.qualifier_of(hint):
            return self._shape(parts[0])
        if isinstance(hint, type) and issubclass(hint, Enum):
            return _described(_choice(list(hint)), hint)
        if hasattr(hint, "__supertype__"):  # A `NewType`.
            return self._shape(hint.__supertype__)
        if not parts and (_members.is_record(hint) or hasattr(hint, "__value__")):
            return self._named_type(hint)
        name = hint.__name__ if isinstance(hint, type) else hint
        raise DefinitionError(
            f"`{name}` has no JSON form; use str, int, float, bool, a list, dict or tuple, "
            "a Literal, an Enum, or a dataclass or TypedDict that is not generic"
        )

    def _union(self, hints: Sequence[object]) -> Shape:
        shapes = [self._shape(hint) for hint in hints]
        # Or `float | int` would round a large integer.
        untouched = [kind for kind in (int, float, type(None)) if kind in hints]
        load = _loaders.first_of([shape.load for shape in shapes], untouched)
        return Shape({"anyOf": [shape.schema for shape in shapes]}, load)

    def _row(self, hints: Sequence[object]) -> Shape:
        shapes = [self._shape(hint) for hint in hints]
        schema = {"type": "array", "prefixItems": [shape.schema for shape in shapes]}
        length = {"minItems": len(shapes), "maxItems": len(shapes)}
        return Shape({**schema, **length}, _loaders.row([shape.load for shape in shapes]))

    def _collection(self, kind: type, item_hint: object) -> Shape:
        item = self._shape(item_hint)
        return Shape({"type": "array", "items": item.schema}, _loaders.collection(kind, item.load))

    def _mapping(self, key_hint: object, item_hint: object) -> Shape:
        key = _INTEGER_KEY if key_hint is int else self._shape(key_hint)
        if key.schema.get("type") != "string" and key_hint is not Any:
            raise DefinitionError("the keys of a dict must be text or `int`")
        item = self._shape(item_hint)
        schema: dict[str, Any] = {"type": "object"}
        if item.schema:
            schema["additionalProperties"] = item.schema
        if len(key.schema) > 1:
            schema["propertyNames"] = key.schema
        return Shape(schema, _loaders.mapping(key.load, item.load))

    def _named_type(self, hint: Any) -> Shape:
        """A record or a `type` alias. It is written in place, unless it contains itself."""
        if hint in self._named:
            return self._named[hint] or self._reference(hint)
        self._named[hint] = None
        with within(f"`{hint.__name__}`"):
            if _members.is_record(hint):
                members = _members.of_record(hint, settable_only=not self._for_output)
                shape = _described(self._record(hint, members), hint)
            else:
                shape = self._shape(hint.__value__)
        self._named[hint] = shape
        if hint in self._recursive:
            self._definitions[self._recursive[hint]] = shape.schema
        return shape

    def _reference(self, hint: Any) -> Shape:
        name = self._recursive.setdefault(hint, f"Recursive{len(self._recursive) + 1}")

        def load(value: object) -> object:
            shape = self._named[hint]
            assert shape, "nothing is loaded before every shape is finished"
            return shape.load(value)

        return Shape({"$ref": f"#/$defs/{name}"}, load)

    def _record(self, build: Callable[..., object], members: Sequence[_members.Member]) -> Shape:
        properties, loaders, required = {}, {}, []
        for member in members:
            key = member.name if _members.is_typed_dict(build) else key_for(member.name)
            with within(f"`{member.name}`"):
                shape = self._shape(member.hint)
            properties[key] = {**shape.schema, **_keywords_of(member)}
            loaders[key] = (member.name, shape.load)
            if member.required:
                required.append(key)
        schema: dict[str, Any] = {"type": "object", "properties": properties}
        if required:
            schema["required"] = required
        if self._closed:
            schema["additionalProperties"] = False
        return Shape(schema, _loaders.record(build, loaders, required, self._closed))


def _keywords_of(member: _members.Member) -> dict[str, Any]:
    keywords = {"description": member.description} if member.description else {}
    if member.default is not None:
        # A default with no JSON form, such as a sentinel, still applies. It is only not shown.
        with contextlib.suppress(Mismatch):
            keywords["default"] = plain(member.default)
    return keywords


def _choice(options: Sequence[object]) -> Shape:
    try:
        schema = {"enum": plain(options)}
    except Mismatch as mismatch:
        raise DefinitionError(f"one of its values {mismatch}") from None
    kinds = {_JSON_TYPES.get(type(value)) for value in schema["enum"]}
    if len(kinds) == 1 and None not in kinds:
        schema = {"type": kinds.pop(), **schema}
    return Shape(schema, _loaders.choice(options))


def _annotated(shape: Shape, note: object) -> Shape:
    if isinstance(note, str):
        return _extended(shape, {"description": note})
    return _extended(shape, note.keywords) if isinstance(note, Schema) else shape


def _described(shape: Shape, owner: type) -> Shape:
    description = _docstrings.of(owner).description
    return _annotated(shape, description) if description else shape


def _extended(shape: Shape, keywords: dict[str, Any]) -> Shape:
    return Shape({**shape.schema, **keywords}, shape.load)


@functools.lru_cache(maxsize=256)
def lenient(hint: object) -> Shape:
    return Shaper(closed=False).whole(hint)


def convert(value: object, into: Any, whole: str, error: type[Error]) -> Any:
    """Loads someone else's JSON, so keys that `into` does not have are ignored."""
    try:
        return lenient(into).load(value)
    except Mismatch as mismatch:
        raise error(mismatch.describe(whole)) from None
