"""Describes a service's resources and prompts, and writes them as MCP does."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from . import _json


@dataclass(frozen=True)
class _Described:
    _: KW_ONLY
    title: str | None = None
    description: str | None = None
    mime_type: str | None = None


@dataclass(frozen=True)
class ListedResource(_Described):
    """An entry of the hook `resources`. Clients see its URI behind `paddock://<Binding>/`."""

    uri: str
    name: str


@dataclass(frozen=True)
class ResourceTemplate(_Described):
    """An entry of the hook `resource_templates`: an RFC 6570 template, such as `note:{id}`."""

    uri_template: str
    name: str


@dataclass(frozen=True)
class Prompt:
    """An entry of the hook `prompts`. Clients see its name behind `<Binding>_`.

    Attributes:
        required: The description of each argument that the host insists on, by name.
        optional: The same for the rest.
    """

    name: str
    description: str
    _: KW_ONLY
    title: str | None = None
    required: Mapping[str, str] = field(default_factory=dict)
    optional: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Message:
    """One message of a filled prompt. Its content is text, or any MCP content block."""

    role: Literal["user", "assistant"]
    content: str | Mapping[str, object]


_MCP_KEYS = {"mime_type": "mimeType", "uri_template": "uriTemplate"}


def listing(hook: str, entries: object, kind: type) -> str:
    """An entry may also be in MCP's own form, as an upstream's are."""
    if not isinstance(entries, list) or not all(isinstance(it, (kind, Mapping)) for it in entries):
        raise TypeError(f"`{hook}` must return a list of `{kind.__name__}`")
    written = [it if isinstance(it, Mapping) else _entry(it) for it in entries]
    return _json.dumps(written, f"the {hook}")


def _entry(entry: object) -> dict[str, object]:
    fields = {_MCP_KEYS.get(key, key): it for key, it in vars(entry).items() if it is not None}
    if isinstance(entry, Prompt):
        del fields["required"], fields["optional"]
        fields["arguments"] = [
            {"name": name, "description": description, "required": name in entry.required}
            for name, description in {**entry.required, **entry.optional}.items()
        ]
    return fields


def filled_prompt(filled: object) -> str:
    if isinstance(filled, str):
        filled = [Message("user", filled)]
    if isinstance(filled, list) and all(isinstance(it, Message) for it in filled):
        filled = {"messages": [{"role": it.role, "content": _block(it.content)} for it in filled]}
    if not isinstance(filled, Mapping):
        raise TypeError("`get_prompt` must return a `str`, a list of `Message` or a dict")
    return _json.dumps(filled, "the prompt")


def _block(content: object) -> object:
    return {"type": "text", "text": content} if isinstance(content, str) else content
