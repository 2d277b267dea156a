"""The fake of `store`. It outlasts an instance, so `host.stop()` is a restart."""

from collections.abc import Mapping, Sequence

from .. import store
from ..errors import Failed, Invalid

_LONGEST_KEY = 1024
_LARGEST_PAGE = 1000


class FakeStore(store.Interface):
    """A test may read and set `entries`, and set a `quota` in bytes of keys and values."""

    def __init__(self) -> None:
        self.entries: dict[str, bytes] = {}
        self.quota: int | None = None

    def get(self, key: str) -> bytes | None:
        _check(key)
        return self.entries.get(key)

    def scan(self, prefix: str, after: str | None, limit: int, reverse: bool) -> list[store.Entry]:
        # Code points are in the same order as their UTF-8 bytes.
        keys = sorted((key for key in self.entries if key.startswith(prefix)), reverse=reverse)
        if after is not None:
            keys = [key for key in keys if (key < after if reverse else key > after)]
        return [store.Entry(key, self.entries[key]) for key in keys[: min(limit, _LARGEST_PAGE)]]

    def commit(self, expected: Sequence[store.State], changes: Sequence[store.State]) -> bool:
        for key, _ in [*expected, *changes]:
            _check(key)
        if any(self.entries.get(key) != value for key, value in expected):
            return False
        merged = {**self.entries, **dict(changes)}
        entries = {key: value for key, value in merged.items() if value is not None}
        if self.quota is not None and _size(entries) > max(self.quota, _size(self.entries)):
            raise Failed("the store is full")
        self.entries = entries
        return True


def _size(entries: Mapping[str, bytes]) -> int:
    return sum(len(key.encode()) + len(value) for key, value in entries.items())


def _check(key: str) -> None:
    if not 1 <= len(key.encode()) <= _LONGEST_KEY:
        raise Invalid("a key is 1 byte to 1 KiB")
