"""Questions, progress, events and the directory."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, TypedDict

import pytest
from paddock_sdk import Denied, Invalid, binding, directory, user

from support import hosting


class Size(Enum):
    SMALL = "small"
    LARGE = "large"


@dataclass
class Order:
    size: Size
    count: int = 1
    note: str | None = None
    extras: list[Literal["oats", "hay"]] = field(default_factory=list)


@dataclass
class Nested:
    order: Order


class Consent(TypedDict):
    sure: bool


@pytest.fixture
def host():
    with hosting() as host:
        yield host


def test_a_form_comes_from_a_type_and_is_loaded_as_one(host):
    host.user.accept("order", {"size": "large", "extras": ["hay"]})
    assert user.ask("order", "Which?", Order).value == Order(Size.LARGE, extras=["hay"])
    [(name, message, schema)] = host.user.questions
    assert (name, message, schema["required"]) == ("order", "Which?", ["size"])
    assert schema["properties"]["count"] == {"type": "integer", "default": 1}


def test_a_raw_form_gives_a_dict_with_its_defaults(host):
    host.user.accept("name", {})
    form = {"type": "object", "properties": {"name": {"type": "string", "default": "Ada"}}}
    assert user.ask("name", "Who?", form).value == {"name": "Ada"}


def test_only_an_accepted_answer_is_true(host):
    host.user.accept("first", {"sure": True})
    host.user.dismiss("second")
    answers = [user.ask(name, "Sure?", Consent) for name in ("first", "second", "third")]
    assert [(bool(it), it.action, it.value) for it in answers] == [
        (True, "accepted", {"sure": True}),
        (False, "dismissed", None),
        (False, "declined", None),
    ]


@pytest.mark.parametrize(
    ("form", "error", "message"),
    [
        (Nested, Invalid, "`order` in a form"),
        ({"type": "string"}, Invalid, "a form is an object"),
        (bool, TypeError, "must be a dataclass"),
        (Order, Invalid, "`size` in the answer"),
    ],
)
def test_a_wrong_form_or_answer_is_named(host, form, error, message):
    host.user.accept("order", {"size": "vast"})
    with pytest.raises(error, match=message):
        user.ask("order", "Which?", form)


def test_reports_events_and_updates_are_kept(host):
    binding.progress(1)
    binding.progress(2, 3, "nearly")
    binding.emit("ordered", Consent(sure=True))
    binding.resource_updated("note:a")
    assert host.binding.reports == [(1, None, None), (2, 3, "nearly")]
    assert host.binding.events == [("ordered", {"sure": True})]
    assert host.binding.updated_resources == ["note:a"]


@pytest.mark.parametrize(("name", "size"), [("a b", 1), ("", 1), ("large", 65536)])
def test_an_event_that_the_host_would_refuse_is_refused(host, name, size):
    with pytest.raises(Invalid):
        binding.emit(name, "x" * size)


def test_the_directory_needs_its_grant(host):
    with pytest.raises(Denied):
        directory.bindings()
    tools = [directory.Tool("WikiService_ToRead", "ToRead")]
    notes = directory.Binding("Notes", service=directory.Service("WikiService"), tools=tools)
    host.directory.grant(notes, directory.Binding("Loading"))
    assert directory.bindings() == [notes, directory.Binding("Loading")]
