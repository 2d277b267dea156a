"""Converts times and durations to the contract's whole milliseconds, and back."""

import math
from datetime import datetime, timedelta, timezone

from .errors import Invalid

U32_MAX = 2**32 - 1
U64_MAX = 2**64 - 1

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_MILLISECOND = timedelta(milliseconds=1)


def span(seconds: float, most: int = U32_MAX) -> int:
    """Never more than `most`, since the bindings trap on a number that does not fit."""
    if not seconds >= 0:
        raise Invalid(f"a duration must be 0 seconds or more, not {seconds}")
    return math.ceil(min(seconds * 1000, most))


def since_epoch(time: datetime) -> int:
    if time.utcoffset() is None:
        raise Invalid(f"the time {time} needs a zone, such as `tzinfo=timezone.utc`")
    return max(0, (time - _EPOCH) // _MILLISECOND)


def moment(milliseconds: int) -> datetime:
    return _EPOCH + milliseconds * _MILLISECOND
