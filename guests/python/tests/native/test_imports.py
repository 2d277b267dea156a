import pytest
from paddock_sdk import (
    Denied,
    Failed,
    Invalid,
    NotFound,
    Resource,
    Unavailable,
    binding,
    http,
    mcp,
    secret_store,
    secrets,
)

from support import hosting

URL = "https://example.com/rates"


@pytest.fixture
def host():
    with hosting(config={"size": 2}) as host:
        yield host


@pytest.mark.parametrize(
    "use",
    [
        lambda: http.get(URL),
        lambda: mcp.Upstream("server").ping(),
        lambda: mcp.Upstream("server").call_tool("echo"),
        lambda: secrets.reveal("TOKEN"),
        lambda: secret_store.names(),
        lambda: secret_store.add("A", "b"),
    ],
)
def test_what_was_not_set_up_is_denied(host, use):
    with pytest.raises(Denied):
        use()


def test_an_import_without_a_host_says_why():
    with pytest.raises(RuntimeError, match="Top-level code runs at build time"):
        binding.name()


def test_the_binding_describes_itself(host):
    host.binding.session = "s1"
    binding.methods_changed()
    assert (binding.name(), binding.key()) == ("Test", "test")
    assert binding.config() == binding.config(dict[str, int]) == {"size": 2}
    assert binding.caller() == binding.Caller("test", "s1")
    assert host.binding.method_changes == 1


def test_a_request_is_put_together(host):
    host.http.respond(URL, json={"eur": 1}, method="post")
    response = http.post(
        f"{URL}?a=1",
        params={"q": "é &", "id": [1, 2], "none": None},
        headers={"X-Key": "k"},
        json={"n": 1},
        timeout=0.0001,
    )
    assert response.success().json() == {"eur": 1}
    assert response.header("Content-Type") == "application/json"
    headers = [("x-key", "k"), ("content-type", "application/json")]
    url = f"{URL}?a=1&q=%C3%A9+%26&id=1&id=2"
    assert host.http.requests == [http.Request("POST", url, headers, b'{"n":1}', 1)]
    with pytest.raises(Denied):
        http.get(URL)


def test_a_request_has_one_body(host):
    host.http.respond(URL)
    http.put(URL, form={"a": "b c"})
    assert host.http.requests[0].body == b"a=b+c"
    with pytest.raises(TypeError, match="only one of"):
        http.put(URL, body="", json={})


def test_http_failures_are_errors(host):
    host.http.respond(URL, "slow down", status=429)
    with pytest.raises(Failed, match="answered 429: slow down"):
        http.get(URL).success()
    with pytest.raises(Failed, match="not JSON"):
        http.get(URL).json()
    with pytest.raises(Invalid, match="timeout"):
        http.get(URL, timeout=-1)
    host.http.fail(URL, Unavailable("down"))
    with pytest.raises(Unavailable):
        http.get(URL)


@pytest.mark.parametrize(
    ("content_type", "body"),
    [("text/plain; charset=ISO-8859-1", b"\xe9"), ("a/b; charset=nonsense", "é".encode())],
)
def test_a_response_is_read_in_its_charset(content_type, body):
    assert http.Response(200, [("content-type", content_type)], body).text == "é"


def test_an_upstream_answers_with_what_it_was_given(host):
    fake = host.mcp.upstream("files")
    fake.tool("add", lambda a, b: [a + b])
    fake.tool("break", Failed("broken"))
    fake.resources["note:a"] = "text"
    fake.prompts["greet"] = "Greet {name}"
    [files] = mcp.upstreams()

    assert files.initialize().capabilities.keys() == {"tools", "resources", "prompts"}
    assert [tool.name for tool in files.list_tools()] == ["add", "break"]
    assert files.call_tool("add", {"a": 1, "b": 2}).parse(tuple[int]) == (3,)
    assert fake.calls == [("add", {"a": 1, "b": 2})]
    assert files.list_resources()[0]["uri"] == "note:a"
    assert files.list_resource_templates() == []
    assert files.read_resource("note:a") == [Resource("note:a", "text")]
    assert files.list_prompts() == [{"name": "greet"}]
    [message] = files.get_prompt("greet", {"name": "Ada"})["messages"]
    assert message["content"]["text"] == "Greet Ada"
    with pytest.raises(Failed, match="broken"):
        files.call_tool("break")
    with pytest.raises(Denied):
        files.call_tool("other")
    with pytest.raises(NotFound):
        files.read_resource("note:b")


def test_only_a_revealed_secret_is_read(host):
    host.secrets.grant("OPEN", "a")
    host.secrets.grant("SEALED", "b", reveal=False)
    host.secrets.grant("UNSET", None)
    assert secrets.names() == ["OPEN", "SEALED", "UNSET"]
    assert secrets.reveal("OPEN") == "a"
    with pytest.raises(Denied):
        secrets.reveal("SEALED")
    with pytest.raises(Unavailable):
        secrets.reveal("UNSET")


@pytest.mark.parametrize(("name", "value"), [("A", "again"), ("a b", "c"), ("B", "")])
def test_the_store_keeps_its_rules(host, name, value):
    host.secret_store.grant()
    secret_store.add("A", "first")
    with pytest.raises(Invalid):
        secret_store.add(name, value)
    assert secret_store.names() == ["A"]
