"""Chooses, from a function's return hint, how its value is sent."""

import types
from collections import abc
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, NoReturn, Union, get_args, get_origin

from ._output import Content, Output
from ._shapes import Shaper


class Returns(NamedTuple):
    schema: dict[str, Any] | None
    encode: Callable[[Any], Output]


def of(hint: object) -> Returns:
    bare = get_args(hint)[0] if get_origin(hint) is Annotated else hint
    # By name, because `Never` is new in Python 3.11.
    if bare in (type(None), NoReturn) or getattr(bare, "_name", None) == "Never":
        return Returns(None, _only(type(None), "None"))
    if bare is str:
        return Returns(None, _only(str, "str"))
    if bare is Any or bare is object:
        return Returns(None, by_value)
    if _mentions_content(bare):
        return Returns(None, _parts)
    schema = Shaper(closed=False, for_output=True).whole(hint).schema
    return Returns(schema, lambda value: Output(structured=value))


def by_value(value: object) -> Output:
    """For a result that has no schema."""
    if isinstance(value, Output):
        return value
    if value is None:
        return Output()
    if isinstance(value, str | Content):
        return Output(value)
    if isinstance(value, list | tuple) and any(isinstance(part, Content) for part in value):
        return Output(*value)
    return Output(structured=value)


def _only(kind: type, name: str) -> Callable[[object], Output]:
    def encode(value: object) -> Output:
        if not isinstance(value, kind):
            raise TypeError(f"the function is `-> {name}`, but returned `{type(value).__name__}`")
        return by_value(value)

    return encode


def _parts(value: object) -> Output:
    """Unlike `by_value`, this takes a list of strings, or an empty one, as content."""
    return Output(*value) if isinstance(value, list | tuple) else by_value(value)


def _mentions_content(hint: object) -> bool:
    if get_origin(hint) in (Union, types.UnionType, list, tuple, abc.Sequence):
        return any(_mentions_content(part) for part in get_args(hint))
    return hint is Output or hint in get_args(Content)
