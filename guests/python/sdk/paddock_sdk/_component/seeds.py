"""Finds the random generators that top-level code creates, whose seeds every instance inherits."""

import contextlib
import random
import weakref
from collections.abc import Iterator
from typing import Any

_unseeded: weakref.WeakSet[random.Random] = weakref.WeakSet()


@contextlib.contextmanager
def watched() -> Iterator[None]:
    """Notes each generator that is not given a seed. One that is given one keeps it."""
    original = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        (_unseeded.add if a is None else _unseeded.discard)(self)
        original(self, a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    try:
        yield
    finally:
        random.Random.seed = original  # type: ignore[method-assign]


def renew() -> None:
    """componentize-py itself does this for the `random` module's own generator."""
    for generator in _unseeded:
        generator.seed()
