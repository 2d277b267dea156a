"""The fake of `services`."""

import json
from typing import Any

from .. import services
from .._method import Method
from .._output import Output
from ..errors import Denied
from .mcp import answer


class FakeServices(services.Interface):
    """A test may read `calls`: the method and arguments of each one that was not denied."""

    def __init__(self) -> None:
        self.calls: list[tuple[str, dict[str, Any]]] = []
        self._methods: dict[str, tuple[Method, object]] = {}

    def grant(self, method: str | Method, result: object) -> None:
        """Grants `Binding.Method`, whose result is given as that of an upstream's tool is."""
        described = Method(method) if isinstance(method, str) else method
        self._methods[described.name] = (described, result)

    def methods(self) -> list[Method]:
        return [method for method, _ in self._methods.values()]

    def call(self, method: str, arguments: str, timeout_ms: int | None) -> Output:
        if method not in self._methods:
            raise Denied(f"the method `{method}` is not granted; use `host.services.grant`")
        self.calls.append((method, json.loads(arguments)))
        _, result = self._methods[method]
        return answer(result, arguments)
