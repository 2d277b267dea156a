"""Calls a service through JSON, with the checks that the real host makes."""

import contextlib
import json
import logging
from collections.abc import Iterator, Mapping
from typing import Any, Generic, TypeVar

from .. import _host, _json
from .._definition import Definition
from .._instance import Instance
from .._logs import HostHandler
from .._method import Method
from .._output import Content, Output
from .._web import WebRequest
from ..errors import Failed, Invalid, NotFound
from ..http import Response
from .binding import FakeBinding
from .directory import FakeDirectory
from .http import FakeHttp
from .mcp import FakeMcp
from .process import FakeProcess
from .schemas import validate
from .secrets import FakeSecrets, FakeSecretStore
from .services import FakeServices
from .store import FakeStore
from .timers import FakeTimers
from .user import FakeUser

S = TypeVar("S")


class FakeHost(Generic[S]):
    """One binding of a service, with one instance, which is initialized on first use.

    Inside `with host:` a test can also call the service's functions directly, and leaving the
    block runs `stop`.
    """

    def __init__(
        self, service: type[S], *, name: str = "Test", config: Mapping[str, object] | None = None
    ) -> None:
        self.binding = FakeBinding(name, config or {})
        self.directory = FakeDirectory()
        self.http = FakeHttp()
        self.mcp = FakeMcp()
        self.process = FakeProcess()
        self.secrets = FakeSecrets()
        self.secret_store = FakeSecretStore()
        self.services = FakeServices()
        self.store = FakeStore()
        self.timers = FakeTimers()
        self.user = FakeUser()
        self._definition = Definition(service)
        self._instance: Instance | None = None
        self._blocks = contextlib.ExitStack()

    def call(self, method: str, arguments: Mapping[str, object] | None = None) -> Output:
        """Calls a method by its name, such as `ToGreet`. A failure raises its `Error`."""
        described = next((it for it in self.methods() if it.name == method), None)
        if described is None:
            raise NotFound(f"there is no method `{method}`")
        text = _json.dumps(arguments or {}, "the arguments")
        validate(text, described.input_schema, "the arguments", Invalid)
        with self._connected():
            output = self._started().invoke(method, text)
        if described.output_schema is not None:
            if output.structured_json is None:
                raise Failed("the result has no structured data, but has a schema")
            validate(output.structured_json, described.output_schema, "the result", Failed)
        try:
            _json.unicode(output.text)
        except _json.Mismatch as mismatch:
            raise Failed(mismatch.describe("the result")) from None
        return output

    def methods(self) -> list[Method]:
        """The methods, with their descriptions and schemas."""
        with self._connected():
            return self._started().methods()

    def instructions(self) -> str:
        """The service's rules for the agent."""
        with self._connected():
            return self._started().instructions()

    def resources(self) -> list[dict[str, Any]]:
        """MCP's description of each resource."""
        with self._connected():
            return list(json.loads(self._started().resources()))

    def resource_templates(self) -> list[dict[str, Any]]:
        """MCP's description of each resource template."""
        with self._connected():
            return list(json.loads(self._started().resource_templates()))

    def read_resource(self, uri: str) -> list[Content]:
        """Reads a resource, by the service's own URI for it."""
        with self._connected():
            return self._started().read_resource(uri)

    def prompts(self) -> list[dict[str, Any]]:
        """MCP's description of each prompt."""
        with self._connected():
            return list(json.loads(self._started().prompts()))

    def get_prompt(self, name: str, arguments: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Fills a listed prompt, and returns MCP's form of it, which has its `messages`."""
        listed = next((it for it in self.prompts() if it["name"] == name), None)
        if listed is None:
            raise NotFound(f"there is no prompt `{name}`")
        text = _json.dumps(arguments or {}, "the arguments")
        required = [it["name"] for it in listed.get("arguments", []) if it.get("required")]
        validate(text, {"required": required}, "the arguments", Invalid)
        with self._connected():
            return dict(json.loads(self._started().get_prompt(name, text)))

    def web(
        self,
        method: str,
        url: str,
        body: bytes | str = b"",
        *,
        headers: Mapping[str, str] | None = None,
    ) -> Response:
        """Sends the web module a request, for a URL such as `/a?b=c`."""
        sent = [(name.lower(), value) for name, value in (headers or {}).items()]
        content = body.encode() if isinstance(body, str) else body
        with self._connected():
            return self._started().web(WebRequest(method.upper(), url, sent, content))

    def wake(self, timer: str, *, missed: bool = False) -> None:
        """Fires a timer now, whenever it is due. Success spends it, unless it is a cron's."""
        with self._connected():
            self.timers.fire(timer, missed, self._started().wake)

    def stop(self) -> None:
        """Ends the instance in order. The next call gets a new one."""
        instance, self._instance = self._instance, None
        if instance:
            with self._connected():
                instance.stop()

    @property
    def service(self) -> S:
        """The object of the service's class."""
        with self._connected():
            service: S = self._started().service
        return service

    @property
    def logs(self) -> list[tuple[str, str]]:
        """The level and message of each line from `logging` or `binding.log`."""
        return self.binding.logs

    def __enter__(self) -> "FakeHost[S]":
        self._blocks.enter_context(self._connected())
        return self

    def __exit__(self, *_: object) -> None:
        with self._blocks:
            self.stop()

    def _started(self) -> Instance:
        if self._instance is None:
            if config := self._definition.config:
                validate(self.binding.config(), config.schema, "the config", Invalid)
            instance = Instance(self._definition)
            instance.initialize()
            self._instance = instance
        return self._instance

    @contextlib.contextmanager
    def _connected(self) -> Iterator[None]:
        outer, level = _host.current, logging.root.level
        _host.current = self
        logging.root.addHandler(_HANDLER)
        logging.root.setLevel(min(level, logging.INFO))
        try:
            yield
        finally:
            _host.current = outer
            logging.root.setLevel(level)
            if outer is None:
                logging.root.removeHandler(_HANDLER)


_HANDLER = HostHandler()
