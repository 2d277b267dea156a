"""Timers, which call the hook `wake` at least once, even after a restart. They need no grant.

A `datetime` that is given needs a zone, and one that is returned is in UTC.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, Protocol, TypeVar

from . import _host, _json, _shapes, _time
from .errors import Failed

T = TypeVar("T")


@dataclass(frozen=True)
class Cron:
    """A line such as `0 9 * * MON-FRI`, in a zone such as `Europe/Berlin`."""

    line: str
    zone: str

    def next(self, after: datetime) -> datetime:
        """When it first comes after a time. It raises `Invalid` for a wrong line or zone."""
        return _time.moment(_timers.next(self, _time.since_epoch(after)))


@dataclass(frozen=True)
class Timer:
    """A timer that is set.

    Attributes:
        due: When it is next to fire, or was to, if it is being run or retried.
        cron: `None` for one that fires once.
    """

    name: str
    payload: Any
    due: datetime
    cron: Cron | None


@dataclass(frozen=True)
class WakeUp:
    """What the hook `wake` is given. After an exception it is tried again, ever more slowly.

    Attributes:
        due: When it was to fire. It is the same for each attempt.
        attempt: From 1. Above that, an earlier attempt may have done some or all of the work.
        missed: Whether it came due while the host was not serving the binding.
    """

    name: str
    payload: Any
    due: datetime
    attempt: int
    missed: bool

    def parse(self, into: type[T]) -> T:
        """Converts the payload."""
        converted: T = _shapes.convert(self.payload, into, "the payload", Failed)
        return converted


Schedule = tuple[Literal["after", "at"], int] | tuple[Literal["cron"], Cron]


class Interface(Protocol):
    """`paddock:service/timers`."""

    def set(self, name: str, schedule: Schedule, payload: str) -> int: ...
    def cancel(self, name: str) -> bool: ...
    def pending(self) -> Sequence[Timer]: ...
    def next(self, cron: Cron, after: int) -> int: ...
    def utc_offset(self, zone: str, time: int) -> int: ...


_timers: Interface = _host.link("timers")


def after(name: str, seconds: float, payload: object = None) -> datetime:
    """Sets a timer that fires once, in place of any of that name, and returns when it is due."""
    return _set(name, ("after", _time.span(seconds, _time.U64_MAX)), payload)


def at(name: str, time: datetime, payload: object = None) -> datetime:
    """The same, at a time. One that has passed is now."""
    return _set(name, ("at", _time.since_epoch(time)), payload)


def cron(name: str, cron: Cron, payload: object = None) -> datetime:
    """The same, each time that a cron line comes."""
    return _set(name, ("cron", cron), payload)


def cancel(name: str) -> bool:
    """Removes a timer, and returns whether there was one."""
    return _timers.cancel(name)


def pending() -> list[Timer]:
    """The timers that are set, the soonest first."""
    return list(_timers.pending())


def utc_offset(zone: str, time: datetime) -> timedelta:
    """How far a zone's clocks are ahead of UTC at a time."""
    return timedelta(seconds=_timers.utc_offset(zone, _time.since_epoch(time)))


def _set(name: str, schedule: Schedule, payload: object) -> datetime:
    return _time.moment(_timers.set(name, schedule, _json.dumps(payload, "the payload")))
