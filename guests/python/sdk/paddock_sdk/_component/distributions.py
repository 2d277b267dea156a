"""Lets `importlib.metadata` find the bundled dependencies after the build."""

import re
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from typing import Any

from .archive import Archive


class _Distributions:
    def __init__(self, archive: Archive, folder: str) -> None:
        self._archive = archive
        self._folder = folder

    def find_spec(self, *_: object) -> ModuleSpec | None:
        return None

    def find_distributions(self, context: Any) -> Iterator[object]:
        # Whoever asks has imported it, and a service that never asks is smaller without it.
        from importlib.metadata import PathDistribution

        for entry in sorted(self._archive.names_in(self._folder)):
            wanted = not context.name or _normal(context.name) == _normal(entry.partition("-")[0])
            if wanted and entry.endswith(".dist-info"):
                yield PathDistribution(self._archive.folder(f"{self._folder}/{entry}"))


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def install(archive: Archive, folder: str) -> None:
    sys.meta_path.append(_Distributions(archive, folder))
