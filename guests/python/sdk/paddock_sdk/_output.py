"""What a call returns."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from . import _json, _shapes
from .errors import Failed

T = TypeVar("T")


@dataclass(frozen=True)
class Text:
    """Plain text. A `str` does as well."""

    text: str


@dataclass(frozen=True)
class Image:
    """A picture: `Image("image/png", data)`."""

    mime_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Audio:
    """A sound: `Audio("audio/wav", data)`."""

    mime_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Resource:
    """A document that has a URI."""

    uri: str
    body: str | bytes
    mime_type: str | None = None


@dataclass(frozen=True)
class Block:
    """Any other MCP content block, such as a resource link."""

    fields: Mapping[str, Any]


Content = Text | Image | Audio | Resource | Block

_ABSENT = object()


@dataclass(init=False)
class Output:
    """A whole result: any parts of content, and perhaps structured data."""

    content: list[Content]
    structured_json: str | None
    """The data stays text, so that an upstream's result passes through unchanged."""

    def __init__(self, *content: Content | str, structured: object = _ABSENT) -> None:
        self.content = [_part(each) for each in content]
        absent = structured is _ABSENT
        self.structured_json = None if absent else _json.dumps(structured, "the result")

    @property
    def structured(self) -> Any:
        """The structured data as parsed JSON, or `None`."""
        return None if self.structured_json is None else json.loads(self.structured_json)

    @property
    def text(self) -> str:
        """The text parts, joined by newlines, or the structured data as JSON if there are none."""
        texts = [text for part in self.content if (text := _text_of(part)) is not None]
        return "\n".join(texts) if texts else self.structured_json or ""

    def parse(self, into: type[T]) -> T:
        """Converts the structured data, or the text as JSON if there is none."""
        try:
            value = _json.loads(self.structured_json or self.text)
        except ValueError as error:
            raise Failed(f"the result is not JSON: {error}") from None
        converted: T = _shapes.convert(value, into, "the result", Failed)
        return converted


def _part(value: object) -> Content:
    if isinstance(value, str):
        return Text(value)
    if not isinstance(value, Content):
        raise TypeError(f"a result's content cannot be of type `{type(value).__name__}`")
    return value


def _text_of(part: Content) -> str | None:
    # Text that carries annotations arrives as a block.
    if isinstance(part, Block) and part.fields.get("type") == "text":
        return part.fields.get("text")
    return part.text if isinstance(part, Text) else None
