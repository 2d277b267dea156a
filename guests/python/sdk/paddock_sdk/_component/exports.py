"""The component's exports, which componentize-py finds here by their interfaces' names."""

from collections.abc import Callable
from typing import Any

from componentize_py_types import Err
from wit_world import exports
from wit_world.imports import types as wit

from .. import _json, binding, errors
from . import snapshot, wire

_frozen = snapshot.take()
_instance = _frozen.instance


def _answer(lower: wire.Lowerer, function: Callable[..., object], *arguments: str) -> Any:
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
