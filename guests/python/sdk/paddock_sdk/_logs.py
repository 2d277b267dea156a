"""Sends `logging` records and tracebacks to the host's log."""

import contextlib
import logging
import traceback

from . import binding

# The host cuts a message at 4 KiB, and the end of a traceback matters most.
_FRAMES = 12


class HostHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            source = "" if record.name == "root" else f"{record.name}: "
            binding.log(_level(record.levelno), source + self.format(record))
        except Exception:
            self.handleError(record)


def _level(number: int) -> binding.LogLevel:
    if number >= logging.ERROR:
        return "error"
    if number >= logging.WARNING:
        return "warn"
    return "info" if number >= logging.INFO else "debug"


def format_traceback(exception: BaseException) -> str:
    """The last frames, from the first that is not the SDK's or the import system's."""
    trace = exception.__traceback__
    while trace and _is_machinery(trace.tb_frame.f_globals.get("__name__", "")):
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(exception), exception, trace, -_FRAMES)).rstrip()


def _is_machinery(module: str) -> bool:
    return module.partition(".")[0] in (__package__, "importlib")


def log_traceback(exception: BaseException) -> None:
    # The caller still has to get its error, whatever this one's own code does.
    with contextlib.suppress(BaseException):
        binding.log("error", format_traceback(exception))
