import errno
import logging
from dataclasses import dataclass, replace
from typing import Any

import pytest
from paddock_sdk import (
    Content,
    Error,
    Failed,
    Image,
    Invalid,
    Method,
    NotFound,
    Output,
    Text,
    binding,
    method,
    service,
)
from paddock_sdk.testing import FakeHost

from support import hosting

PICTURE = Image("image/png", b"png")


def returning(hint, value):
    def to_get(self) -> hint:
        return value

    return hosting(to_get)


@pytest.mark.parametrize(
    ("hint", "value", "expected"),
    [
        (str, "hi", Output("hi")),
        (None, None, Output()),
        (int | None, None, Output(structured=None)),
        (list[str], ["a"], Output(structured=["a"])),
        (Image, PICTURE, Output(PICTURE)),
        (list[Content | str], ["a", PICTURE], Output(Text("a"), PICTURE)),
        (list[Image], [], Output()),
        (Output, Output("a", structured=1), Output("a", structured=1)),
        (Any, {"a": 1}, Output(structured={"a": 1})),
    ],
)
def test_the_return_hint_decides_how_a_value_is_sent(hint, value, expected):
    assert returning(hint, value).call("ToGet") == expected


def circle():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("hint", "value", "message"),
    [
        (str, None, "is `-> str`, but returned `NoneType`"),
        (None, 1, "is `-> None`, but returned `int`"),
        (int, "1", "the result must match the schema"),
        (str, "a\ud800", "lone surrogate, U+D800"),
        (dict, {"a": [float("nan")]}, "`a[0]` in the result is nan"),
        (dict, {(1, 2): 3}, "neither text nor an integer"),
        (list, [object()], "`[0]` in the result is of type `object`"),
        (list, circle(), "contains itself"),
    ],
)
def test_a_result_that_cannot_be_sent_fails_the_call(hint, value, message):
    with pytest.raises(Failed) as raised:
        returning(hint, value).call("ToGet")
    assert message in raised.value.message


@pytest.mark.parametrize(
    ("exception", "kind", "message"),
    [
        (NotFound("no such page"), "not-found", "no such page"),
        (KeyError("a"), "failed", "KeyError: 'a'"),
        (SystemExit(), "failed", "SystemExit"),
        (OSError(errno.ENOENT, "gone"), "not-found", "gone"),
        (OSError(errno.EPERM, "no"), "denied", "no"),
        (OSError(errno.EROFS, "read-only"), "denied", "read-only"),
        (IsADirectoryError("folder"), "invalid", "folder"),
        (TimeoutError("slow"), "timed-out", "slow"),
        (ConnectionRefusedError("shut"), "unavailable", "shut"),
        (OSError(errno.ENOSPC, "full"), "failed", "full"),
    ],
)
def test_an_exception_is_an_error_of_its_kind(exception, kind, message):
    def to_raise(self) -> None:
        raise exception

    with pytest.raises(Error) as raised:
        hosting(to_raise).call("ToRaise")
    assert raised.value.kind == kind
    assert raised.value.message.endswith(message)


def test_logging_and_tracebacks_reach_the_log():
    def to_divide(self) -> float:
        logging.getLogger("sums").info("dividing by %d", 0)
        return 1 / 0

    host = hosting(to_divide)
    with pytest.raises(Failed):
        host.call("ToDivide")
    said, (level, traceback) = host.logs
    assert said == ("info", "sums: dividing by 0")
    assert level == "error"
    assert "return 1 / 0" in traceback
    assert "_instance.py" not in traceback


@dataclass
class Config:
    region: str


class Base:
    def reindex(self) -> None: ...


@service
class HookedService(Base):
    def initialize(self, config: Config) -> None:
        self.region = config.region

    def instructions(self) -> str:
        return f"Use {binding.name()}."

    def stop(self) -> None:
        binding.log("info", "stopped")

    def dynamic_methods(self, declared):
        return [*declared, replace(Method("ToRepeat"), title=self.region)]

    def invoke_dynamic(self, method, arguments):
        return {method: arguments}

    @method(name="ToLocate", title="Locate", read_only=True, open_world=False)
    def region_of(self) -> str:
        return self._spelled()

    @staticmethod
    def to_add_one(number: int) -> int:
        return number + 1

    def _spelled(self):
        return self.region.upper()


def test_public_functions_are_methods_and_hooks_are_not():
    host = FakeHost(HookedService, config={"region": "eu"})
    methods = {method.name: method for method in host.methods()}
    assert list(methods) == ["Reindex", "ToLocate", "ToAddOne", "ToRepeat"]
    assert methods["ToLocate"].annotations == {"readOnlyHint": True, "openWorldHint": False}
    assert methods["ToLocate"].title == "Locate"
    assert host.call("ToAddOne", {"number": 1}).structured == 2
    with pytest.raises(NotFound):
        host.call("Stop")


def test_hooks_run():
    with FakeHost(HookedService, name="Crm", config={"region": "eu"}) as host:
        assert host.instructions() == "Use Crm."
        assert host.service.region_of() == "EU"
        assert host.call("ToRepeat", {"a": 1}).structured == {"ToRepeat": {"a": 1}}
    assert host.logs == [("info", "stopped")]


@pytest.mark.parametrize("config", [{}, {"region": 1}, {"region": "eu", "regoin": "us"}])
def test_a_wrong_config_is_invalid(config):
    with pytest.raises(Invalid, match="the config"):
        FakeHost(HookedService, config=config).call("ToLocate")
