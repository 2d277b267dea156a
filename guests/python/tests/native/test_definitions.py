import pytest
from paddock_sdk import DefinitionError, method, service
from paddock_sdk.testing import FakeHost


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def to_a(self, x) -> str: ...", "S.to_a: `x` needs a type hint"),
        ("def to_a(self): ...", "S.to_a: it needs a return type"),
        ("def to_a(x: int) -> str: ...", "must be `self`"),
        ("def to_a(self, *x: int) -> str: ...", "`x` cannot be passed by name"),
        ("def to_a(self, x: list[complex]) -> str: ...", "`x`: `complex` has no JSON form"),
        ("def to_a(self, x: [int]) -> str: ...", "S.to_a: "),
        ("def to_a(self, x: 'Nope') -> str: ...", "name 'Nope' is not defined"),
        ("def to_a(self) -> dict[float, int]: ...", "its return type: the keys of a dict"),
        ("async def to_a(self) -> str: ...", "cannot be `async`"),
        ("def to_a(self) -> list[int]: yield 1", "cannot `yield`"),
        ("def to_é(self) -> str: ...", "ASCII"),
        ("def to_a(self) -> str: 'Args:\\n  x: Gone.'", "`x`, which is not a parameter"),
        ("def to_a(self) -> str: 'A.\\n\\nArgs:\\n  x: Gone.'", "`x`, which is not a parameter"),
        ("def to_a(self) -> str: ...\n def toA(self) -> str: ...", "`to_a` is also named `ToA`"),
        ("@method\n def to_a(self) -> str: ...", "takes options by name"),
        ("@method(read_only=True)\n def _a(self) -> str: ...", "it is private"),
        ("@method(name='ToStop')\n def stop(self) -> None: ...", "it is a hook"),
        ("def stop(self, job: str) -> None: ...", "reserved for the hook `def stop(self)`"),
        ("def initialize(self, config: int) -> None: ...", "must be a dataclass"),
        ("def invoke_dynamic(self, a, b): ...", "needs `dynamic_methods`"),
        ("def resources(self): ...", "`resources` needs `read_resource`"),
        ("def resource_templates(self): ...", "needs `read_resource`"),
        ("def prompts(self): ...", "needs `get_prompt`"),
        ("def get_prompt(self, name, arguments): ...", "needs `prompts`"),
        ("def web(self): ...", "reserved for the hook `def web(self, request)`"),
        ("@method(alias='a b')\n def to_a(self) -> str: ...", "an alias is 1 to 64"),
        ("def __init__(self, url): ...", "created with no arguments"),
    ],
)
def test_a_mistake_in_a_class_is_named(body, message):
    names = {"service": service, "method": method}

    def define():
        exec(f"@service\nclass S:\n {body}", names)
        FakeHost(names["S"])

    with pytest.raises(DefinitionError) as raised:
        define()
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scope": "global"}, "'per-binding' or 'singleton', not 'global'"),
        ({"lifetime": "forever"}, "`lifetime` is"),
        ({"stateless": "yes"}, "`stateless` is True or False"),
        ({"needs": ["/data"]}, "`needs` is a list"),
        ({"name": "my-service"}, "ASCII letters and digits"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(DefinitionError, match=message):
        FakeHost(service(**options)(type("S", (), {})))


def test_a_class_needs_the_decorator():
    with pytest.raises(DefinitionError, match="`@service`"):
        FakeHost(type("S", (), {}))
