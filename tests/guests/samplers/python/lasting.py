"""The sampler's methods for what outlasts a call: the store, timers, processes, other services."""

from datetime import datetime, timedelta, timezone
from typing import Any

from paddock_sdk import Failed, NotFound, Output, binding, process, services, store, timers

ZONE = "America/New_York"
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MILLISECOND = timedelta(milliseconds=1)


def milliseconds(time: datetime) -> int:
    return (time - EPOCH) // MILLISECOND


def describe(ending: process.Ending | None) -> str:
    if ending is None:
        return "running"
    return ending.kind if ending.code is None else f"{ending.kind} {ending.code}"


class Lasting:
    def wake(self, wake_up: timers.WakeUp) -> None:
        if wake_up.payload == "flaky" and wake_up.attempt == 1:
            raise Failed("not yet")
        seen = [wake_up.payload, milliseconds(wake_up.due), wake_up.attempt, wake_up.missed]
        store.set(f"woke/{wake_up.name}", seen)

    def to_swap(self, key: str, old: str | None = None, new: str | None = None) -> bool:
        """Changes a stored value if it is as expected, and returns whether it was.

        Args:
            key: Which value.
            old: What it must be. Without this, it must be absent.
            new: What it becomes. Without this, it is removed.
        """
        batch = store.Batch().expect(key, None if old is None else old.encode())
        return (batch.delete(key) if new is None else batch.set_bytes(key, new.encode())).commit()

    def to_move(self, key: str, to: str) -> bool:
        """Moves a stored value to a key that is free, and returns whether it was.

        Args:
            key: Which value.
            to: Its new key.
        """
        if (value := store.get_bytes(key)) is None:
            raise NotFound("there is no such key")
        batch = store.Batch().expect(key, value).expect(to, None)
        return batch.delete(key).set_bytes(to, value).commit()

    def to_scan(self, prefix: str, after: str | None = None, reverse: bool = False) -> str:
        """Returns stored entries, a line for each.

        Args:
            prefix: What their keys start with.
            after: The key to start past.
            reverse: Whether the last comes first.
        """
        entries = store.scan(prefix, after=after, reverse=reverse)
        return "".join(f"{it.key}={it.value.decode()}\n" for it in entries)

    def to_remind(
        self, name: str, note: str, at: int | None = None, cron: str | None = None
    ) -> int:
        """Sets a timer, by default for 50 ms from now, and returns when it is due.

        Args:
            name: The timer's name.
            note: Its payload.
            at: A time, in milliseconds since 1970.
            cron: A cron line, for New York.
        """
        if cron is not None:
            return milliseconds(timers.cron(name, timers.Cron(cron, ZONE), note))
        if at is not None:
            return milliseconds(timers.at(name, EPOCH + at * MILLISECOND, note))
        return milliseconds(timers.after(name, 0.05, note))

    def to_cancel(self, name: str) -> bool:
        """Removes a timer, and returns whether there was one.

        Args:
            name: The timer's name.
        """
        return timers.cancel(name)

    def to_list_timers(self) -> str:
        """Returns the timers that are set, a line for each."""
        return "".join(
            f"{it.name} {it.payload} {milliseconds(it.due)} {it.cron.line if it.cron else 'once'}\n"
            for it in timers.pending()
        )

    def to_look_ahead(self, cron: str, after: int) -> str:
        """Returns when a cron line next comes in New York, and the offset from UTC then.

        Args:
            cron: The line.
            after: A time, in milliseconds since 1970.
        """
        due = timers.Cron(cron, ZONE).next(EPOCH + after * MILLISECOND)
        return f"{milliseconds(due)} {timers.utc_offset(ZONE, due).total_seconds():.0f}"

    def to_run(self, script: str, timeout: int | None = None) -> str:
        """Runs a script to its end, and returns its ending and both of its outputs.

        Args:
            script: What `sh` runs.
            timeout: How many milliseconds it may take.
        """
        done = process.run("sh", "-c", script, timeout=timeout and timeout / 1000)
        return f"{describe(done.ending)}|{done.stdout.text}|{done.stderr.text}"

    def to_start(self, script: str) -> str:
        """Starts a script that outlasts the call, and returns its id.

        Args:
            script: What `sh` runs.
        """
        return process.start("sh", "-c", script, label="sample", keep=True).id

    def to_tell(self, id: str, text: str) -> str:
        """Writes to a process, and returns what it prints next.

        Args:
            id: Which process.
            text: What to write.
        """
        running = process.Process(id)
        cursor = running.wait(0).stdout_bytes
        running.write(text)
        return running.read("stdout", cursor, wait=30).text

    def to_end(self, id: str) -> str:
        """Terminates and closes a process, and returns its ending.

        Args:
            id: Which process.
        """
        running = process.Process(id)
        running.signal("terminate")
        ending = running.wait().ending
        running.close()
        return describe(ending)

    def to_list_processes(self) -> str:
        """Returns the granted programs and then the open processes, a line for each."""
        processes = [f"{it.process.id} {it.label} {describe(it.ending)}" for it in process.all()]
        return "".join(f"{line}\n" for line in process.programs() + processes)

    def to_call(self, method: str, arguments: dict[str, Any], timeout: int | None = None) -> Output:
        """Calls a method of another binding.

        Args:
            method: Its name, as `Binding.Method`.
            arguments: Its arguments.
            timeout: How many milliseconds it may take.
        """
        return services.call(method, arguments, timeout=timeout and timeout / 1000)

    def to_list_methods(self) -> str:
        """Returns the methods that it may call, a line for each."""
        return "".join(f"{it.name}\n" for it in services.methods())

    def to_get_time_left(self) -> int:
        """Returns how many milliseconds this call has left."""
        return round(binding.time_left() * 1000)
