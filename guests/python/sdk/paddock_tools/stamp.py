"""Remembers what something was made from, so that it is made again only when that changes."""

import hashlib
from pathlib import Path


class Stamp:
    def __init__(self, path: Path, *inputs: object) -> None:
        self._path = path
        self.digest = hashlib.sha256(repr(inputs).encode()).hexdigest()

    def is_current(self) -> bool:
        return self._path.is_file() and self._path.read_bytes() == self.digest.encode()

    def clear(self) -> None:
        """Call this before the work starts, so that an interrupted run is not taken as done."""
        self._path.unlink(missing_ok=True)

    def write(self) -> None:
        self._path.write_text(self.digest)
