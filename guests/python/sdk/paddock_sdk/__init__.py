"""Write a Paddock service as a class with plain, type-annotated functions."""

from . import binding, http, mcp, needs, secret_store, secrets
from ._decorators import method, service
from ._method import Method
from ._output import Audio, Block, Content, Image, Output, Resource, Text
from ._shapes import Schema
from .errors import (
    Cancelled,
    DefinitionError,
    Denied,
    Error,
    Failed,
    Invalid,
    NotFound,
    TimedOut,
    Unavailable,
)

__all__ = [
    "Audio",
    "Block",
    "Cancelled",
    "Content",
    "DefinitionError",
    "Denied",
    "Error",
    "Failed",
    "Image",
    "Invalid",
    "Method",
    "NotFound",
    "Output",
    "Resource",
    "Schema",
    "Text",
    "TimedOut",
    "Unavailable",
    "binding",
    "http",
    "mcp",
    "method",
    "needs",
    "secret_store",
    "secrets",
    "service",
]
