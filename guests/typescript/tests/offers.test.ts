import assert from "node:assert/strict";
import { test } from "node:test";

import { encodeIdentity } from "../sdk/src/identity.ts";
import { escapeHtml } from "../sdk/src/index.ts";
import { load } from "./project.ts";

const notes = await load(`
  import { Output, type Identity } from "#paddock";

  export default class Notes {
    static identity: Identity = { needs: [{ kind: "directory", purpose: "To look" }] };

    async resources() { return [{ uri: "note:a", name: "a" }]; }
    readResource(uri: string) {
      const picture = Output.resource(uri, new Uint8Array([1]), "image/png");
      return { "note:a": "", "note:b": picture, "note:c": 7 }[uri];
    }
    prompts() {
      return [{ name: "review", arguments: [{ name: "id", required: true }] }, { name: "chat" }];
    }
    getPrompt(name: string, args: { id: string }) {
      return name === "review" ? "Review " + args.id : [{ role: "assistant", content: {} }];
    }
    web(request: unknown) { return this._answer(request); }
    _answer = (request: unknown) => request;

    /** @alias count-notes */
    toCount() { return 2; }
  }`);

async function serving(answer) {
  const { service } = await notes.start();
  service.instance._answer = answer;
  return service;
}

test("hooks are offers and not methods", async () => {
  const { offers, needs } = encodeIdentity(notes.definition, notes.Service.identity);
  const methods = await (await notes.start()).service.methods();

  assert.deepEqual(offers, ["resources", "prompts", "web"]);
  assert.equal(JSON.parse(needs)[0].name, "directory");
  assert.deepEqual(
    methods.map((it) => [it.name, it.alias]),
    [["ToCount", "count-notes"]],
  );
});

test("a resource is text, or parts, or missing", async () => {
  const { service } = await notes.start();

  assert.deepEqual(await service.resources(), [{ uri: "note:a", name: "a" }]);
  assert.deepEqual(await service.resourceTemplates(), []);
  assert.deepEqual(await service.readResource("note:a"), [{ type: "text", text: "" }]);
  assert.deepEqual(await service.readResource("note:b"), [
    { type: "resource", uri: "note:b", mimeType: "image/png", body: new Uint8Array([1]) },
  ]);
  await assert.rejects(service.readResource("note:c"), /must return a string/);
  await assert.rejects(service.readResource("note:d"), { kind: "not-found" });
});

test("a prompt is text or messages", async () => {
  const { service } = await notes.start();

  assert.deepEqual(await service.getPrompt("review", { id: "a" }), {
    messages: [{ role: "user", content: { type: "text", text: "Review a" } }],
  });
  assert.deepEqual(await service.getPrompt("chat"), {
    messages: [{ role: "assistant", content: {} }],
  });
  await assert.rejects(service.getPrompt("review"), { kind: "invalid" });
  await assert.rejects(service.getPrompt("absent"), { kind: "not-found" });
});

test("the web module gets a Request and returns a Response", async () => {
  const service = await serving(async (request) => {
    const { pathname, search } = new URL(request.url);
    const seen = [request.method, pathname, search, request.headers.get("etag")];
    return Response.json([...seen, await request.text()], { status: 201 });
  });

  const reply = await service.web("//a?b", { method: "PUT", headers: { etag: "1" }, body: "é" });

  assert.equal(reply.status, 201);
  assert.deepEqual(await reply.json(), ["PUT", "//a", "?b", "1", "é"]);
});

test("a redirect within the module is sent as a path", async () => {
  const service = await serving((request) => Response.redirect(new URL("b?c", request.url)));

  assert.equal((await service.web("/a/")).headers.get("location"), "/a/b?c");
});

test("what is no response is an error", async () => {
  await assert.rejects((await serving(() => undefined)).web("/"), { kind: "not-found" });
  await assert.rejects((await serving(() => "<p>")).web("/"), /must return a Response/);
});

test("text is escaped for HTML", () => {
  assert.equal(escapeHtml(`<a b="'">&é`), "&#60;a b=&#34;&#39;&#34;&#62;&#38;é");
});
