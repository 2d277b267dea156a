"""Connects each wrapper to the host's interface of the same name: the real one, or a fake."""

from typing import Any

current: object | None = None
"""Has one attribute for each interface. There is none while top-level code runs."""


class _Link:
    def __init__(self, interface: str) -> None:
        self._interface = interface

    def __getattr__(self, function: str) -> Any:
        if current is None:
            raise RuntimeError(
                f"`{self._interface}` needs a host, and there is none. Top-level code runs at "
                "build time, so move this into `initialize` or a method. In a test, use `FakeHost`."
            )
        return getattr(getattr(current, self._interface), function)


def link(interface: str) -> Any:
    """The functions of a WIT interface. They raise `Error`, and take an enum's case as text."""
    return _Link(interface)
