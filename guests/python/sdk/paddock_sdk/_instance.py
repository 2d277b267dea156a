"""Runs a service's class as the contract asks, for the real host and the fake alike."""

import functools
import json
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from . import _offers, _returns, _web, binding, errors, http
from ._definition import Definition
from ._json import Mismatch
from ._logs import log_traceback
from ._method import Method
from ._output import Content, Output
from ._shapes import Shape
from .timers import WakeUp

P = ParamSpec("P")
T = TypeVar("T")


def _contained(function: Callable[P, T]) -> Callable[P, T]:
    """Lets nothing out but an `Error`, not even `SystemExit`."""

    @functools.wraps(function)
    def contained(*arguments: P.args, **named: P.kwargs) -> T:
        try:
            return function(*arguments, **named)
        except errors.Error:
            raise
        except BaseException as exception:
            error = errors.from_exception(exception)
            if isinstance(error, errors.Failed):
                log_traceback(exception)
            raise error from exception

    return contained


class Instance:
    """One object of a service's class, created when it is first needed."""

    def __init__(self, definition: Definition) -> None:
        self._definition = definition

    @functools.cached_property
    def service(self) -> Any:
        return self._definition.cls()

    @_contained
    def initialize(self) -> None:
        service, config = self.service, self._definition.config
        if config:
            service.initialize(_load(config, binding.config(), "the config"))
        elif "initialize" in self._definition.hooks:
            service.initialize()

    @_contained
    def methods(self) -> list[Method]:
        declared = [each.method for each in self._definition.declared.values()]
        if "dynamic_methods" not in self._definition.hooks:
            return declared
        methods = self.service.dynamic_methods(declared)
        if not isinstance(methods, list) or not all(isinstance(it, Method) for it in methods):
            raise TypeError("`dynamic_methods` must return a list of `Method`")
        return methods

    @_contained
    def invoke(self, method: str, arguments: str) -> Output:
        if declared := self._definition.declared.get(method):
            named = _load(declared.arguments, json.loads(arguments), "the arguments")
            return declared.returns.encode(getattr(self.service, declared.attribute)(**named))
        if "invoke_dynamic" in self._definition.hooks:
            return _returns.by_value(self.service.invoke_dynamic(method, json.loads(arguments)))
        raise errors.NotFound(f"there is no method `{method}`")

    @_contained
    def instructions(self) -> str:
        text = self.service.instructions() if "instructions" in self._definition.hooks else ""
        if not isinstance(text, str):
            raise TypeError("`instructions` must return a `str`")
        return text

    @_contained
    def stop(self) -> None:
        if "stop" in self._definition.hooks:
            self.service.stop()

    @_contained
    def resources(self) -> str:
        return self._listing("resources", _offers.ListedResource)

    @_contained
    def resource_templates(self) -> str:
        return self._listing("resource_templates", _offers.ResourceTemplate)

    @_contained
    def read_resource(self, uri: str) -> list[Content]:
        read = self._look_up("read_resource", f"resource `{uri}`", uri)
        parts = read if isinstance(read, list) else [read]
        return Output(*parts).content

    @_contained
    def prompts(self) -> str:
        return self._listing("prompts", _offers.Prompt)

    @_contained
    def get_prompt(self, name: str, arguments: str) -> str:
        filled = self._look_up("get_prompt", f"prompt `{name}`", name, json.loads(arguments))
        return _offers.filled_prompt(filled)

    @_contained
    def wake(self, wake_up: WakeUp) -> None:
        if "wake" not in self._definition.hooks:
            raise errors.NotFound("the service has no hook `wake`")
        self.service.wake(wake_up)

    @_contained
    def web(self, request: _web.WebRequest) -> http.Response:
        return _web.checked(self._look_up("web", "such page", request))

    def _listing(self, hook: str, kind: type) -> str:
        entries = getattr(self.service, hook)() if hook in self._definition.hooks else []
        return _offers.listing(hook, entries, kind)

    def _look_up(self, hook: str, wanted: str, *arguments: object) -> Any:
        """Runs a hook that returns `None` for what it does not have."""
        found = getattr(self.service, hook)(*arguments) if hook in self._definition.hooks else None
        if found is None:
            raise errors.NotFound(f"there is no {wanted}")
        return found


def _load(shape: Shape, value: object, whole: str) -> Any:
    try:
        return shape.load(value)
    except Mismatch as mismatch:
        raise errors.Invalid(mismatch.describe(whole)) from None
    except ValueError as error:
        # A dataclass's own check, in `__post_init__`.
        raise errors.Invalid(f"{whole}: {error}") from error
