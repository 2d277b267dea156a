"""Lists and adds to the config's store of secrets. Nothing here reads, replaces or removes one.

Each function is `Denied` unless the binding has `secret-store = true`.
"""

from typing import Protocol

from . import _host


class Interface(Protocol):
    """`paddock:service/secret-store`."""

    def names(self) -> list[str]: ...
    def add(self, name: str, value: str) -> None: ...


_store: Interface = _host.link("secret_store")


def names() -> list[str]:
    """The names that are set, sorted."""
    return _store.names()


def add(name: str, value: str) -> None:
    """Stores a value under a name that is not set, and returns once it is on disk.

    It is `Invalid` for a name that is set, a name that is not 1 to 64 ASCII letters, digits, `_`
    and `-`, a value that is empty or over 64 KiB, or a store with 1,000 names.
    """
    _store.add(name, value)
