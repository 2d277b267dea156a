"""The component's exports, which componentize-py finds here by their interfaces' names."""

from collections.abc import Callable
from typing import Any

from componentize_py_types import Err
from wit_world import exports
from wit_world.exports import wake as wit_wake
from wit_world.imports import http as wit_http
from wit_world.imports import types as wit

from .. import _json, binding, errors
from .._web import WebRequest
from . import lifting, snapshot, wire

_frozen = snapshot.take()
_instance = _frozen.instance


def _answer(lower: wire.Lowerer, function: Callable[..., object], *arguments: object) -> Any:
    """Raises only `Err`. Anything else would be a trap."""
    try:
        _frozen.thaw()
        returned = function(*arguments)
        try:
            return lower(returned)
        except _json.Mismatch as mismatch:
            raise errors.Failed(mismatch.describe("the result")) from None
    except BaseException as exception:
        error = wire.lower_error(errors.from_exception(exception))
    raise Err(error)


def _nothing(_: None) -> None:
    return None


def _unanswerable(hook: str, function: Callable[[], object]) -> str:
    """For an export that cannot return an error, and so logs it."""
    try:
        return str(_answer(lambda text: _json.printable(text or ""), function))
    except Err as failure:
        binding.log("error", f"`{hook}` failed: {failure.value.message}")
        return ""


_lower_methods = wire.lowerer(list[wit.Method])
_lower_output = wire.lowerer(wit.Output)
_lower_contents = wire.lowerer(list[wit.Content])
_lower_response = wire.lowerer(wit_http.Response)


class Service(exports.Service):
    def identity(self) -> wit.ServiceIdentity:
        return _frozen.identity

    def initialize(self) -> None:
        _answer(_nothing, _instance.initialize)

    def methods(self) -> list[wit.Method]:
        methods: list[wit.Method] = _answer(_lower_methods, _instance.methods)
        return methods

    def invoke(self, method: str, arguments: str) -> wit.Output:
        output: wit.Output = _answer(_lower_output, _instance.invoke, method, arguments)
        return output


class Instructions(exports.Instructions):
    def instructions(self) -> str:
        return _unanswerable("instructions", _instance.instructions)


class Stop(exports.Stop):
    def stop(self) -> None:
        _unanswerable("stop", _instance.stop)


class Resources(exports.Resources):
    def list_resources(self) -> str:
        return str(_answer(str, _instance.resources))

    def list_resource_templates(self) -> str:
        return str(_answer(str, _instance.resource_templates))

    def read_resource(self, uri: str) -> list[wit.Content]:
        return list(_answer(_lower_contents, _instance.read_resource, uri))


class Prompts(exports.Prompts):
    def list_prompts(self) -> str:
        return str(_answer(str, _instance.prompts))

    def get_prompt(self, name: str, arguments: str) -> str:
        return str(_answer(str, _instance.get_prompt, name, arguments))


class Wake(exports.Wake):
    def wake(self, wake_up: wit_wake.WakeUp) -> None:
        _answer(_nothing, lambda: _instance.wake(lifting.lift(wake_up)))


class Web(exports.Web):
    def handle(self, request: wit_http.Request) -> wit_http.Response:
        lifted = WebRequest(request.method, request.url, request.headers, request.body)
        response: wit_http.Response = _answer(_lower_response, _instance.web, lifted)
        return response
