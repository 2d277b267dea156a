"""An echo tool on ACT's SDK."""

from act_sdk import component, tool


@component
class Echo:
    @tool(description="Returns the text unchanged.", read_only=True)
    async def echo(self, text: str) -> str:
        return text
