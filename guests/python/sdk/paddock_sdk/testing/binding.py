"""The fake of `binding`."""

from collections.abc import Mapping
from typing import get_args

from .. import _json, binding


class FakeBinding(binding.Interface):
    """A test may set `client` and `session`, and read `logs` and `method_changes`."""

    def __init__(self, name: str, config: Mapping[str, object]) -> None:
        self.client = "test"
        self.session = "test"
        self.logs: list[tuple[str, str]] = []
        self.method_changes = 0
        self._name = name
        self._config = _json.dumps(config, "the config")

    def name(self) -> str:
        return self._name

    def key(self) -> str:
        return self._name.lower()

    def config(self) -> str:
        return self._config

    def caller(self) -> str:
        return _json.dumps(binding.Caller(self.client, self.session), "the caller")

    def log(self, level: binding.LogLevel, message: str) -> None:
        levels = get_args(binding.LogLevel)
        if level not in levels:
            raise TypeError(f"`level` must be one of {', '.join(levels)}, not {level!r}")
        self.logs.append((level, message))

    def methods_changed(self) -> None:
        self.method_changes += 1
