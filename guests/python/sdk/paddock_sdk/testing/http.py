"""The fake of `http`. It sends nothing."""

from collections.abc import Callable, Mapping

from .. import _json, http
from ..errors import Denied, Error

Handler = Callable[[http.Request], http.Response]


class FakeHttp(http.Interface):
    """Answers the URLs that a test set up. One that is given with no query matches any query.

    Attributes:
        requests: Each request that was not denied.
    """

    def __init__(self) -> None:
        self.requests: list[http.Request] = []
        self._handlers: dict[tuple[str | None, str], Handler] = {}

    def respond(
        self,
        url: str,
        body: bytes | str = b"",
        *,
        json: object = None,
        status: int = 200,
        headers: Mapping[str, str] | None = None,
        method: str | None = None,
    ) -> None:
        """Gives a URL one response, for one method or for all."""
        sent = {name.lower(): value for name, value in (headers or {}).items()}
        if json is not None:
            body = _json.dumps(json, "the response")
            sent.setdefault("content-type", "application/json")
        content = body.encode() if isinstance(body, str) else body
        response = http.Response(status, list(sent.items()), content)
        self.handle(url, lambda _: response, method=method)

    def fail(self, url: str, error: Error, *, method: str | None = None) -> None:
        """Makes requests to a URL raise an error, such as `Unavailable`."""

        def handler(_: http.Request) -> http.Response:
            raise error

        self.handle(url, handler, method=method)

    def handle(self, url: str, handler: Handler, *, method: str | None = None) -> None:
        """Has a function answer a URL."""
        self._handlers[method and method.upper(), url] = handler

    def send(self, request: http.Request) -> http.Response:
        for url in (request.url, request.url.partition("?")[0]):
            for method in (request.method, None):
                if handler := self._handlers.get((method, url)):
                    self.requests.append(request)
                    return handler(request)
        raise Denied(f"{request.method} {request.url} is not granted; use `host.http.respond`")
