"""Reads a service's class into its methods and hooks, and finds its mistakes."""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import _decorators, _docstrings, _json, _members, _returns
from ._method import Method
from ._shapes import Shape, Shaper, within
from .errors import DefinitionError

_HOOKS = {
    "initialize": ((0, 1), "initialize(self, config: Config)"),
    "instructions": ((0,), "instructions(self)"),
    "stop": ((0,), "stop(self)"),
    "dynamic_methods": ((1,), "dynamic_methods(self, declared)"),
    "invoke_dynamic": ((2,), "invoke_dynamic(self, method, arguments)"),
    "resources": ((0,), "resources(self)"),
    "resource_templates": ((0,), "resource_templates(self)"),
    "read_resource": ((1,), "read_resource(self, uri)"),
    "prompts": ((0,), "prompts(self)"),
    "get_prompt": ((2,), "get_prompt(self, name, arguments)"),
    "wake": ((1,), "wake(self, wake_up)"),
    "web": ((1,), "web(self, request)"),
}
"""For each reserved name, how many parameters it may have, and how it is written."""

_COMPANIONS = {
    "invoke_dynamic": "dynamic_methods",
    "resources": "read_resource",
    "resource_templates": "read_resource",
    "prompts": "get_prompt",
    "get_prompt": "prompts",
}
"""The hooks that are of no use without another."""

_OFFERS = {
    "instructions": "instructions",
    "stop": "stop",
    "read_resource": "resources",
    "get_prompt": "prompts",
    "wake": "wake",
    "web": "web",
}
"""The optional export that each of these hooks implements."""

_SERVICE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{0,63}")
_METHOD_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,127}")
_ALIAS = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Declared(NamedTuple):
    """A method that is a function of the class."""

    method: Method
    attribute: str
    arguments: Shape
    returns: _returns.Returns


class _Function(NamedTuple):
    attribute: str
    body: Callable[..., object]
    takes_self: bool


class Definition:
    """All that is known of a service without running it."""

    def __init__(self, cls: type) -> None:
        options = _decorators.service_options(cls)
        if options is None:
            raise DefinitionError(f"{cls!r} is not a class with `@service` on it")
        self.cls = cls
        self.options = options
        self.name = options.name or cls.__name__
        self.description = _docstrings.of(cls).description
        self.declared: dict[str, Declared] = {}
        self.hooks: set[str] = set()
        self.config: Shape | None = None
        for function in _functions(cls):
            with within(f"{cls.__name__}.{function.attribute}"):
                self._add(function)
        with within(cls.__name__):
            self._check_class()

    @property
    def offers(self) -> list[str]:
        return [export for hook, export in _OFFERS.items() if hook in self.hooks]

    def _add(self, function: _Function) -> None:
        marked = _decorators.method_options(function.body) is not None
        if function.attribute.startswith("_"):
            if marked:
                raise DefinitionError("it is private, so `@method` cannot make it a method")
            return
        _check_synchronous(function.body)
        if function.attribute not in _HOOKS:
            self._add_method(function)
        elif marked:
            raise DefinitionError("it is a hook, so `@method` cannot make it a method")
        else:
            self._add_hook(function)

    def _add_method(self, function: _Function) -> None:
        options = _decorators.method_options(function.body) or _decorators.MethodOptions()
        name = options.name or _pascal_case(function.attribute)
        if not _METHOD_NAME.fullmatch(name):
            raise DefinitionError(
                f"`{name}` is not up to 128 ASCII letters, digits and `_`, starting with a letter"
            )
        if options.alias is not None and not _ALIAS.fullmatch(options.alias):
            raise DefinitionError("an alias is 1 to 64 ASCII letters, digits, `_` and `-`")
        if name in self.declared:
            raise DefinitionError(f"`{self.declared[name].attribute}` is also named `{name}`")
        parameters = _members.of_function(function.body, takes_self=function.takes_self)
        arguments = Shaper(closed=True).arguments(parameters)
        hints = _members.hints_of(inspect.unwrap(function.body))
        if "return" not in hints:
            raise DefinitionError("it needs a return type, such as `-> str` or `-> None`")
        with within("its return type"):
            returns = _returns.of(hints["return"])
        description = _docstrings.of(function.body).description
        schemas = arguments.schema, returns.schema
        method = Method(
            name, description, *schemas, options.annotations, options.title, options.alias
        )
        _check_json(method)
        self.declared[name] = Declared(method, function.attribute, arguments, returns)

    def _add_hook(self, function: _Function) -> None:
        counts, usage = _HOOKS[function.attribute]
        parameters = _members.parameters_of(function.body, takes_self=function.takes_self)
        if len(parameters) not in counts or any(it.kind is it.KEYWORD_ONLY for it in parameters):
            raise DefinitionError(f"this name is reserved for the hook `def {usage}`")
        self.hooks.add(function.attribute)
        if function.attribute == "initialize" and parameters:
            [config] = _members.of_function(function.body, takes_self=function.takes_self)
            self.config = Shaper(closed=True).whole(config.hint)
            if self.config.schema.get("type") != "object":
                raise DefinitionError(f"`{config.name}` must be a dataclass, TypedDict or dict")
            _check_json(self.config.schema)

    def _check_class(self) -> None:
        if not _SERVICE_NAME.fullmatch(self.name):
            raise DefinitionError(
                f"`{self.name}` is not up to 64 ASCII letters and digits, starting with a letter; "
                'choose a name with `@service(name="...")`'
            )
        for hook, companion in _COMPANIONS.items():
            if hook in self.hooks and companion not in self.hooks:
                raise DefinitionError(f"the hook `{hook}` needs `{companion}` beside it")
        if inspect.isabstract(self.cls):
            raise DefinitionError("it is abstract")
        try:
            inspect.signature(self.cls).bind()
        except TypeError as error:
            raise DefinitionError(
                f"it is created with no arguments ({error}); take settings in `initialize`"
            ) from None


def _functions(cls: type) -> Iterator[_Function]:
    """The functions of the class and its bases, in the order that they were written."""
    members: dict[str, object] = {}
    for base in reversed(cls.__mro__):
        members |= vars(base)
    for attribute, member in members.items():
        body = member.__func__ if isinstance(member, staticmethod | classmethod) else member
        if callable(body) and inspect.isfunction(inspect.unwrap(body)):
            yield _Function(attribute, body, takes_self=not isinstance(member, staticmethod))


def _check_synchronous(body: Callable[..., object]) -> None:
    if inspect.iscoroutinefunction(body) or inspect.isasyncgenfunction(body):
        raise DefinitionError("it cannot be `async`; calls to the host block instead")
    if inspect.isgeneratorfunction(body):
        raise DefinitionError("it cannot `yield`; return a list")


def _check_json(value: object) -> None:
    try:
        _json.dumps(value, "its description")
    except ValueError as error:
        raise DefinitionError(str(error)) from None


def _pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))
