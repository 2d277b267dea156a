"""What the hook `web` takes and returns: one request for the pages of the binding."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, overload
from urllib.parse import parse_qsl, unquote

from . import _json, _shapes, http
from .errors import Invalid

T = TypeVar("T")


@dataclass(frozen=True)
class WebRequest:
    """A whole request, from a browser or a program.

    Attributes:
        url: The path and query below the module's root, still percent-encoded: `/a?b=c`.
        headers: Names are in lower case. The host has dropped any that could hold a credential.
    """

    method: str
    url: str
    headers: list[tuple[str, str]]
    body: bytes

    @property
    def path(self) -> str:
        """The path, decoded. It starts with `/`, and may hold `..`."""
        return unquote(self.url.partition("?")[0])

    @property
    def query(self) -> dict[str, str]:
        """The first value of each name in the query."""
        return _fields(self.url.partition("?")[2])

    @property
    def form(self) -> dict[str, str]:
        """The same for a posted form. A browser sends each line break as CRLF."""
        return _fields(self.body.decode(errors="replace"))

    def header(self, name: str) -> str | None:
        """The first header of this name, in any letter case."""
        return next((value for key, value in self.headers if key == name.lower()), None)

    @overload
    def json(self) -> Any: ...
    @overload
    def json(self, into: type[T]) -> T: ...
    def json(self, into: object = Any) -> object:
        """Parses the body, and converts it if a type is given. A wrong one is `Invalid`."""
        try:
            value = _json.loads(self.body.decode())
        except ValueError as error:
            raise Invalid(f"the body is not JSON: {error}") from None
        return _shapes.convert(value, into, "the body", Invalid)


def _fields(encoded: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for name, value in parse_qsl(encoded, keep_blank_values=True):
        fields.setdefault(name, value)
    return fields


class WebResponse(http.Response):
    """An answer to a `WebRequest`. A response from `http` does as well."""

    @classmethod
    def of(
        cls,
        body: str | bytes,
        content_type: str = "text/plain; charset=utf-8",
        *,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
    ) -> "WebResponse":
        """A body of any type. Text is sent as UTF-8."""
        named = {name.lower(): value for name, value in (headers or {}).items()}
        content = body.encode() if isinstance(body, str) else body
        return cls(status, list({"content-type": content_type, **named}.items()), content)

    @classmethod
    def of_html(cls, page: str, *, status: int = 200) -> "WebResponse":
        """A page. Its links must be relative, and others' text must pass through `html.escape`."""
        return cls.of(page, "text/html; charset=utf-8", status=status)

    @classmethod
    def of_json(cls, value: object, *, status: int = 200) -> "WebResponse":
        """Anything that a method could return as data."""
        return cls.of(_json.dumps(value, "the response"), "application/json", status=status)

    @classmethod
    def redirect(cls, path: str) -> "WebResponse":
        """A 303 to a percent-encoded path, which the host takes from the module's root."""
        return cls(303, [("location", path)], b"")


def checked(response: object) -> http.Response:
    if not isinstance(response, http.Response):
        raise TypeError("`web` must return a `WebResponse`")
    # The bindings would trap on a number that does not fit in 16 bits.
    if not isinstance(response.status, int) or not 200 <= response.status <= 599:
        raise ValueError(f"a response's status is from 200 to 599, not {response.status!r}")
    return response
