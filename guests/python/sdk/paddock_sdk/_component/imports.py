"""The real host: every function that the WIT imports, in the SDK's own types."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, get_type_hints

import wit_world.imports
from componentize_py_types import Err

from .._json import Mismatch, at
from . import lifting, wire


def real_host() -> SimpleNamespace:
    names = [module.name for module in pkgutil.iter_modules(wit_world.imports.__path__)]
    return SimpleNamespace(**{name: _interface(name) for name in names})


def _interface(name: str) -> SimpleNamespace:
    module = importlib.import_module(f"wit_world.imports.{name}")
    return SimpleNamespace(
        **{
            function_name: _wrapped(f"{name}.{function_name}", function)
            for function_name, function in inspect.getmembers(module, inspect.isfunction)
            if function.__module__ == module.__name__
        }
    )


def _wrapped(name: str, function: Callable[..., object]) -> Callable[..., Any]:
    hints = get_type_hints(function)
    parameters = [(it, wire.lowerer(hints[it])) for it in inspect.signature(function).parameters]

    def call(*arguments: object) -> Any:
        try:
            lowered = [
                at(parameter, lower, argument)
                for (parameter, lower), argument in zip(parameters, arguments, strict=True)
            ]
        except Mismatch as mismatch:
            raise TypeError(mismatch.describe(f"the call to `{name}`")) from None
        try:
            returned = function(*lowered)
        except Err as failure:
            raise lifting.lift_error(failure.value) from None
        return lifting.lift(returned)

    return call
