"""Marks a class as a service, and gives options to it and to its functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args, overload

from .errors import DefinitionError
from .needs import Need

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])
Scope = Literal["per-binding", "singleton"]
Lifetime = Literal["shared", "session", "call"]

_OPTIONS = "__paddock_options__"


@dataclass(frozen=True)
class ServiceOptions:
    name: str | None
    scope: Scope
    lifetime: Lifetime
    stateless: bool
    auto_initialize: bool | None
    needs: Sequence[Need]

    def __post_init__(self) -> None:
        _check("scope", self.scope, get_args(Scope))
        _check("lifetime", self.lifetime, get_args(Lifetime))
        _check("stateless", self.stateless, (True, False))
        _check("auto_initialize", self.auto_initialize, (True, False, None))
        needs: object = self.needs
        if not isinstance(needs, Sequence) or not all(isinstance(it, Need) for it in needs):
            raise DefinitionError('`needs` is a list such as `[needs.root("/data", "Records")]`')


@dataclass(frozen=True)
class MethodOptions:
    name: str | None = None
    title: str | None = None
    alias: str | None = None
    annotations: dict[str, bool] = field(default_factory=dict)


@overload
def service(cls: Class, /) -> Class: ...
@overload
def service(
    *,
    name: str | None = None,
    scope: Scope = "per-binding",
    lifetime: Lifetime = "shared",
    stateless: bool = False,
    auto_initialize: bool | None = None,
    needs: Sequence[Need] = (),
) -> Callable[[Class], Class]: ...
def service(
    cls: type | None = None,
    /,
    *,
    name: str | None = None,
    scope: Scope = "per-binding",
    lifetime: Lifetime = "shared",
    stateless: bool = False,
    auto_initialize: bool | None = None,
    needs: Sequence[Need] = (),
) -> object:
    """Makes a class the component's service. Each of its public functions is a method.

    Args:
        name: The service's name, if it is not the class's.
        scope: A `singleton` can be bound only once.
        lifetime: Whether an instance serves everyone, one session or one call.
        stateless: Nothing in memory matters between calls, so instances may run side by side.
        auto_initialize: `False` starts it on first use rather than with the host.
        needs: What it expects to be granted.
    """
    options = ServiceOptions(name, scope, lifetime, stateless, auto_initialize, needs)

    def mark(target: object) -> object:
        if not isinstance(target, type):
            raise DefinitionError("`@service` goes on a class, and takes its options by name")
        setattr(target, _OPTIONS, options)
        return target

    return mark if cls is None else mark(cls)


def method(
    misplaced: None = None,
    /,
    *,
    name: str | None = None,
    title: str | None = None,
    alias: str | None = None,
    read_only: bool | None = None,
    destructive: bool | None = None,
    idempotent: bool | None = None,
    open_world: bool | None = None,
) -> Callable[[Function], Function]:
    """Gives a method MCP's hints, a title, or a name other than its function's.

    An `alias` names its tool in a binding with `prefix = false`.
    """
    if misplaced is not None:
        raise DefinitionError(
            "`@method` takes options by name, as in `@method(read_only=True)`; "
            "a public function is a method without it"
        )
    hints = {
        "readOnlyHint": read_only,
        "destructiveHint": destructive,
        "idempotentHint": idempotent,
        "openWorldHint": open_world,
    }
    annotations = {hint: bool(value) for hint, value in hints.items() if value is not None}

    def mark(function: Function) -> Function:
        options = MethodOptions(name, title, alias, annotations)
        setattr(getattr(function, "__func__", function), _OPTIONS, options)
        return function

    return mark


def service_options(candidate: object) -> ServiceOptions | None:
    return vars(candidate).get(_OPTIONS) if isinstance(candidate, type) else None


def method_options(function: object) -> MethodOptions | None:
    return getattr(function, _OPTIONS, None)


def _check(option: str, value: object, allowed: Sequence[object]) -> None:
    if not any(type(value) is type(each) and value == each for each in allowed):
        choices = " or ".join(map(repr, allowed))
        raise DefinitionError(f"`{option}` is {choices}, not {value!r}")
