"""The fake of `user`."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from .. import _json, user
from ..errors import Invalid
from .schemas import validate

_SIMPLE_TYPES = ("string", "number", "integer", "boolean")


class Asked(NamedTuple):
    name: str
    message: str
    schema: dict[str, Any]


class FakeUser(user.Interface):
    """Declines each question that a test did not set up. A test may read `questions`."""

    def __init__(self) -> None:
        self.questions: list[Asked] = []
        self._answers: dict[str, user.Answer[str]] = {}

    def accept(self, question: str, form: Mapping[str, object]) -> None:
        """Fills in each question of this name."""
        self._answers[question] = user.Answer("accepted", _json.dumps(form, "the answer"))

    def dismiss(self, question: str) -> None:
        """Closes each question of this name without choosing."""
        self._answers[question] = user.Answer("dismissed")

    def ask(self, question: user.Question) -> user.Answer[str]:
        schema = json.loads(question.schema)
        _check_form(schema)
        self.questions.append(Asked(question.name, question.message, schema))
        answer = self._answers.get(question.name, user.Answer("declined"))
        if answer.value is None:
            return answer
        fields = schema["properties"].items()
        defaults = {name: it["default"] for name, it in fields if it.get("default") is not None}
        filled = json.dumps(defaults | json.loads(answer.value))
        validate(filled, schema, "the answer", Invalid)
        return user.Answer("accepted", filled)


def _check_form(schema: dict[str, Any]) -> None:
    if schema.get("type") != "object" or "properties" not in schema:
        raise Invalid("a form is an object with `properties`")
    for name, field in schema["properties"].items():
        # The host takes "or null" to mean that the field is optional.
        choices = [it for it in field.get("anyOf", [field]) if it.get("type") != "null"]
        if len(choices) != 1 or not _fits_a_form(choices[0]):
            raise Invalid(f"`{name}` in a form must be a string, a number, a boolean or an enum")


def _fits_a_form(field: dict[str, Any]) -> bool:
    if field.get("type") == "array":
        return any(key in field.get("items", {}) for key in ("enum", "anyOf"))
    return field.get("type") in _SIMPLE_TYPES
