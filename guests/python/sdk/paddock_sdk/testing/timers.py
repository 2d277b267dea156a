"""The fake of `timers`. None fires until the test says so.

It reads no cron line: any with five or six fields, or a name such as `@daily`, comes in a minute,
and every zone is at UTC.
"""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass

from .. import _time, timers
from ..errors import Invalid, NotFound

_MINUTE = 60_000
_YEAR_10000 = 253_402_300_800_000


@dataclass
class _Set:
    payload: str
    due: int
    cron: timers.Cron | None
    attempts: int = 0


class FakeTimers(timers.Interface):
    """A test reads `pending()`, and fires one with `host.wake`."""

    def __init__(self) -> None:
        self._timers: dict[str, _Set] = {}

    def set(self, name: str, schedule: timers.Schedule, payload: str) -> int:
        now, cron = time.time_ns() // 1_000_000, None
        if schedule[0] == "cron":
            due, cron = self.next(schedule[1], now), schedule[1]
        else:
            due = now + schedule[1] if schedule[0] == "after" else max(now, schedule[1])
        if due >= _YEAR_10000:
            raise Invalid("a timer cannot be due past the year 9999")
        self._timers[name] = _Set(payload, due, cron)
        return due

    def cancel(self, name: str) -> bool:
        return self._timers.pop(name, None) is not None

    def pending(self) -> list[timers.Timer]:
        return [
            timers.Timer(name, json.loads(it.payload), _time.moment(it.due), it.cron)
            for name, it in sorted(self._timers.items(), key=lambda item: item[1].due)
        ]

    def next(self, cron: timers.Cron, after: int) -> int:
        if not cron.line.startswith("@") and len(cron.line.split()) not in (5, 6):
            raise Invalid("a cron line has five or six fields")
        return after + _MINUTE

    def utc_offset(self, zone: str, time: int) -> int:
        return 0

    def fire(self, name: str, missed: bool, wake: Callable[[timers.WakeUp], None]) -> None:
        if (it := self._timers.get(name)) is None:
            raise NotFound(f"no timer `{name}` is set")
        it.attempts += 1
        wake(timers.WakeUp(name, json.loads(it.payload), _time.moment(it.due), it.attempts, missed))
        if self._timers.get(name) is not it:
            # It was cancelled, or set again.
            return
        if it.cron:
            it.due, it.attempts = it.due + _MINUTE, 0
        else:
            del self._timers[name]
