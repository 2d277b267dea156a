"""Asks about, and tells, the binding that this instance runs in. Nothing here needs a grant."""

import json
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar, overload

from . import _host, _json, _shapes
from .errors import Invalid

T = TypeVar("T")
LogLevel = Literal["debug", "info", "warn", "error"]


class Interface(Protocol):
    """`paddock:service/binding`."""

    def name(self) -> str: ...
    def key(self) -> str: ...
    def config(self) -> str: ...
    def caller(self) -> str: ...
    def log(self, level: LogLevel, message: str) -> None: ...
    def methods_changed(self) -> None: ...


_binding: Interface = _host.link("binding")


@dataclass(frozen=True)
class Caller:
    """Who is calling. A session's key is unique only within its client."""

    client: str = ""
    session: str = ""


def name() -> str:
    """The binding's name in the config."""
    return _binding.name()


def key() -> str:
    """The binding's stable identity, which survives a renaming."""
    return _binding.key()


@overload
def config() -> dict[str, Any]: ...
@overload
def config(into: type[T]) -> T: ...
def config(into: object = Any) -> object:
    """The binding's `config`, as a dict or as the given type."""
    return _shapes.convert(json.loads(_binding.config()), into, "the config", Invalid)


def caller() -> Caller:
    """Who made the current call. The fields are empty where there is no caller."""
    known = json.loads(_binding.caller())
    return Caller(known.get("client") or "", known.get("session") or "")


def log(level: LogLevel, message: str) -> None:
    """Writes to the host's log, as `logging` and `print` also do."""
    _binding.log(level, _json.printable(str(message)))


def methods_changed() -> None:
    """Asks the host to read the methods and instructions again once this call has ended."""
    _binding.methods_changed()
