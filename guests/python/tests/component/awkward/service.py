"""Does what a component is likely to get wrong, and a native test cannot show."""

import copy
import functools
import logging
import os
import random
import sys
import time
import uuid
from typing import Any

from paddock_sdk import (
    Audio,
    Block,
    Image,
    Invalid,
    Output,
    Resource,
    binding,
    http,
    secrets,
    service,
)

logging.basicConfig()
print("Top-level code may print.")
UNSEEDED = random.Random()
SEEDED = random.Random(7)


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def recurse():
    return recurse()


def recurse_through_c():
    return list(map(lambda _: recurse_through_c(), [0]))  # noqa: C417


def recurse_in_a_sort():
    return sorted([0], key=lambda _: recurse_in_a_sort())


@functools.cache
def descend(depth):
    return depth and 1 + descend(depth - 1)


class Endless:
    def __getattr__(self, name):
        return getattr(self, name + "_")

    def __repr__(self):
        return repr(self)


class Unprintable(Exception):
    def __str__(self):
        raise SystemExit


def throw(exception):
    raise exception


MISTAKES = {
    "exit": lambda: sys.exit(3),
    "interrupt": lambda: throw(KeyboardInterrupt()),
    "recursion": recurse,
    "recursion through C": recurse_through_c,
    "recursion in a sort": recurse_in_a_sort,
    "recursion in a cache": lambda: descend(-1),
    "recursion in a copy": lambda: copy.deepcopy(nested(5000)),
    "recursion in __getattr__": lambda: Endless().missing,
    "recursion in __repr__": lambda: repr(Endless()),
    "deep JSON": lambda: http.Response(200, [], b"[" * 100_000).json(),
    "deep result": lambda: nested(500),
    "surrogate": lambda: "a\ud800",
    "surrogate in data": lambda: {"names": ["\udfff"]},
    "surrogate in an error": lambda: throw(Invalid("a\ud800")),
    "surrogate to the host": lambda: secrets.reveal("\ud800"),
    "wrong type to the host": lambda: http.get("http://127.0.0.1/", headers={"a": 1}),
    "wrong progress": lambda: binding.progress("half"),
    "huge progress": lambda: binding.progress(10**400),
    "nan": lambda: {"ratio": float("nan")},
    "wrong image": lambda: Image("image/png", "text"),
    "wrong details": lambda: throw(Invalid("no", details={"structured": object()})),
    "unprintable": lambda: throw(Unprintable()),
    "missing file": lambda: os.stat("/data/missing"),
    "read-only root": lambda: os.mkdir("/data/new"),
}


@service
class AwkwardService:
    def __init__(self) -> None:
        self.calls = 0

    def stop(self) -> None:
        logging.warning("stopped")

    def to_count(self) -> int:
        self.calls += 1
        return self.calls

    def to_err(self, mistake: str) -> Any:
        return MISTAKES[mistake]()

    def to_descend(self, depth: int) -> int:
        return descend(depth)

    def to_echo(self, number: int) -> int:
        return number

    def to_import_late(self) -> list[str]:
        import fractions
        from datetime import datetime
        from importlib.metadata import version
        from zoneinfo import ZoneInfo

        import jinja2
        from helpers import late

        return [
            late.words(),
            str(fractions.Fraction(2, 4)),
            "日本".encode("shift_jis").hex(),
            str(datetime(2024, 1, 1, tzinfo=ZoneInfo("Asia/Tokyo")).utcoffset()),
            version("tzdata"),
            jinja2.Template("{{ tag | e }}").render(tag="<b>"),
        ]

    def to_roll(self) -> dict[str, str]:
        generators = {"module": random, "unseeded": UNSEEDED, "seeded": SEEDED}
        rolls = {name: it.randbytes(8).hex() for name, it in generators.items()}
        return {**rolls, "uuid": uuid.uuid4().hex}

    def to_look_around(self) -> dict[str, Any]:
        return {"environment": dict(os.environ), "zone": time.tzname[0], "name": binding.name()}

    def to_show(self) -> Output:
        return Output(
            "text",
            Image("image/png", b"1"),
            Audio("audio/wav", bytearray(b"2")),
            Resource("note:a", "a", "text/plain"),
            Resource("note:b", b"3"),
            Block({"type": "resource_link", "uri": "note:c", "name": "c"}),
            structured={"parts": 6},
        )

    def to_speak(self) -> None:
        print("printed \ud800")
        logging.getLogger("awkward").warning("logged %s", "once")
