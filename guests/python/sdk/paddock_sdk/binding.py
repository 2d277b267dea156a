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
    def time_left(self) -> int: ...
    def log(self, level: LogLevel, message: str) -> None: ...
    def progress(self, done: float, total: float | None, message: str | None) -> None: ...
    def emit(self, name: str, data: str) -> None: ...
    def resource_updated(self, uri: str) -> None: ...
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


def time_left() -> float:
    """How many seconds this call may still take. It is 0 once the caller has given up."""
    return _binding.time_left() / 1000


def log(level: LogLevel, message: str) -> None:
    """Writes to the host's log, as `logging` and `print` also do."""
    _binding.log(level, _json.printable(str(message)))


def progress(done: float, total: float | None = None, message: str | None = None) -> None:
    """Tells the caller how far this call has got, if it asked. `done` must rise each time."""
    _binding.progress(done, total, message and _json.printable(str(message)))


def emit(name: str, data: object = None) -> None:
    """Sends an event to the clients that may use the whole binding and are listening now.

    It raises `Invalid` for a name that is not 1 to 64 ASCII letters, digits, `_` and `-`, or data
    over 64 KiB, and `Unavailable` past the binding's `log-rate`.
    """
    _binding.emit(name, _json.dumps(data, "the event"))


def resource_updated(uri: str) -> None:
    """Tells the clients that subscribed to one of the service's resources that it has changed."""
    _binding.resource_updated(uri)


def methods_changed() -> None:
    """Asks the host to read the methods, instructions, resources and prompts after this call."""
    _binding.methods_changed()
