"""Write a Paddock service as a class with plain, type-annotated functions."""

from . import (
    binding,
    directory,
    http,
    mcp,
    needs,
    process,
    secret_store,
    secrets,
    services,
    store,
    timers,
    user,
)
from ._decorators import method, service
from ._method import Method
from ._offers import ListedResource, Message, Prompt, ResourceTemplate
from ._output import Audio, Block, Content, Image, Output, Resource, Text
from ._shapes import Schema
from ._web import WebRequest, WebResponse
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
    "ListedResource",
    "Message",
    "Method",
    "NotFound",
    "Output",
    "Prompt",
    "Resource",
    "ResourceTemplate",
    "Schema",
    "Text",
    "TimedOut",
    "Unavailable",
    "WebRequest",
    "WebResponse",
    "binding",
    "directory",
    "http",
    "mcp",
    "method",
    "needs",
    "process",
    "secret_store",
    "secrets",
    "service",
    "services",
    "store",
    "timers",
    "user",
]
