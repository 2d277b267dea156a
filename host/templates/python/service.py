from paddock_sdk import method, service


@service
class TemplateNameService:
    """Greets people, and counts the greetings."""

    def __init__(self) -> None:
        self.greetings = 0

    def to_greet(self, name: str) -> str:
        """Greets someone by name.

        Args:
            name: Whom to greet.
        """
        self.greetings += 1
        return f"Hello, {name}!"

    @method(read_only=True)
    def to_count_greetings(self) -> int:
        """Returns how many greetings there have been."""
        return self.greetings
