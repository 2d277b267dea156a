"""The binding's own keys and values, which outlast its instances and its host. It needs no grant.

Values are JSON, or with the `_bytes` functions anything. A write returns once it is on disk.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar, overload

from . import _host, _json, _shapes
from .errors import Failed

T = TypeVar("T")

_FIRST_PAGE = 16
_LARGEST_PAGE = 1000


@dataclass(frozen=True)
class Entry:
    """A whole key, with its prefix, and its value as it is stored."""

    key: str
    value: bytes

    @overload
    def json(self) -> Any: ...
    @overload
    def json(self, into: type[T]) -> T: ...
    def json(self, into: object = Any) -> object:
        """Parses the value, and converts it to the given type."""
        return _parse(self.key, self.value, into)


class State(NamedTuple):
    """A key with the value that it has or is to have. With `None` it is absent."""

    key: str
    value: bytes | None


class Interface(Protocol):
    """`paddock:service/store`."""

    def get(self, key: str) -> bytes | None: ...
    def scan(self, prefix: str, after: str | None, limit: int, reverse: bool) -> list[Entry]: ...
    def commit(self, expected: Sequence[State], changes: Sequence[State]) -> bool: ...


_store: Interface = _host.link("store")


class Batch:
    """Changes that `commit` makes together or not at all. The other functions return the batch."""

    def __init__(self) -> None:
        self._expected: list[State] = []
        self._changes: list[State] = []

    def expect(self, key: str, value: bytes | None) -> "Batch":
        """Lets it be made only if the key has these very bytes, or with `None` is absent."""
        self._expected.append(State(key, None if value is None else _copied(value)))
        return self

    def set(self, key: str, value: object) -> "Batch":
        """Gives a key a value."""
        return self.set_bytes(key, _json.dumps(value, "the value").encode())

    def set_bytes(self, key: str, value: bytes) -> "Batch":
        """The same, with any bytes."""
        self._changes.append(State(key, _copied(value)))
        return self

    def delete(self, key: str) -> "Batch":
        """Removes a key."""
        self._changes.append(State(key, None))
        return self

    def commit(self) -> bool:
        """Makes the changes. It returns false, and makes none, if a key is not as was expected."""
        return _store.commit(self._expected, self._changes)


@overload
def get(key: str) -> Any: ...
@overload
def get(key: str, into: type[T]) -> T | None: ...
def get(key: str, into: object = Any) -> object:
    """The value of a key, converted to the given type, or `None` if it has none."""
    value = get_bytes(key)
    return None if value is None else _parse(key, value, into)


def get_bytes(key: str) -> bytes | None:
    """The same, as it is stored."""
    return _store.get(key)


def set(key: str, value: object) -> None:
    """Gives a key a value."""
    Batch().set(key, value).commit()


def set_bytes(key: str, value: bytes) -> None:
    """The same, with any bytes."""
    Batch().set_bytes(key, value).commit()


def delete(key: str) -> None:
    """Removes a key, if it is there."""
    Batch().delete(key).commit()


@overload
def update(key: str, change: Callable[[Any], T]) -> T: ...
@overload
def update(key: str, change: Callable[[T | None], T], into: type[T]) -> T: ...
def update(key: str, change: Callable[[Any], object], into: object = Any) -> object:
    """Replaces a value, or `None`, with what `change` makes of it, and returns that.

    If another writer comes between, `change` runs again.
    """
    while True:
        old = get_bytes(key)
        new = change(None if old is None else _parse(key, old, into))
        if Batch().expect(key, old).set(key, new).commit():
            return new


def scan(prefix: str = "", *, after: str | None = None, reverse: bool = False) -> Iterator[Entry]:
    """The entries whose keys start with `prefix`, in the order of their bytes.

    They are fetched as they are needed, so it can see writes that are made meanwhile.

    Args:
        after: Starts past this whole key, in its direction.
        reverse: Goes from the last key to the first.
    """
    limit = _FIRST_PAGE
    while page := _store.scan(prefix, after, limit, reverse):
        yield from page
        after, limit = page[-1].key, min(limit * 4, _LARGEST_PAGE)


def _copied(value: object) -> bytes:
    # Unchecked, `None` would be a delete.
    if not isinstance(value, bytes | bytearray | memoryview):
        raise TypeError(f"the value must be of type `bytes`, not `{type(value).__name__}`")
    return bytes(value)


def _parse(key: str, value: bytes, into: object) -> Any:
    try:
        parsed = _json.loads(value.decode())
    except ValueError as error:
        raise Failed(f"the stored `{key}` cannot be read: {error}") from None
    return _shapes.convert(parsed, into, f"the stored `{key}`", Failed)
