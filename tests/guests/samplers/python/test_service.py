import pytest
from paddock_sdk import Denied, Failed
from paddock_sdk.testing import FakeHost

from service import SamplerService


def test_the_count_survives_an_exception():
    host = FakeHost(SamplerService)
    host.call("ToCount", {"by": 2})
    with pytest.raises(Failed, match="oops"):
        host.call("ToThrow", {"message": "oops"})
    assert host.call("ToCount").structured == 3


def test_the_config_sets_the_greeting():
    host = FakeHost(SamplerService, config={"greeting": "Hej"})
    assert host.call("ToGreet", {"name": "Ada"}).text == "Hej, Ada!"


def test_a_url_is_denied_until_it_is_set_up():
    host = FakeHost(SamplerService)
    arguments = {"url": "https://example.com/"}
    with pytest.raises(Denied):
        host.call("ToFetch", arguments)
    host.http.respond("https://example.com/", "hi")
    assert host.call("ToFetch", arguments).structured == {"status": 200, "body": "hi"}


def test_an_upstream_s_output_passes_through():
    host = FakeHost(SamplerService)
    host.mcp.upstream("server").tool("echo", lambda text: text)
    assert host.call("ToRelay", {"tool": "echo", "arguments": {"text": "hi"}}).text == "hi"
