"""The fake of `mcp`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, TypeVar

from .. import _json, _returns, mcp
from .._method import Method
from .._output import Content, Output, Resource
from ..errors import Denied, Error, NotFound

T = TypeVar("T")


@dataclass
class FakeUpstream:
    """An MCP server with what a test gave it.

    Attributes:
        calls: The name and arguments of each tool call that was not denied.
        resources: The text or bytes at each URI.
        resource_templates: MCP's description of each.
        prompts: The text of each prompt, with `{name}` for an argument.
    """

    calls: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    resources: dict[str, str | bytes] = field(default_factory=dict)
    resource_templates: list[dict[str, Any]] = field(default_factory=list)
    prompts: dict[str, str] = field(default_factory=dict)
    instructions: str | None = None
    tools: dict[str, tuple[Method, object]] = field(default_factory=dict)

    def tool(self, tool: str | Method, result: object) -> None:
        """Adds a tool.

        Args:
            result: Text, data, content or an `Output`; an `Error` to raise; or a function that
                takes the arguments by name and returns one of those.
        """
        method = Method(tool) if isinstance(tool, str) else tool
        self.tools[method.name] = (method, result)


class FakeMcp(mcp.Interface):
    def __init__(self) -> None:
        self._upstreams: dict[str, FakeUpstream] = {}

    def upstream(self, name: str) -> FakeUpstream:
        """Grants the upstream of this name, and returns it to be set up."""
        return self._upstreams.setdefault(name, FakeUpstream())

    def upstreams(self) -> list[str]:
        return list(self._upstreams)

    def initialize(self, upstream: str) -> Any:
        granted = self._granted(upstream)
        offered = [kind for kind in ("tools", "resources", "prompts") if getattr(granted, kind)]
        return SimpleNamespace(
            name=upstream,
            version="0.0.0",
            protocol_version="2025-11-25",
            instructions=granted.instructions,
            capabilities=json.dumps({kind: {} for kind in offered}),
        )

    def ping(self, upstream: str) -> None:
        self._granted(upstream)

    def list_tools(self, upstream: str) -> list[Method]:
        return [method for method, _ in self._granted(upstream).tools.values()]

    def call_tool(self, upstream: str, tool: str, arguments: str) -> Output:
        granted = self._granted(upstream)
        if tool not in granted.tools:
            raise Denied(f"the tool `{tool}` is not granted; use `host.mcp.upstream(...).tool`")
        granted.calls.append((tool, json.loads(arguments)))
        _, result = granted.tools[tool]
        return answer(result, arguments)

    def list_resources(self, upstream: str) -> str:
        return json.dumps([{"uri": uri, "name": uri} for uri in self._granted(upstream).resources])

    def list_resource_templates(self, upstream: str) -> str:
        return _json.dumps(self._granted(upstream).resource_templates, "the templates")

    def read_resource(self, upstream: str, uri: str) -> list[Content]:
        return [Resource(uri, _find(self._granted(upstream).resources, uri, "resource"))]

    def list_prompts(self, upstream: str) -> str:
        return json.dumps([{"name": name} for name in self._granted(upstream).prompts])

    def get_prompt(self, upstream: str, prompt: str, arguments: str) -> str:
        text = _find(self._granted(upstream).prompts, prompt, "prompt")
        content = {"type": "text", "text": text.format_map(json.loads(arguments))}
        return json.dumps({"messages": [{"role": "user", "content": content}]})

    def _granted(self, upstream: str) -> FakeUpstream:
        if upstream not in self._upstreams:
            raise Denied(f"the upstream `{upstream}` is not granted; use `host.mcp.upstream`")
        return self._upstreams[upstream]


def answer(result: object, arguments: str) -> Output:
    """What a call gets from the `result` that a test gave."""
    if callable(result):
        result = result(**json.loads(arguments))
    if isinstance(result, Error):
        raise result
    return _returns.by_value(result)


def _find(items: Mapping[str, T], name: str, kind: str) -> T:
    if name not in items:
        raise NotFound(f"there is no {kind} `{name}`")
    return items[name]
