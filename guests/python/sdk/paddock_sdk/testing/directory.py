"""The fake of `directory`."""

from .. import _json, directory
from ..errors import Denied


class FakeDirectory(directory.Interface):
    def __init__(self) -> None:
        self._bindings: str | None = None

    def grant(self, *bindings: directory.Binding) -> None:
        """Does what `directory = true` does, on a host that has these bindings."""
        self._bindings = _json.dumps(bindings, "the bindings")

    def bindings(self) -> str:
        if self._bindings is None:
            raise Denied("the directory is not granted; use `host.directory.grant`")
        return self._bindings
