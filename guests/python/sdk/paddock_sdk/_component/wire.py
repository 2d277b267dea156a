"""Converts the SDK's values to the generated bindings' own.

The bindings trap on a value of the wrong type, so everything that goes to them is checked here.
"""

import dataclasses
import functools
from collections.abc import Callable
from enum import Enum
from typing import Any, get_args, get_origin, get_type_hints

from wit_world.imports import timers as wit_timers
from wit_world.imports import types as wit

from .. import _json, errors
from .._json import Mismatch, at
from .._method import Method
from .._output import Audio, Block, Content, Image, Output, Resource, Text
from ..timers import Schedule

Lowerer = Callable[[Any], Any]


@functools.cache
def lowerer(hint: Any) -> Lowerer:
    """Makes what the bindings declare as `hint`.

    A record is made from any object with its fields, and an enum from the name of its case.
    """
    parts = get_args(hint)
    if hint in _OWN_TYPES:
        return _OWN_TYPES[hint]
    if type(None) in parts:
        [present] = (lowerer(part) for part in parts if part is not type(None))
        return lambda value: None if value is None else present(value)
    if get_origin(hint) is list:
        item = lowerer(parts[0])
        return lambda value: [at(index, item, each) for index, each in enumerate(value)]
    if get_origin(hint) is tuple:
        items = [lowerer(part) for part in parts]
        return lambda value: tuple(item(each) for item, each in zip(items, value, strict=True))
    if issubclass(hint, Enum):
        return functools.partial(_case, {case_name(case): case for case in hint})
    if dataclasses.is_dataclass(hint):
        return _record(hint)
    return functools.partial(_checked, hint)


def _record(record: Any) -> Lowerer:
    fields = [(name, lowerer(hint)) for name, hint in get_type_hints(record).items()]
    # A field that the SDK leaves out, such as `extra`, is `None`.
    return lambda value: record(
        *(at(name, lower, getattr(value, name, None)) for name, lower in fields)
    )


def _checked(kind: type, value: Any) -> Any:
    if not isinstance(value, kind):
        raise Mismatch(f"must be of type `{kind.__name__}`, not `{type(value).__name__}`")
    return value


def _text(value: object) -> str:
    return _json.unicode(_checked(str, value))


def _bytes(value: object) -> Any:
    return bytes(value) if isinstance(value, bytearray | memoryview) else _checked(bytes, value)


def _number(value: object) -> Any:
    return float(value) if isinstance(value, int) else _checked(float, value)


def case_name(case: Enum) -> str:
    return case.name.lower().replace("_", "-")


def _case(cases: dict[str, Enum], name: str) -> Enum:
    if name not in cases:
        raise Mismatch(f"must be one of {', '.join(cases)}, not {name!r}")
    return cases[name]


def _optional_json(value: object, whole: str) -> str | None:
    return None if value is None else _json.dumps(value, whole)


def _content(part: Content) -> wit.Content:
    match part:
        case Text(text):
            return wit.Content_Text(_text(text))
        case Image():
            return wit.Content_Image(lowerer(wit.Media)(part))
        case Audio():
            return wit.Content_Audio(lowerer(wit.Media)(part))
        case Resource(uri, body, mime_type):
            mime_type = None if mime_type is None else _text(mime_type)
            return wit.Content_Resource(wit.EmbeddedResource(_text(uri), mime_type, _body(body)))
        case Block(fields):
            return wit.Content_Block(_json.dumps(fields, "a block"))
    raise Mismatch(f"cannot be of type `{type(part).__name__}`")


def _body(body: str | bytes) -> wit.ResourceBody:
    if isinstance(body, str):
        return wit.ResourceBody_Text(_text(body))
    return wit.ResourceBody_Blob(_bytes(body))


def _output(output: Output) -> wit.Output:
    structured = output.structured_json
    content = [_content(part) for part in output.content]
    return wit.Output(content, None if structured is None else _text(structured), None)


def _method(method: Method) -> wit.Method:
    named = {"title": method.title, "alias": method.alias}
    extra = {key: value for key, value in named.items() if value}
    return wit.Method(
        _text(method.name),
        _text(method.description),
        _json.dumps(method.input_schema, "an input schema"),
        _optional_json(method.output_schema, "an output schema"),
        _optional_json(method.annotations or None, "annotations"),
        _optional_json(extra or None, "a method"),
    )


def _schedule(schedule: Schedule) -> wit_timers.Schedule:
    if schedule[0] == "cron":
        return wit_timers.Schedule_Cron(lowerer(wit_timers.Cron)(schedule[1]))
    case = wit_timers.Schedule_After if schedule[0] == "after" else wit_timers.Schedule_At
    return case(schedule[1])


_OWN_TYPES: dict[object, Lowerer] = {
    str: _text,
    bytes: _bytes,
    float: _number,
    wit.Content: _content,
    wit.Output: _output,
    wit.Method: _method,
    wit_timers.Schedule: _schedule,
}


def lower_error(error: errors.Error) -> wit.Error:
    """It never fails: details that cannot be sent are named in the message instead."""
    message, details = error.message, None
    try:
        details = _optional_json(error.details, "the details")
    except Exception as problem:
        message += f" ({errors.from_exception(problem).message})"
    kind = error.kind if error.kind in errors.BY_KIND else "failed"
    return wit.Error(lowerer(wit.ErrorKind)(kind), _json.printable(message), details)
