"""What the host offers, as the calling client may see it. It needs `directory = true`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from . import _host, _shapes
from .errors import Failed


class Interface(Protocol):
    """`paddock:service/directory`."""

    def bindings(self) -> str: ...


_directory: Interface = _host.link("directory")


@dataclass(frozen=True)
class Service:
    """What a service says about itself."""

    name: str
    version: str = ""
    description: str = ""
    scope: str = "per-binding"
    lifetime: str = "shared"


@dataclass(frozen=True)
class Tool:
    """A method that an agent can call, by `name`."""

    name: str
    method: str = ""
    description: str = ""


@dataclass(frozen=True)
class Binding:
    """One configured use of a service.

    Attributes:
        level: `configured`, `loaded`, `discovered`, `ready` or `projected`.
        initialization: `pending`, `completed`, `failed` or `skipped`, once that is known.
        service: It is `None` until the component has been read.
        tools: Those that the caller may use.
    """

    name: str
    description: str | None = None
    level: str = "configured"
    initialization: str | None = None
    stopped: bool = False
    service: Service | None = None
    tools: Sequence[Tool] = field(default_factory=list)


def bindings() -> list[Binding]:
    """In the config's order. It waits some seconds at most for those that are still loading."""
    listed = json.loads(_directory.bindings())
    return list(_shapes.convert(listed, list[Binding], "the directory", Failed))
