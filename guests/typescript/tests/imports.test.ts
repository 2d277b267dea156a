import assert from "node:assert/strict";
import { test } from "node:test";

import {
  binding,
  env,
  files,
  http,
  mcp,
  secrets,
  secretStore,
  ServiceError,
} from "../sdk/src/index.ts";
import { FakeHost } from "../sdk/testing/index.ts";

const API = "https://api.example.test";

test("what was not set up is denied", async () => {
  new FakeHost();

  for (const attempt of [
    () => files.readText("/data/a"),
    () => http.get(API),
    () => mcp.upstream("server").ping(),
    () => secrets.reveal("TOKEN"),
    () => secretStore.names(),
    () => secretStore.add("TOKEN", "value"),
  ]) {
    assert.throws(attempt, { kind: "denied" });
  }
  await assert.rejects(fetch(API), TypeError);
  assert.deepEqual(env.all(), {});
});

test("the binding describes itself", () => {
  const host = new FakeHost({
    name: "Crm",
    config: { a: 1 },
    caller: { client: "c" },
    env: { TZ: "UTC" },
  });

  binding.methodsChanged();

  assert.deepEqual([binding.name(), binding.key(), binding.config()], ["Crm", "crm", { a: 1 }]);
  assert.deepEqual(binding.caller(), { client: "c", session: "" });
  assert.deepEqual([env.get("TZ"), env.get("constructor")], ["UTC", undefined]);
  assert.equal(host.binding.changes, 1);
});

test("http and fetch get the answer of the longest matching URL", async () => {
  const host = new FakeHost({
    http: {
      [`${API}/v1`]: { status: 404, body: "no such page" },
      [`${API}/v1/echo`]: ({ method, text }) => ({ json: { method, text } }),
    },
  });

  const response = http.post(`${API}/v1/echo?a=1`, { json: ["é"], headers: { Accept: "*/*" } });
  const fetched = await fetch(`${API}/v1/echo`, { method: "PUT", body: "b" });

  assert.deepEqual(response.success().json(), { method: "POST", text: '["é"]' });
  assert.equal(response.header("Content-Type"), "application/json");
  assert.deepEqual(host.http.requests[0].headers, {
    accept: "*/*",
    "content-type": "application/json",
  });
  assert.deepEqual(await fetched.json(), { method: "PUT", text: "b" });
  assert.throws(() => http.get(`${API}/v1/x`).success(), {
    message: "the server answered 404: no such page",
  });
  assert.throws(() => http.get(`${API}/v1/x`).json(), { message: /not JSON/ });
  assert.throws(() => http.get(`${API}/v10`), { kind: "denied" });
  assert.throws(() => http.get("api.example.test"), { kind: "invalid" });
  assert.throws(() => http.post(`${API}/v1`, { body: { a: 1 } }), /`json` takes any value/);
});

test("an upstream offers its tools, resources and prompts", () => {
  const refuse = () => {
    throw ServiceError.notFound("gone");
  };
  const host = new FakeHost({
    upstreams: {
      server: {
        tools: { add: ({ a, b }) => ({ sum: a + b }), refuse },
        resources: { "note:1": "text" },
        prompts: { greet: ({ name }) => `Greet ${name}` },
      },
    },
  });
  const [server] = mcp.upstreams();

  assert.deepEqual(server.callTool("add", { a: 1, b: 2 }).json(), { sum: 3 });
  assert.deepEqual(host.mcp.calls, [{ upstream: "server", tool: "add", args: { a: 1, b: 2 } }]);
  assert.throws(() => server.callTool("refuse"), { kind: "not-found", message: "gone" });
  assert.throws(() => server.callTool("toString"), { kind: "denied" });
  assert.deepEqual(
    server.listTools().map((tool) => tool.name),
    ["add", "refuse"],
  );
  assert.deepEqual(server.initialize().capabilities, { tools: {}, resources: {}, prompts: {} });
  assert.equal(server.readResource(server.listResources()[0].uri)[0].body, "text");
  assert.deepEqual(server.listPrompts(), [{ name: "greet" }]);
  assert.equal(server.getPrompt("greet", { name: "Ada" }).messages[0].content.text, "Greet Ada");
});

test("secrets are revealed, and stored by the store's rules", () => {
  const host = new FakeHost({
    secrets: { SET: "value", UNSET: undefined },
    secretStore: { B: "b" },
  });

  secretStore.add("A", "a");

  assert.deepEqual([secrets.names(), secrets.reveal("SET")], [["SET", "UNSET"], "value"]);
  assert.throws(() => secrets.reveal("UNSET"), { kind: "unavailable" });
  assert.deepEqual([secretStore.names(), host.secretStore.values.get("A")], [["A", "B"], "a"]);
  for (const [name, value] of [
    ["A", "again"],
    ["a b", "c"],
    ["C", ""],
  ]) {
    assert.throws(() => secretStore.add(name, value), { kind: "invalid" });
  }
});

test("files are written, moved, listed and removed", () => {
  new FakeHost({ roots: { "/data": { write: true, files: { "marked.txt": "\uFEFFtext" } } } });

  files.makeFolder("/data/a/b/");
  files.write("/data/a/note", "é");
  files.append("/data/a/note", Uint8Array.of(33));
  files.rename("/data/a", "/data/c");

  assert.equal(files.readText("/data/c/note"), "é!");
  assert.equal(files.readText("data/./marked.txt"), "text");
  assert.equal(files.info("/data/c/note").size, 3);
  assert.deepEqual(files.list("/data/c"), [
    { name: "b", kind: "folder" },
    { name: "note", kind: "file" },
  ]);
  assert.throws(() => files.remove("/data/c"), {
    message: "cannot remove /data/c: the folder is not empty",
  });
  files.remove("/data/c/note");
  assert.equal(files.info("/data/c/note"), undefined);
});

test("a path belongs to the innermost root, and cannot leave it", () => {
  const roots = {
    "/data": { write: true },
    "/data/fixed": { files: { bytes: Uint8Array.of(255) } },
  };
  new FakeHost({ roots });

  assert.throws(() => files.write("/data/fixed/a", ""), { kind: "denied" });
  assert.throws(() => files.write("/data/fixed/../a", ""), { kind: "denied" });
  assert.throws(() => files.write("/database", ""), { kind: "denied" });
  assert.throws(() => files.write("/data/missing/a", ""), { kind: "not-found" });
  assert.throws(() => files.readText("/data"), { kind: "invalid" });
  assert.throws(() => files.readText("/data/fixed/bytes"), { message: /not UTF-8/ });
});
