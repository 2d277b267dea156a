"""Resources, prompts, the web module and aliases."""

import pytest
from paddock_sdk import (
    Failed,
    Invalid,
    ListedResource,
    Message,
    NotFound,
    Prompt,
    Resource,
    ResourceTemplate,
    Text,
    WebResponse,
    method,
    service,
)
from paddock_sdk._definition import Definition
from paddock_sdk.testing import FakeHost

from support import hosting

PICTURE = Resource("note:b", b"\x89", "image/png")
LINK = {"type": "resource_link", "uri": "note:a", "name": "a"}


@service
class NotesService:
    def resources(self):
        listed = ListedResource("note:a", "a", title="A", mime_type="text/plain")
        return [listed, {"uri": "note:b", "name": "b"}]

    def resource_templates(self):
        return [ResourceTemplate("note:{id}", "notes", description="Any note")]

    def read_resource(self, uri):
        return {"note:a": "text", "note:b": [PICTURE], "note:c": "", "note:d": 7}.get(uri)

    def prompts(self):
        review = Prompt("review", "Reviews.", required={"id": "Which"}, optional={"tone": "How"})
        return [review, Prompt("chat", "Chats.")]

    def get_prompt(self, name, arguments):
        if name == "review":
            return f"Review {arguments['id']}"
        return [Message("user", LINK), Message("assistant", "Read.")]

    @method(alias="count-notes")
    def to_count(self) -> int:
        return 2


def serving(answer):
    def web(self, request):
        return answer(request)

    return hosting(web)


def test_hooks_are_offers_and_not_methods():
    assert Definition(NotesService).offers == ["resources", "prompts"]
    assert serving(None)._definition.offers == ["web"]
    methods = FakeHost(NotesService).methods()
    assert [(it.name, it.alias) for it in methods] == [("ToCount", "count-notes")]


def test_resources_are_listed_as_mcp_does():
    host = FakeHost(NotesService)
    assert host.resources() == [
        {"uri": "note:a", "name": "a", "title": "A", "mimeType": "text/plain"},
        {"uri": "note:b", "name": "b"},
    ]
    template = {"uriTemplate": "note:{id}", "name": "notes", "description": "Any note"}
    assert host.resource_templates() == [template]


def test_a_resource_is_text_or_parts_or_missing():
    host = FakeHost(NotesService)
    read = [host.read_resource(f"note:{name}") for name in "abc"]
    assert read == [[Text("text")], [PICTURE], [Text("")]]
    with pytest.raises(Failed, match="`int`"):
        host.read_resource("note:d")
    with pytest.raises(NotFound, match="note:e"):
        host.read_resource("note:e")


def test_a_prompt_is_text_or_messages():
    host = FakeHost(NotesService)
    assert host.prompts()[0]["arguments"] == [
        {"name": "id", "description": "Which", "required": True},
        {"name": "tone", "description": "How", "required": False},
    ]
    assert host.get_prompt("review", {"id": "a"}) == {
        "messages": [{"role": "user", "content": {"type": "text", "text": "Review a"}}]
    }
    assert host.get_prompt("chat")["messages"] == [
        {"role": "user", "content": LINK},
        {"role": "assistant", "content": {"type": "text", "text": "Read."}},
    ]
    with pytest.raises(Invalid, match="'id'"):
        host.get_prompt("review")
    with pytest.raises(NotFound):
        host.get_prompt("absent")


def test_a_list_of_the_wrong_kind_is_named():
    def resources(self):
        return [PICTURE]

    def read_resource(self, uri): ...

    host = hosting(resources, read_resource)
    with pytest.raises(Failed, match="a list of `ListedResource`"):
        host.resources()
    assert host.resource_templates() == host.prompts() == []


def test_a_request_is_decoded():
    host = serving(lambda it: WebResponse.of_json([it.path, it.query, it.form, it.header("ETag")]))
    response = host.web("post", "/a%20b?x=%C3%A9&x=2&y", "z=a+b", headers={"etag": "1"})
    assert response.json() == ["/a b", {"x": "é", "y": ""}, {"z": "a b"}, "1"]
    assert response.header("content-type") == "application/json"


@pytest.mark.parametrize("body", [b"{", b"\xff", b'["a"]'])
def test_a_wrong_body_is_invalid(body):
    host = serving(lambda it: WebResponse.of_json(sum(it.json(list[int]))))
    assert host.web("POST", "/", "[1, 2]").json() == 3
    with pytest.raises(Invalid, match="the body"):
        host.web("POST", "/", body)


def test_responses_are_built():
    page = WebResponse.of_html("é", status=404)
    assert (page.status, page.text, page.body) == (404, "é", b"\xc3\xa9")
    assert WebResponse.of(b"", headers={"Content-Type": "a/b"}).headers == [("content-type", "a/b")]
    assert WebResponse.redirect("/a") == WebResponse(303, [("location", "/a")], b"")


@pytest.mark.parametrize(
    ("returned", "error", "message"),
    [
        (None, NotFound, "no such page"),
        ("<p>", Failed, "must return a `WebResponse`"),
        (WebResponse.of("", status=70_000), Failed, "from 200 to 599"),
    ],
)
def test_what_is_no_response_is_an_error(returned, error, message):
    with pytest.raises(error, match=message):
        serving(lambda _: returned).web("GET", "/")
