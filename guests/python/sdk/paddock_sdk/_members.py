"""Lists the named parts of a function, a dataclass or a TypedDict."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from . import _docstrings
from .errors import DefinitionError

NO_DEFAULT: Any = dataclasses.MISSING


class Member(NamedTuple):
    name: str
    hint: Any
    description: str
    required: bool
    default: object = NO_DEFAULT


def hints_of(owner: object) -> dict[str, Any]:
    try:
        return get_type_hints(owner, include_extras=True)
    except Exception as error:
        raise DefinitionError(f"its type hints cannot be read: {error}") from None


def is_record(hint: object) -> bool:
    return isinstance(hint, type) and (dataclasses.is_dataclass(hint) or is_typed_dict(hint))


def is_typed_dict(hint: object) -> bool:
    # `typing.is_typeddict` does not know the one from `typing_extensions`.
    return hasattr(hint, "__required_keys__")


def of_record(record: Any, *, settable_only: bool) -> list[Member]:
    hints = hints_of(record)
    described: dict[str, str] = {}
    for base in reversed(record.__mro__):
        described |= _docstrings.of(base).entries
    if is_typed_dict(record):
        return [_key(record, name, hint, described.get(name, "")) for name, hint in hints.items()]
    if any(isinstance(hint, dataclasses.InitVar) for hint in hints.values()):
        raise DefinitionError("an `InitVar` has no JSON form; make it a field")
    return [
        Member(
            field.name,
            hints[field.name],
            described.get(field.name, ""),
            field.default is NO_DEFAULT and field.default_factory is NO_DEFAULT,
            field.default,
        )
        for field in dataclasses.fields(record)
        if field.init or not settable_only
    ]


def _key(typed_dict: Any, name: str, hint: object, description: str) -> Member:
    required = name in typed_dict.__required_keys__
    # `__required_keys__` misses a qualifier in a hint that is written as text.
    while (qualifier := qualifier_of(hint)) is not None:
        required = {"Required": True, "NotRequired": False}.get(qualifier, required)
        hint = get_args(hint)[0]
    return Member(name, hint, description, required)


def qualifier_of(hint: object) -> str | None:
    """Goes by name, because Python 3.10 has these only in `typing_extensions`."""
    name = getattr(get_origin(hint), "_name", None)
    return name if name in ("Required", "NotRequired", "ReadOnly") else None


def of_function(function: Callable[..., object], *, takes_self: bool) -> list[Member]:
    parameters = parameters_of(function, takes_self=takes_self)
    hints = hints_of(inspect.unwrap(function))
    described = _docstrings.of(function).entries
    if strays := described.keys() - {parameter.name for parameter in parameters}:
        raise DefinitionError(f"its docstring describes `{min(strays)}`, which is not a parameter")
    members = []
    for parameter in parameters:
        name = parameter.name
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise DefinitionError(f"`{name}` cannot be passed by name, as every argument is")
        if name not in hints:
            raise DefinitionError(f"`{name}` needs a type hint, such as `{name}: str`")
        required = parameter.default is parameter.empty
        default = NO_DEFAULT if required else parameter.default
        members.append(Member(name, hints[name], described.get(name, ""), required, default))
    return members


def parameters_of(function: Callable[..., object], *, takes_self: bool) -> list[inspect.Parameter]:
    parameters = list(inspect.signature(function).parameters.values())
    if not takes_self:
        return parameters
    if not parameters or parameters[0].name not in ("self", "cls"):
        raise DefinitionError("its first parameter must be `self`")
    return parameters[1:]
