"""The service that the behaviour suite runs in every language."""

import logging
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paddock_sdk import (
    ListedResource,
    NotFound,
    Output,
    Prompt,
    ResourceTemplate,
    WebRequest,
    WebResponse,
    binding,
    directory,
    http,
    mcp,
    method,
    needs,
    secrets,
    service,
    user,
)

from lasting import Lasting

TOTAL = "count://total"


@dataclass
class Config:
    """The sampler's settings.

    Attributes:
        greeting: The word that a greeting starts with.
    """

    greeting: str = "Hello"


@dataclass
class Measurement:
    bytes: int
    text: str


@dataclass
class Page:
    status: int
    body: str


@dataclass
class Amount:
    by: int
    reason: str | None = None


@service(
    needs=[
        needs.root("/data", "Files to write and read", write=True, optional=True),
        needs.directory("To list the bindings", optional=True),
        needs.program("sh", "To run scripts", optional=True),
        needs.service("T.ToCount", "To count elsewhere", optional=True),
        needs.public("/count", "To show the total to anyone", optional=True),
    ]
)
class SamplerService(Lasting):
    """Shows what a service can do."""

    def __init__(self) -> None:
        self.count = 0

    def initialize(self, config: Config) -> None:
        self.greeting = config.greeting

    def instructions(self) -> str:
        return "Sample freely."

    def resources(self) -> list[ListedResource]:
        return [ListedResource(TOTAL, "total", mime_type="text/plain")]

    def resource_templates(self) -> list[ResourceTemplate]:
        return [ResourceTemplate("count://{name}", "counts")]

    def read_resource(self, uri: str) -> str | None:
        return str(self.count) if uri == TOTAL else None

    def prompts(self) -> list[Prompt]:
        return [Prompt("greet", "Greets someone.", required={"name": "Whom to greet."})]

    def get_prompt(self, name: str, arguments: dict[str, str]) -> str:
        return self.to_greet(arguments["name"])

    def web(self, request: WebRequest) -> WebResponse | None:
        match request.method, request.path:
            case "GET", "/count":
                return WebResponse.of_json(self.count)
            case "POST", "/count":
                self.count += int(request.form["by"])
                return WebResponse.redirect("/count")
        return None

    def to_count(self, by: int = 1) -> int:
        """Adds to the running total, and returns it.

        Args:
            by: How much to add.
        """
        self.count += by
        return self.count

    @method(read_only=True)
    def to_greet(self, name: str) -> str:
        """Greets someone.

        Args:
            name: Whom to greet.
        """
        return f"{self.greeting}, {name}!"

    @method(read_only=True)
    def to_measure(self, text: str) -> Measurement:
        """Returns a text with its length in UTF-8.

        Args:
            text: What to measure.
        """
        return Measurement(len(text.encode()), text)

    def to_write(self, path: str, text: str) -> None:
        """Writes a file.

        Args:
            path: Where to write.
            text: What to write, as UTF-8.
        """
        Path(path).write_bytes(text.encode())

    @method(read_only=True)
    def to_read(self, path: str) -> str:
        """Returns a file's text.

        Args:
            path: Which file.
        """
        return Path(path).read_bytes().decode()

    def to_fetch(self, url: str, body: str | None = None) -> Page:
        """Makes an HTTP request.

        Args:
            url: Where to send it.
            body: What to POST. Without it, the request is a GET.
        """
        response = http.get(url) if body is None else http.post(url, body=body)
        return Page(response.status, response.text)

    def to_relay(self, tool: str, arguments: dict[str, Any]) -> Output:
        """Calls a tool of the upstream named `server`.

        Args:
            tool: The tool's name.
            arguments: The tool's arguments.
        """
        return mcp.Upstream("server").call_tool(tool, arguments)

    def to_reveal(self, name: str) -> str:
        """Returns a secret's value.

        Args:
            name: Which secret.
        """
        return secrets.reveal(name)

    def to_fail(self, message: str) -> None:
        """Fails with a `not-found` error.

        Args:
            message: The error's message.
        """
        raise NotFound(message)

    def to_throw(self, message: str) -> None:
        """Raises an ordinary exception.

        Args:
            message: The exception's message.
        """
        raise RuntimeError(message)

    def to_roll(self) -> str:
        """Returns random hex digits."""
        return random.randbytes(16).hex()

    def to_log(self, message: str) -> None:
        """Prints a message, and logs it as a warning.

        Args:
            message: What to say.
        """
        print(message)
        logging.warning(message)

    def to_ask(self, message: str) -> str:
        """Asks how much to add to the running total, and returns what the person did.

        Args:
            message: The question.
        """
        answer = user.ask("amount", message, Amount)
        if answer.value:
            self.count += answer.value.by
        return answer.action

    @method(alias="announce")
    def to_announce(self, message: str) -> None:
        """Reports progress, sends an event, and says that the total has changed.

        Args:
            message: What to say.
        """
        binding.progress(0.5, 2, message)
        binding.progress(2)
        binding.emit("announced", message)
        binding.resource_updated(TOTAL)

    def to_list_bindings(self) -> str:
        """Returns the names of the host's bindings, a line for each."""
        return "".join(f"{it.name}\n" for it in directory.bindings())

    def reset(self) -> None:
        """Sets the running total to 0."""
        self.count = 0
