"""Names the binding's secrets, and reads those that the operator chose to reveal.

A token for an HTTP API needs nothing from here: the host attaches it to the request.
"""

from typing import Protocol

from . import _host


class Interface(Protocol):
    """`paddock:service/secrets`."""

    def names(self) -> list[str]: ...
    def reveal(self, name: str) -> str: ...


_secrets: Interface = _host.link("secrets")


def names() -> list[str]:
    """The names under the binding's `secrets`, whether or not they may be revealed."""
    return _secrets.names()


def reveal(name: str) -> str:
    """The value of a secret marked `reveal = true`.

    Any other is `Denied`, and one that is not set is `Unavailable`. The host removes the value
    from the service's log lines and errors, but not from its results.
    """
    return _secrets.reveal(name)
