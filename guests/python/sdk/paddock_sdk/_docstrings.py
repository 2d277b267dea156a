"""Reads descriptions from docstrings."""

import inspect
import re
from typing import NamedTuple

_HEADING = re.compile(r"(Args|Arguments|Parameters|Attributes):")
_ENTRY = re.compile(r"(\w+)\s*(?:\(.*?\))?:(.*)")


class Docstring(NamedTuple):
    description: str
    entries: dict[str, str]
    """What its `Args:` or `Attributes:` section says of each name."""


def of(owner: object) -> Docstring:
    """Splits the docstring of a function or class."""
    text = owner.__doc__ or ""
    # `dataclass` makes one up from the signature.
    if isinstance(owner, type) and text.startswith(f"{owner.__name__}("):
        text = ""
    lines = inspect.cleandoc(text).splitlines()
    if _HEADING.match(text):
        # Under a heading on the very first line, `cleandoc` took the entries' indent too.
        lines[1:] = [f" {line}" for line in lines[1:]]
    prose: list[str] = []
    section: list[str] = []
    inside = False
    for line in lines:
        if _HEADING.fullmatch(line.rstrip()):
            inside = True
        elif inside and not line[:1].strip():
            section.append(line)
        else:
            inside = False
            prose.append(line)
    return Docstring("\n".join(prose).strip(), _entries(section))


def _entries(section: list[str]) -> dict[str, str]:
    entries: dict[str, str] = {}
    name = None
    # The added line makes `cleandoc` remove the margin that all the others share.
    for line in inspect.cleandoc("\n".join(["", *section])).splitlines():
        if entry := _ENTRY.match(line):
            name = entry[1]
            entries[name] = entry[2].strip()
        elif name:
            entries[name] = f"{entries[name]} {line.strip()}".strip()
    return entries
