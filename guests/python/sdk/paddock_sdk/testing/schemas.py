"""Checks a value against its schema, as the real host does."""

import json
from typing import Any

import jsonschema

from .. import _json
from ..errors import Error


def validate(text: str, schema: dict[str, Any], whole: str, kind: type[Error]) -> None:
    problems = jsonschema.Draft202012Validator(schema).iter_errors(json.loads(text))
    if problem := jsonschema.exceptions.best_match(problems):
        mismatch = _json.Mismatch(f"must match the schema: {problem.message}")
        mismatch.steps.extend(problem.absolute_path)
        raise kind(mismatch.describe(whole))
