"""Asks the person behind the running call to fill in a form. Never ask for a password or token."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar, overload

from . import _host, _json, _members, _shapes
from .errors import Invalid

T = TypeVar("T")


@dataclass(frozen=True)
class Question:
    """A question as the host gets it. Its schema is JSON text."""

    name: str
    message: str
    schema: str


@dataclass(frozen=True)
class Answer(Generic[T]):
    """What the person did.

    Attributes:
        action: It is also `declined` when the caller cannot ask anyone.
        value: The form, if it was `accepted`.
    """

    action: Literal["accepted", "declined", "dismissed"]
    value: T | None = None

    def __bool__(self) -> bool:
        """Or `if user.ask(...)` would hold for a question that was declined."""
        return self.action == "accepted"


class Interface(Protocol):
    """`paddock:service/user`."""

    def ask(self, question: Question) -> Answer[str]: ...


_user: Interface = _host.link("user")


@overload
def ask(name: str, message: str, form: type[T]) -> Answer[T]: ...
@overload
def ask(name: str, message: str, form: Mapping[str, object]) -> Answer[dict[str, Any]]: ...
def ask(name: str, message: str, form: type | Mapping[str, object]) -> Answer[Any]:
    """Blocks until it is answered, which does not count towards the call's deadline.

    It raises `TimedOut` after the binding's `limits.question`.

    Args:
        name: Tells it from the call's other questions.
        form: A dataclass or TypedDict of strings, numbers, booleans, enums and lists of enums,
            or a schema as MCP's elicitation defines it.
    """
    into: object = Any
    if isinstance(form, Mapping):
        schema = form
    elif _members.is_record(form):
        into, schema = form, _shapes.lenient(form).schema
    else:
        raise TypeError("`form` must be a dataclass, a TypedDict or a schema")
    answer = _user.ask(Question(name, message, _json.dumps(schema, "the form")))
    if answer.value is None:
        return answer
    filled = _shapes.convert(json.loads(answer.value), into, f"the answer to `{name}`", Invalid)
    return Answer("accepted", filled)
