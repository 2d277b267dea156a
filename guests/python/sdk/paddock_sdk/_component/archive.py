"""Keeps modules and their data files in memory, since a component has no files of its own.

It is what lets an import inside a function, or a codec's first use, work after the build.
"""

import codecs
import errno
import io
import os
import sys
import zipfile
from collections.abc import Iterable, Iterator
from importlib.abc import PathEntryFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import PurePosixPath
from types import ModuleType

# These need a screen, a terminal, native libraries or other processes.
_UNUSABLE = {"_pyrepl", "curses", "ensurepip", "idlelib", "pydoc_data", "tkinter", "turtle.py"}
_UNUSABLE |= {"turtledemo", "venv"}


class Archive:
    """A compressed copy of some folders, under the same paths."""

    def __init__(self, standard_library: str, others: Iterable[str]) -> None:
        self._folders: dict[str, set[str]] = {}
        self._zip = zipfile.ZipFile(io.BytesIO(), "w")
        self._add(standard_library, skipping=_UNUSABLE)
        for folder in others:
            self._add(folder, skipping=set())

    def _add(self, folder: str, skipping: set[str]) -> None:
        names = self._folders[folder] = set(os.listdir(folder)) - skipping - {"__pycache__"}
        for name in sorted(names):
            path = f"{folder}/{name}"
            if os.path.isdir(path):
                self._add(path, skipping=set())
                continue
            with open(path, "rb") as file:
                self._zip.writestr(zipfile.ZipInfo(path[1:]), file.read(), zipfile.ZIP_DEFLATED)

    def install(self) -> None:
        """Serves every later import from these folders."""
        # `zipfile` reads names with this codec, so it cannot come from the archive.
        codecs.lookup("cp437")
        sys.path_hooks.insert(0, self._finder)
        sys.path_importer_cache.clear()

    def _finder(self, folder: str) -> "_Finder":
        if folder not in self._folders:
            raise ImportError(folder)
        return _Finder(self, folder)

    def names_in(self, folder: str) -> set[str]:
        return self._folders.get(folder, set())

    def read(self, path: str) -> bytes:
        try:
            return self._zip.read(os.path.normpath(path)[1:])
        except KeyError:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path) from None

    def folder(self, path: str) -> zipfile.Path:
        return zipfile.Path(self._zip, f"{path[1:]}/")


class _Finder(PathEntryFinder):
    def __init__(self, archive: Archive, folder: str) -> None:
        self._archive = archive
        self._folder = folder

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> ModuleSpec | None:
        name = fullname.rpartition(".")[2]
        path = f"{self._folder}/{name}"
        if "__init__.py" in self._archive.names_in(path):
            return self._spec(fullname, f"{path}/__init__.py")
        if f"{name}.py" in self._archive.names_in(self._folder):
            return self._spec(fullname, f"{path}.py")
        if not self._archive.names_in(path):
            return None
        namespace = ModuleSpec(fullname, None)
        namespace.submodule_search_locations = [path]
        return namespace

    def _spec(self, fullname: str, path: str) -> ModuleSpec | None:
        return spec_from_file_location(fullname, path, loader=_Loader(self._archive, path))

    def iter_modules(self, prefix: str = "") -> Iterator[tuple[str, bool]]:
        """For `pkgutil`: each module's name, and whether it is a package."""
        for name in sorted(self._archive.names_in(self._folder) - {"__init__.py"}):
            if name.endswith(".py"):
                yield prefix + name.removesuffix(".py"), False
            elif "__init__.py" in self._archive.names_in(f"{self._folder}/{name}"):
                yield prefix + name, True


class _Loader(SourceLoader):
    def __init__(self, archive: Archive, path: str) -> None:
        self._archive = archive
        self._path = path

    def get_filename(self, fullname: str | None = None) -> str:
        return self._path

    def get_data(self, path: str) -> bytes:
        return self._archive.read(path)

    def get_resource_reader(self, fullname: str) -> "_Loader":
        return self

    def files(self) -> zipfile.Path:
        """For `importlib.resources`."""
        return self._archive.folder(str(PurePosixPath(self._path).parent))
