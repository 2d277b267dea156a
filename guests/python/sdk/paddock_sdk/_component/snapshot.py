"""Loads the author's module at build time. Each instance starts as a copy of the memory left."""

import gc
import importlib
import io
import json
import logging
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from wit_world.imports import types as wit

from .. import _decorators, _host, _logs
from .._definition import Definition
from .._instance import Instance
from ..errors import DefinitionError
from . import distributions, identity, imports, seeds
from .archive import Archive

# componentize-py numbers the folders in the order that the build script names them.
_STANDARD_LIBRARY, _SDK, _SOURCES, _DEPENDENCIES = "/python", "/0", "/1", "/2"
_SETTINGS, _FAILURE = Path(_SDK, "settings.json"), Path(_SDK, "failure.txt")

# Python imports these on first use, which would otherwise compile them in every instance.
_OFTEN_LAZY = (
    "_strptime",
    "encodings.ascii",
    "encodings.idna",
    "encodings.latin_1",
    "encodings.utf_8_sig",
    "unicodedata",
)


@dataclass
class Snapshot:
    identity: wit.ServiceIdentity
    instance: Instance
    host: object

    def thaw(self) -> None:
        """Makes this copy of the memory an instance of its own. Only the first call counts."""
        if _host.current is None:
            _host.current = self.host
            seeds.renew()


def take() -> Snapshot:
    try:
        return _prepare()
    except BaseException as exception:
        # componentize-py would bury it in its own backtraces.
        _FAILURE.write_text(_explain(exception), errors="backslashreplace")
        raise


def _explain(exception: BaseException) -> str:
    if isinstance(exception, DefinitionError) and not _passed_through_sources(exception):
        return str(exception)
    return _logs.format_traceback(exception).replace(f'File "{_SOURCES}/', 'File "')


def _passed_through_sources(exception: BaseException) -> bool:
    return f'File "{_SOURCES}/' in _logs.format_traceback(exception)


def _prepare() -> Snapshot:
    settings = json.loads(_SETTINGS.read_text())
    host = imports.real_host()
    archive = Archive(_STANDARD_LIBRARY, [_SOURCES, _DEPENDENCIES])
    archive.install()
    logging.root.setLevel(logging.INFO)
    with seeds.watched():
        module = importlib.import_module(settings["module"])
    definition = Definition(_service_in(module))
    described = identity.of(definition, settings["version"], settings["description"])

    distributions.install(archive, _DEPENDENCIES)
    # A root that the operator grants at one of the other paths must not supply modules.
    sys.path[:] = [folder for folder in sys.path if archive.names_in(folder)]
    _connect_logging()
    _warm_up()
    # The collector then leaves these pages alone, so instances keep sharing them.
    gc.collect()
    gc.freeze()
    return Snapshot(described, Instance(definition), host)


def _service_in(module: ModuleType) -> type:
    found: set[type] = {it for it in vars(module).values() if _decorators.service_options(it)}
    found -= {base for service in found for base in service.__mro__[1:]}
    if len(found) != 1:
        names = ", ".join(sorted(service.__name__ for service in found)) or "none"
        raise DefinitionError(
            f"the module `{module.__name__}` must have one class with `@service`; it has {names}"
        )
    return found.pop()


def _connect_logging() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # The handler from `basicConfig` would repeat each line, without its level.
    for handler in list(logging.root.handlers):
        if type(handler) is logging.StreamHandler and handler.stream in (sys.stdout, sys.stderr):
            logging.root.removeHandler(handler)
    logging.root.addHandler(_logs.HostHandler())


def _warm_up() -> None:
    for name in _OFTEN_LAZY:
        importlib.import_module(name)
    try:
        json.loads("")
    except ValueError as error:
        _logs.format_traceback(error)
