"""Calls the MCP servers that the binding was granted."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from . import _host, _json
from ._method import Method
from ._output import Content, Output


class _ServerInfoRecord(Protocol):
    name: str
    version: str
    protocol_version: str
    instructions: str | None
    capabilities: str


class Interface(Protocol):
    """`paddock:service/mcp`."""

    def upstreams(self) -> list[str]: ...
    def initialize(self, upstream: str) -> _ServerInfoRecord: ...
    def ping(self, upstream: str) -> None: ...
    def list_tools(self, upstream: str) -> list[Method]: ...
    def call_tool(self, upstream: str, tool: str, arguments: str) -> Output: ...
    def list_resources(self, upstream: str) -> str: ...
    def list_resource_templates(self, upstream: str) -> str: ...
    def read_resource(self, upstream: str, uri: str) -> list[Content]: ...
    def list_prompts(self, upstream: str) -> str: ...
    def get_prompt(self, upstream: str, prompt: str, arguments: str) -> str: ...


_mcp: Interface = _host.link("mcp")


@dataclass(frozen=True)
class ServerInfo:
    """What an upstream says about itself."""

    name: str
    version: str
    protocol_version: str
    instructions: str | None
    capabilities: dict[str, Any]


@dataclass(frozen=True)
class Upstream:
    """The MCP server under `[bindings.<Binding>.mcp.<name>]`.

    The host connects on first use, and each function blocks until it is answered.
    """

    name: str

    def initialize(self) -> ServerInfo:
        """Connects, unless the host already has, and describes the server."""
        it = _mcp.initialize(self.name)
        capabilities = json.loads(it.capabilities)
        return ServerInfo(it.name, it.version, it.protocol_version, it.instructions, capabilities)

    def ping(self) -> None:
        """Makes one round trip."""
        _mcp.ping(self.name)

    def list_tools(self) -> list[Method]:
        """The tools that pass the binding's `tools` filter."""
        return _mcp.list_tools(self.name)

    def call_tool(self, tool: str, arguments: Mapping[str, object] | None = None) -> Output:
        """Calls a tool. A result marked `isError` raises `Failed`."""
        return _mcp.call_tool(self.name, tool, _json.dumps(arguments or {}, "the arguments"))

    def list_resources(self) -> list[dict[str, Any]]:
        """MCP's description of each resource."""
        return list(json.loads(_mcp.list_resources(self.name)))

    def list_resource_templates(self) -> list[dict[str, Any]]:
        """MCP's description of each resource template."""
        return list(json.loads(_mcp.list_resource_templates(self.name)))

    def read_resource(self, uri: str) -> list[Content]:
        """A resource's contents."""
        return _mcp.read_resource(self.name, uri)

    def list_prompts(self) -> list[dict[str, Any]]:
        """MCP's description of each prompt."""
        return list(json.loads(_mcp.list_prompts(self.name)))

    def get_prompt(self, prompt: str, arguments: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Fills a prompt, and returns its `description` and `messages`."""
        filling = _json.dumps(arguments or {}, "the arguments")
        return dict(json.loads(_mcp.get_prompt(self.name, prompt, filling)))


def upstreams() -> list[Upstream]:
    """Every upstream of the binding."""
    return [Upstream(name) for name in _mcp.upstreams()]
