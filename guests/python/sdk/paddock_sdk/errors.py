"""The failure of a call, and how any other exception becomes one."""

import errno
from collections.abc import Mapping
from typing import Any, ClassVar


class DefinitionError(Exception):
    """A mistake in a service's class. It stops the build."""


class Error(Exception):
    """A failure that leaves the instance usable. Its subclass says what the caller can do.

    Attributes:
        message: What went wrong and, where possible, the fix.
        details: `content` blocks to show after the message, or `structured` data.
    """

    kind: ClassVar[str] = "failed"
    details: Mapping[str, Any] | None = None

    def __init__(self, message: str, *, details: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.details = details

    @property
    def message(self) -> str:
        return _text_of(self)


class Invalid(Error):
    """The arguments or the config are wrong."""

    kind = "invalid"


class NotFound(Error):
    """What was asked for does not exist."""

    kind = "not-found"


class Denied(Error):
    """The binding has no grant for it."""

    kind = "denied"


class Unavailable(Error):
    """Something that the call depends on cannot be reached."""

    kind = "unavailable"


class TimedOut(Error):
    """No answer came in time. The work may have been done."""

    kind = "timed-out"


class Cancelled(Error):
    """The caller gave up. Return soon."""

    kind = "cancelled"


class Failed(Error):
    """Anything that no other kind describes."""


BY_KIND = {
    error.kind: error
    for error in (Invalid, NotFound, Denied, Unavailable, TimedOut, Cancelled, Failed)
}

_BY_CLASS: dict[type[OSError], type[Error]] = {
    FileNotFoundError: NotFound,
    PermissionError: Denied,
    IsADirectoryError: Invalid,
    NotADirectoryError: Invalid,
    TimeoutError: TimedOut,
    ConnectionRefusedError: Unavailable,
}
_BY_ERRNO: dict[int | None, type[Error]] = {
    errno.EROFS: Denied,
    errno.EINVAL: Invalid,
    errno.ENAMETOOLONG: Invalid,
    errno.EHOSTUNREACH: Unavailable,
    errno.ENETUNREACH: Unavailable,
    errno.ENETDOWN: Unavailable,
}


def from_exception(exception: BaseException) -> Error:
    """The error that a caller sees for an exception. An `OSError` keeps its kind."""
    if isinstance(exception, Error):
        return exception
    name, text = type(exception).__name__, _text_of(exception)
    return _kind_of(exception)(f"{name}: {text}" if text else name)


def _kind_of(exception: BaseException) -> type[Error]:
    if not isinstance(exception, OSError):
        return Failed
    for cause, kind in _BY_CLASS.items():
        if isinstance(exception, cause):
            return kind
    return _BY_ERRNO.get(exception.errno, Failed)


def _text_of(exception: BaseException) -> str:
    try:
        return str(exception)
    except BaseException:
        return "(its `__str__` failed)"
