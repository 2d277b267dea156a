"""The description of a method."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Method:
    """A method of a service, or a tool of an upstream.

    Attributes:
        name: `To` followed by a capital makes a method a tool for agents.
        annotations: MCP's hints, such as `{"readOnlyHint": True}`.
        alias: Names its tool in a binding with `prefix = false`.
    """

    name: str
    description: str = ""
    input_schema: dict[str, Any] = field(default_factory=lambda: {"type": "object"})
    output_schema: dict[str, Any] | None = None
    annotations: dict[str, Any] = field(default_factory=dict)
    title: str | None = None
    alias: str | None = None
