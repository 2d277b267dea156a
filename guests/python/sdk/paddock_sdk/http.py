"""A blocking HTTP call to a server that the binding was granted. Redirects are not followed."""

import functools
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, overload
from urllib.parse import urlencode

from . import _host, _json, _shapes
from .errors import Failed, Invalid

T = TypeVar("T")
Headers = Mapping[str, str] | Iterable[tuple[str, str]]

_QUOTED_CHARACTERS = 300
_LONGEST_TIMEOUT_MS = 2**32 - 1
_CHARSET = re.compile(r'charset="?([\w-]+)', re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    """A request as the host gets it."""

    method: str
    url: str
    headers: list[tuple[str, str]]
    body: bytes
    timeout_ms: int | None


@dataclass(frozen=True)
class Response:
    """A whole response, of any status. A header's name is in lower case, and may repeat."""

    status: int
    headers: list[tuple[str, str]]
    body: bytes

    def header(self, name: str) -> str | None:
        """The first header of this name, in any letter case."""
        return next((value for key, value in self.headers if key == name.lower()), None)

    @property
    def text(self) -> str:
        """The body in its declared charset, or else UTF-8, with wrong bytes replaced."""
        declared = _CHARSET.search(self.header("content-type") or "")
        try:
            return self.body.decode(declared[1] if declared else "utf-8", errors="replace")
        except (LookupError, UnicodeError):
            return self.body.decode(errors="replace")

    @overload
    def json(self) -> Any: ...
    @overload
    def json(self, into: type[T]) -> T: ...
    def json(self, into: object = Any) -> object:
        """Parses the body, and converts it if a type is given."""
        try:
            value = _json.loads(self.text)
        except ValueError as error:
            raise Failed(f"the response is not JSON: {error}") from None
        return _shapes.convert(value, into, "the response", Failed)

    def success(self) -> "Response":
        """Raises `Failed`, quoting the start of the body, for any status but 2xx."""
        if not 200 <= self.status < 300:
            raise Failed(f"the server answered {self.status}: {self.text[:_QUOTED_CHARACTERS]}")
        return self


class Interface(Protocol):
    """`paddock:service/http`."""

    def send(self, request: Request) -> Response: ...


_http: Interface = _host.link("http")


def request(
    method: str,
    url: str,
    *,
    params: Mapping[str, object] | None = None,
    headers: Headers = (),
    body: bytes | str | None = None,
    json: object = None,
    form: Mapping[str, object] | None = None,
    timeout: float | None = None,
) -> Response:
    """Sends a request and waits for the whole response.

    Args:
        params: Added to the URL's query. A list repeats its name, and `None` is left out.
        body: Sent as it is; text as UTF-8.
        json: Sent as JSON, with that content type unless `headers` has one.
        form: Sent URL-encoded, likewise.
        timeout: Seconds for the whole exchange. By default it has until the call's deadline.
    """
    pairs = headers.items() if isinstance(headers, Mapping) else headers
    sent = [(name.lower(), value) for name, value in pairs]
    content, content_type = _content(body, json, form)
    if content_type and all(name != "content-type" for name, _ in sent):
        sent.append(("content-type", content_type))
    if query := _urlencode(params or {}):
        url = url.partition("#")[0]
        url += ("&" if "?" in url else "?") + query
    reply = _http.send(Request(method.upper(), url, sent, content, _milliseconds(timeout)))
    return Response(reply.status, reply.headers, reply.body)


get = functools.partial(request, "GET")
post = functools.partial(request, "POST")
put = functools.partial(request, "PUT")
patch = functools.partial(request, "PATCH")
delete = functools.partial(request, "DELETE")


def _content(
    body: bytes | str | None, json: object, form: Mapping[str, object] | None
) -> tuple[bytes, str | None]:
    if sum(given is not None for given in (body, json, form)) > 1:
        raise TypeError("a request takes only one of `body`, `json` and `form`")
    if json is not None:
        return _json.dumps(json, "the request").encode(), "application/json"
    if form is not None:
        return _urlencode(form).encode(), "application/x-www-form-urlencoded"
    return (body.encode() if isinstance(body, str) else body or b""), None


def _urlencode(fields: Mapping[str, object]) -> str:
    given = {name: value for name, value in fields.items() if value is not None}
    return urlencode(given, doseq=True)


def _milliseconds(seconds: float | None) -> int | None:
    if seconds is None:
        return None
    if not seconds > 0:
        raise Invalid(f"a timeout must be more than 0 seconds, not {seconds}")
    return math.ceil(min(seconds * 1000, _LONGEST_TIMEOUT_MS))
