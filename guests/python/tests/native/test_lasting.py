import math
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

import pytest
from paddock_sdk import Denied, Failed, Invalid, NotFound, binding, process, services, store, timers
from paddock_sdk.testing import Run

from support import hosting

FAR = datetime(2100, 1, 1, tzinfo=timezone.utc)


@dataclass
class Note:
    text: str


def wake(self, wake_up):
    store.update("seen", lambda seen: [*(seen or []), [wake_up.attempt, wake_up.missed]])
    match wake_up.parse(Note).text:
        case "flaky" if wake_up.attempt == 1:
            raise RuntimeError("not yet")
        case "again":
            timers.at(wake_up.name, FAR, Note("last"))


@pytest.fixture
def host():
    with hosting(wake) as host:
        yield host


def test_values_are_json_or_bytes_and_outlast_the_instance(host):
    store.set("note", Note("é"))
    store.set_bytes("raw", b"\xff")
    host.stop()
    assert (store.get("note"), store.get("note", Note)) == ({"text": "é"}, Note("é"))
    assert store.get_bytes("raw") == b"\xff"
    with pytest.raises(Failed, match="the stored `raw` cannot be read"):
        store.get("raw")
    with pytest.raises(Failed, match="the stored `note`"):
        store.get("note", int)
    with pytest.raises(TypeError, match="must be of type `bytes`"):
        store.set_bytes("note", None)
    store.delete("note")
    assert store.get("note") is None


def test_a_batch_is_made_whole_or_not_at_all(host):
    store.set("a", 1)
    host.store.quota = 8
    assert not store.Batch().expect("a", b"2").set("b", 2).commit()
    with pytest.raises(Invalid):
        store.Batch().delete("a").set("", 2).commit()
    with pytest.raises(Failed, match="full"):
        store.Batch().delete("a").set("b", "far too long").commit()
    assert host.store.entries == {"a": b"1"}
    assert store.Batch().expect("a", b"1").expect("b", None).delete("a").set("b", 2).commit()
    assert host.store.entries == {"b": b"2"}


def test_an_update_runs_again_when_a_writer_comes_between(host):
    def add_one(old):
        if old is None:
            store.set("count", 10)
        return (old or 0) + 1

    assert store.update("count", add_one, int) == store.get("count") == 11


def test_a_scan_goes_through_every_page(host):
    numbers = list(range(2500))
    host.store.entries = {"k": b"0", "l": b"0"} | {f"k/{it:04}": b"%d" % it for it in numbers}
    assert [it.json() for it in store.scan("k/")] == numbers
    assert [it.json(int) for it in store.scan("k/", after="k/0020", reverse=True)] == numbers[
        19::-1
    ]


def test_a_timer_is_spent_once_its_wake_up_succeeds(host):
    timers.after("a", 60, Note("flaky"))
    with pytest.raises(Failed, match="not yet"):
        host.wake("a")
    host.wake("a", missed=True)
    assert store.get("seen") == [[1, False], [2, True]]
    with pytest.raises(NotFound):
        host.wake("a")


def test_a_cron_and_a_timer_that_was_set_again_stay(host):
    daily = timers.Cron("@daily", "UTC")
    timers.after("a", 0, Note("again"))
    due = timers.cron("b", daily, Note(""))
    host.wake("a")
    host.wake("b")
    assert timers.pending() == [
        timers.Timer("b", {"text": ""}, daily.next(due), daily),
        timers.Timer("a", {"text": "last"}, FAR, None),
    ]
    assert [timers.cancel("a"), timers.cancel("a")] == [True, False]
    assert timers.utc_offset("UTC", FAR) == timedelta()


@pytest.mark.parametrize(
    "use",
    [
        lambda: timers.after("a", -1),
        lambda: timers.after("a", math.nan),
        lambda: timers.after("a", math.inf),
        lambda: timers.at("a", datetime(2100, 1, 1)),
        lambda: timers.cron("a", timers.Cron("daily", "UTC")),
        lambda: process.Process("p1").read("stdout", -1),
        lambda: services.call("A.ToB", timeout=-1),
    ],
)
def test_a_wrong_time_or_count_is_invalid(host, use):
    with pytest.raises(Invalid):
        use()


def test_a_program_runs_once_it_is_granted(host):
    with pytest.raises(Denied):
        process.run("echo")
    host.process.grant("echo", lambda args: Run(" ".join(args), b"\xff", code=3))
    done = process.run("echo", "a", "b", cwd="/data", timeout=1.5)
    assert done.ending == process.Ending("exited", 3)
    assert (done.stdout.text, done.stderr.text) == ("a b", "\ufffd")
    assert host.process.commands == [("echo", ["a", "b"], "/data", "", False, 1500)]
    assert (process.programs(), process.all()) == (["echo"], [])


def test_a_process_is_written_to_read_and_signalled(host):
    host.process.grant("cat", Run("hello", code=None))
    cat = process.start("cat", label="mine", keep=True)
    assert (cat.write("é"), host.process.input_of(cat.id)) == (2, "é".encode())
    cat.close_input()
    with pytest.raises(Failed, match="closed"):
        cat.write(b"more")
    first = cat.read("stdout", most=2)
    assert [(it.process, it.label, it.ending) for it in process.all()] == [(cat, "mine", None)]
    cat.signal("terminate")
    assert cat.wait().ending == process.Ending("signalled", 15)
    assert (first.last, cat.read("stdout", first.end)) == (False, process.Chunk(2, b"llo", True))
    cat.close()
    with pytest.raises(NotFound):
        cat.wait()


def test_another_service_is_called_once_it_is_granted(host):
    host.services.grant("Sums.ToAdd", lambda a, b: a + b)
    host.services.grant("Sums.ToFail", NotFound("gone"))
    assert services.call("Sums.ToAdd", {"a": 1, "b": 2}, timeout=5).structured == 3
    assert host.services.calls == [("Sums.ToAdd", {"a": 1, "b": 2})]
    assert [it.name for it in services.methods()] == ["Sums.ToAdd", "Sums.ToFail"]
    with pytest.raises(NotFound, match="gone"):
        services.call("Sums.ToFail")
    with pytest.raises(Denied):
        services.call("Sums.Reset")


def test_the_time_left_is_in_seconds(host):
    host.binding.seconds_left = 1.5
    assert binding.time_left() == 1.5
