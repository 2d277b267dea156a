"""Calls the methods of other bindings that `services` grants, each named `Binding.Method`."""

from collections.abc import Mapping
from typing import Protocol

from . import _host, _json, _time
from ._method import Method
from ._output import Output


class Interface(Protocol):
    """`paddock:service/services`."""

    def methods(self) -> list[Method]: ...
    def call(self, method: str, arguments: str, timeout_ms: int | None) -> Output: ...


_services: Interface = _host.link("services")


def methods() -> list[Method]:
    """The granted methods of the bindings that are working."""
    return _services.methods()


def call(
    method: str, arguments: Mapping[str, object] | None = None, *, timeout: float | None = None
) -> Output:
    """Calls a method, and raises its error if it fails.

    It is `TimedOut` after `timeout` seconds, or a little before this call's own deadline.
    """
    timeout_ms = None if timeout is None else _time.span(timeout)
    return _services.call(method, _json.dumps(arguments or {}, "the arguments"), timeout_ms)
