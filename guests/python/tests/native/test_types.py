import enum
import json
from dataclasses import dataclass, field
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, NewType, Optional, TypedDict
from uuid import UUID

import pytest
from paddock_sdk import Invalid, Schema, http
from typing_extensions import NotRequired

from support import hosting


class Color(enum.Enum):
    RED = "red"
    BLUE = "blue"


@dataclass
class Point:
    """A place.

    Attributes:
        x: Across.
    """

    x: int
    y: int = 0


@dataclass
class Label:
    text: str = ""


@dataclass
class Tree:
    children: list["Tree"] = field(default_factory=list)


class Filter(TypedDict):
    color: Color
    limit: "NotRequired[int]"


def echoing(hint):
    received = []

    def to_echo(self, value: hint) -> hint:
        received.append(value)
        return value

    return hosting(to_echo), received


@pytest.mark.parametrize(
    ("hint", "sent", "expected"),
    [
        (bool, True, True),
        (int, 2**64 - 1, 2**64 - 1),
        (int, -(2**63), -(2**63)),
        (int, 2.0, 2),
        (float, 2, 2.0),
        (float | int, 2**63 + 1, 2**63 + 1),
        (int | bool, True, True),
        (Optional[str], None, None),  # noqa: UP045
        (Color | str, "red", Color.RED),
        (Color | str, "green", "green"),
        (Literal[1, True], True, True),
        (list[Color], ["blue"], [Color.BLUE]),
        (set[int], [1], {1}),
        (tuple[int, str], [1, "a"], (1, "a")),
        (tuple[int, ...], [1, 2], (1, 2)),
        (dict[int, Color], {"-1": "red"}, {-1: Color.RED}),
        (dict[Color, int], {"red": 1}, {Color.RED: 1}),
        (dict[str, Any], {"a": [None, "日本"]}, {"a": [None, "日本"]}),
        (Label | Point, {"x": 1, "y": 2}, Point(1, 2)),
        (Filter, {"color": "red"}, {"color": Color.RED}),
        (Tree, {"children": [{"children": []}]}, Tree([Tree()])),
        (NewType("Id", int), 3, 3),
        (bytes, "AP8=", b"\x00\xff"),
        (date, "2024-02-29", date(2024, 2, 29)),
        (datetime, "2024-01-02T03:00:00+00:00", datetime(2024, 1, 2, 3, tzinfo=timezone.utc)),
        (Decimal, "0.10", Decimal("0.10")),
        (Path, "/a/b", Path("/a/b")),
        (UUID, str(UUID(int=1)), UUID(int=1)),
    ],
)
def test_a_value_arrives_as_its_type_and_returns_as_it_came(hint, sent, expected):
    host, received = echoing(hint)
    assert host.call("ToEcho", {"value": sent}).structured == sent
    assert repr(received) == repr([expected])


@pytest.mark.parametrize(
    ("hint", "sent", "place"),
    [
        (int, True, "value"),
        (int, 1.5, "value"),
        (Color, "green", "value"),
        (tuple[int, int], [1], "value"),
        (list[Point], [{"x": 1}, {"x": "1"}], "value[1].x"),
        (Point, {"x": 1, "z": 1}, "value"),
        (Filter, {}, "value"),
        (Annotated[int, Schema(minimum=1)], 0, "value"),
        (list[date], ["tomorrow"], "value[0]"),
        (bytes, "not base64", "value"),
        (Decimal, "much", "value"),
    ],
)
def test_a_wrong_argument_is_invalid_and_named(hint, sent, place):
    host, received = echoing(hint)
    with pytest.raises(Invalid) as raised:
        host.call("ToEcho", {"value": sent})
    assert raised.value.message.startswith(f"`{place}` in the arguments must")
    assert received == []


def test_schemas_carry_descriptions_and_defaults():
    def to_draw(self, from_: Point, size: Annotated[int, "How big.", Schema(minimum=1)] = 2) -> str:
        """Draws a dot.

        Args:
            from_ (Point): Where to start,
                note: on two lines.

        It dries slowly.
        """

    [method] = hosting(to_draw).methods()
    assert method.description == "Draws a dot.\n\nIt dries slowly."
    assert method.output_schema is None
    assert method.input_schema == {
        "type": "object",
        "properties": {
            "from": {
                "type": "object",
                "description": "Where to start, note: on two lines.",
                "properties": {
                    "x": {"type": "integer", "description": "Across."},
                    "y": {"type": "integer", "default": 0},
                },
                "required": ["x"],
                "additionalProperties": False,
            },
            "size": {"type": "integer", "description": "How big.", "minimum": 1, "default": 2},
        },
        "required": ["from"],
        "additionalProperties": False,
    }


def test_a_dataclass_without_a_docstring_has_no_description():
    [method] = echoing(Label)[0].methods()
    assert "description" not in method.output_schema


def test_a_dataclass_s_own_check_is_an_invalid_argument():
    @dataclass
    class Even:
        number: int

        def __post_init__(self):
            if self.number % 2:
                raise ValueError("it is odd")

    with pytest.raises(Invalid, match="it is odd"):
        echoing(Even)[0].call("ToEcho", {"value": {"number": 1}})


def test_someone_else_s_json_may_have_more_keys():
    body = json.dumps([{"x": 1, "note": '"[' * 200}] * 200).encode()
    assert http.Response(200, [], body).json(list[Point]) == [Point(1)] * 200
