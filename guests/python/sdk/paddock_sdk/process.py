"""Runs the programs that the binding's `process` grants, confined to its roots.

Durations are in seconds. Each wait is cut short a little before the call's deadline.
"""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from . import _host, _time
from .errors import Invalid

Channel = Literal["stdout", "stderr"]
Signal = Literal["interrupt", "terminate", "kill"]


@dataclass(frozen=True)
class Ending:
    """How a process ended. `code` is its exit code, or the number of its signal."""

    kind: Literal["exited", "signalled", "timed-out"]
    code: int | None = None


@dataclass(frozen=True)
class Chunk:
    """A piece of output.

    Attributes:
        start: How many bytes came before it. It is past the cursor if some were dropped.
        last: Whether nothing will ever follow.
    """

    start: int
    data: bytes
    last: bool

    @property
    def end(self) -> int:
        """The cursor for what follows."""
        return self.start + len(self.data)

    @property
    def text(self) -> str:
        """The data, with bytes that are not UTF-8 replaced."""
        return self.data.decode(errors="replace")


@dataclass(frozen=True)
class Status:
    """Where a process stands.

    Attributes:
        ending: `None` while it runs. Once it is set, all of the output can be read.
        stdout_bytes: How much it has written to standard output, in all.
    """

    process: "Process"
    label: str
    started: datetime
    ending: Ending | None
    stdout_bytes: int
    stderr_bytes: int


@dataclass(frozen=True)
class Finished:
    """What a program left: the last `limits.output` of each channel."""

    ending: Ending
    stdout: Chunk
    stderr: Chunk


class Command(NamedTuple):
    """A command as the host gets it."""

    program: str
    args: list[str]
    cwd: str | None
    label: str
    keep: bool
    timeout_ms: int | None


class Interface(Protocol):
    """`paddock:service/process`."""

    def programs(self) -> list[str]: ...
    def start(self, command: Command) -> str: ...
    def all(self) -> list[Status]: ...
    def write(self, id: str, data: bytes, wait_ms: int) -> int: ...
    def close_input(self, id: str) -> None: ...
    def read(self, id: str, channel: Channel, cursor: int, most: int, wait_ms: int) -> Chunk: ...
    def wait(self, id: str, wait_ms: int) -> Status: ...
    def signal(self, id: str, kind: Signal) -> None: ...
    def close(self, id: str) -> None: ...


_process: Interface = _host.link("process")


@dataclass(frozen=True)
class Process:
    """A process that the host keeps. Any call or instance can use it by its id."""

    id: str

    def write(self, data: bytes | str, *, wait: float = math.inf) -> int:
        """Writes to its input, waiting while the pipe is full. Returns how many bytes it took."""
        sent = data.encode() if isinstance(data, str) else data
        return _process.write(self.id, sent, _time.span(wait))

    def close_input(self) -> None:
        """Ends its input."""
        _process.close_input(self.id)

    def read(
        self, channel: Channel, cursor: int = 0, *, most: int = _time.U32_MAX, wait: float = 0
    ) -> Chunk:
        """Up to `most` bytes from a cursor, waiting if there are none. It consumes nothing."""
        if cursor < 0 or most < 0:
            raise Invalid("`cursor` and `most` cannot be negative")
        cursor, most = min(cursor, _time.U64_MAX), min(most, _time.U32_MAX)
        return _process.read(self.id, channel, cursor, most, _time.span(wait))

    def wait(self, wait: float = math.inf) -> Status:
        """Its status, once it has ended or this long has passed."""
        return _process.wait(self.id, _time.span(wait))

    def signal(self, signal: Signal) -> None:
        """Signals it and all that it started."""
        _process.signal(self.id, signal)

    def close(self) -> None:
        """Kills it if it runs, and frees its place."""
        _process.close(self.id)


def programs() -> list[str]:
    """The programs that the binding was granted."""
    return _process.programs()


def all() -> list[Status]:
    """The processes that are not closed, the oldest first."""
    return _process.all()


def start(
    program: str,
    *args: str,
    cwd: str | None = None,
    label: str = "",
    keep: bool = False,
    timeout: float | None = None,
) -> Process:
    """Starts a program, as the grant spells it. A path in an argument is the host's.

    Args:
        cwd: A folder of a root, in place of the first root.
        label: A note, which its status repeats.
        keep: Lets it go on after this call, until it is closed.
        timeout: It is killed once it has run this long.
    """
    timeout_ms = None if timeout is None else _time.span(timeout, _time.U64_MAX)
    return Process(_process.start(Command(program, list(args), cwd, label, keep, timeout_ms)))


def run(program: str, *args: str, cwd: str | None = None, timeout: float | None = None) -> Finished:
    """Runs a program to its end, with no input. One that would outlast the call is `timed-out`."""
    process = start(program, *args, cwd=cwd, timeout=timeout)
    process.close_input()
    ending = process.wait().ending or Ending("timed-out")
    finished = Finished(ending, process.read("stdout"), process.read("stderr"))
    process.close()
    return finished
