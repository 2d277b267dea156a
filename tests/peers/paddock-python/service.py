"""An echo service on Paddock's SDK."""

from paddock_sdk import method, service


@service
class EchoService:
    """Returns what it is sent."""

    @method(read_only=True)
    def to_echo(self, text: str) -> str:
        """Returns the text unchanged."""
        return text
