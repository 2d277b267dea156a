"""The fake of `process`. A program is a function, which has run by the time it is started."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timezone

from .. import process
from ..errors import Denied, Failed, Invalid, NotFound

_SIGNALS = {"interrupt": 2, "kill": 9, "terminate": 15}


@dataclass(frozen=True)
class Run:
    """What a fake program writes, and its exit code. With `None` it runs until it is signalled."""

    stdout: bytes | str = b""
    stderr: bytes | str = b""
    code: int | None = 0


@dataclass
class _Open:
    status: process.Status
    output: dict[str, bytes]
    input: bytes = b""
    takes_input: bool = True


class FakeProcess(process.Interface):
    """A test may read `commands`, which has each one that was started."""

    def __init__(self) -> None:
        self.commands: list[process.Command] = []
        self._programs: dict[str, Run | Callable[[list[str]], Run]] = {}
        self._open: dict[str, _Open] = {}

    def grant(self, program: str, run: Run | Callable[[list[str]], Run]) -> None:
        """Grants a program, with what it does or a function from its arguments to that."""
        self._programs[program] = run

    def input_of(self, id: str) -> bytes:
        """What the service has written to a process that is open."""
        return self._find(id).input

    def programs(self) -> list[str]:
        return list(self._programs)

    def start(self, command: process.Command) -> str:
        if (program := self._programs.get(command.program)) is None:
            raise Denied(f"`{command.program}` is not granted; use `host.process.grant`")
        run = program(command.args) if callable(program) else program
        self.commands.append(command)
        stdout, stderr = _bytes(run.stdout), _bytes(run.stderr)
        started = process.Process(f"p{len(self.commands)}")
        ending = None if run.code is None else process.Ending("exited", run.code)
        now = datetime.now(timezone.utc)
        status = process.Status(started, command.label, now, ending, len(stdout), len(stderr))
        self._open[started.id] = _Open(status, {"stdout": stdout, "stderr": stderr})
        return started.id

    def all(self) -> list[process.Status]:
        return [it.status for it in self._open.values()]

    def write(self, id: str, data: bytes, wait_ms: int) -> int:
        it = self._find(id)
        if not it.takes_input:
            raise Failed("its input is closed")
        it.input += data
        return len(data)

    def close_input(self, id: str) -> None:
        self._find(id).takes_input = False

    def read(
        self, id: str, channel: process.Channel, cursor: int, most: int, wait_ms: int
    ) -> process.Chunk:
        it = self._find(id)
        output = it.output[channel]
        if cursor > len(output):
            raise Invalid("the cursor is past the end of the output")
        last = it.status.ending is not None and cursor + most >= len(output)
        return process.Chunk(cursor, output[cursor : cursor + most], last)

    def wait(self, id: str, wait_ms: int) -> process.Status:
        return self._find(id).status

    def signal(self, id: str, kind: process.Signal) -> None:
        it = self._find(id)
        ending = it.status.ending or process.Ending("signalled", _SIGNALS[kind])
        it.status = replace(it.status, ending=ending)

    def close(self, id: str) -> None:
        self._find(id)
        del self._open[id]

    def _find(self, id: str) -> _Open:
        if id not in self._open:
            raise NotFound(f"there is no process `{id}`")
        return self._open[id]


def _bytes(data: bytes | str) -> bytes:
    return data.encode() if isinstance(data, str) else data
