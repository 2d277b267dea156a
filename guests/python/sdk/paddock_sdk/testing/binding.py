"""The fake of `binding`."""

import json
import re
from collections.abc import Mapping
from typing import Any, get_args

from .. import _json, binding
from ..errors import Invalid

_EVENT_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_LARGEST_EVENT = 64 * 1024


class FakeBinding(binding.Interface):
    """A test may set `client`, `session` and `seconds_left`, and read what the host was told."""

    def __init__(self, name: str, config: Mapping[str, object]) -> None:
        self.client = "test"
        self.session = "test"
        self.seconds_left = 60.0
        self.logs: list[tuple[str, str]] = []
        self.reports: list[tuple[float, float | None, str | None]] = []
        self.events: list[tuple[str, Any]] = []
        self.updated_resources: list[str] = []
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

    def time_left(self) -> int:
        return round(self.seconds_left * 1000)

    def log(self, level: binding.LogLevel, message: str) -> None:
        levels = get_args(binding.LogLevel)
        if level not in levels:
            raise TypeError(f"`level` must be one of {', '.join(levels)}, not {level!r}")
        self.logs.append((level, message))

    def progress(self, done: float, total: float | None, message: str | None) -> None:
        self.reports.append((done, total, message))

    def emit(self, name: str, data: str) -> None:
        if not _EVENT_NAME.fullmatch(name):
            raise Invalid("an event's name is 1 to 64 ASCII letters, digits, `_` and `-`")
        if len(data.encode()) > _LARGEST_EVENT:
            raise Invalid("an event's data is 64 KiB at most")
        self.events.append((name, json.loads(data)))

    def resource_updated(self, uri: str) -> None:
        self.updated_resources.append(uri)

    def methods_changed(self) -> None:
        self.method_changes += 1
