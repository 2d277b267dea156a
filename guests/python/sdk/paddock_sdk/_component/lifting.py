"""Converts the generated bindings' values to the SDK's own."""

import json
from enum import Enum
from typing import Any

from wit_world.exports import wake as wit_wake
from wit_world.imports import process as wit_process
from wit_world.imports import store as wit_store
from wit_world.imports import timers as wit_timers
from wit_world.imports import types as wit
from wit_world.imports import user as wit_user

from .. import _json, errors, process, store, timers
from .._method import Method
from .._output import Audio, Block, Image, Output, Resource, Text
from .._time import moment
from ..user import Answer
from .wire import case_name


def lift_error(error: wit.Error) -> errors.Error:
    return errors.BY_KIND[case_name(error.kind)](error.message, details=_parsed(error.details))


def lift(value: object) -> Any:
    """A record that the SDK has no type for stays as it is."""
    match value:
        case list():
            return [lift(item) for item in value]
        case Enum():
            return case_name(value)
        case wit.Content_Text(text):
            return Text(text)
        case wit.Content_Image(media):
            return Image(media.mime_type, media.data)
        case wit.Content_Audio(media):
            return Audio(media.mime_type, media.data)
        case wit.Content_Resource(resource):
            return Resource(resource.uri, resource.body.value, resource.mime_type)
        case wit.Content_Block(block):
            return Block(json.loads(block))
        case wit.Output(content, structured):
            output = Output(*lift(content))
            output.structured_json = structured
            return output
        case wit.Method(name, description, input_schema, output_schema, annotations, extra):
            schemas = json.loads(input_schema), _parsed(output_schema)
            title = (_parsed(extra) or {}).get("title")
            return Method(name, description, *schemas, _parsed(annotations) or {}, title)
        case wit_user.Answer_Accepted(form):
            return Answer("accepted", form)
        case wit_user.Answer_Declined():
            return Answer("declined")
        case wit_user.Answer_Dismissed():
            return Answer("dismissed")
        case wit_store.Entry(key, stored):
            return store.Entry(key, stored)
        case wit_timers.Cron(line, zone):
            return timers.Cron(line, zone)
        case wit_timers.Timer(name, payload, due, cron):
            return timers.Timer(name, _json.loads(payload), moment(due), lift(cron))
        case wit_wake.WakeUp(name, payload, due, attempt, missed):
            return timers.WakeUp(name, _json.loads(payload), moment(due), attempt, missed)
        case wit_process.Chunk(start, data, last):
            return process.Chunk(start, data, last)
        case wit_process.Status(id, label, started, ending, stdout_bytes, stderr_bytes):
            sizes = stdout_bytes, stderr_bytes
            return process.Status(process.Process(id), label, moment(started), lift(ending), *sizes)
        case wit_process.Ending_Exited(code):
            return process.Ending("exited", code)
        case wit_process.Ending_Signalled(number):
            return process.Ending("signalled", number)
        case wit_process.Ending_TimedOut():
            return process.Ending("timed-out")
    return value


def _parsed(text: str | None) -> Any:
    return None if text is None else json.loads(text)
