import assert from "node:assert/strict";
import { test } from "node:test";

import { Dispatcher } from "../sdk/src/dispatcher.ts";
import { binding, Output, ServiceError } from "../sdk/src/index.ts";
import { load } from "./project.ts";

const { definition, Service, start } = await load(`
  import { binding, type Identity, type Integer, type JsonObject, type Method } from "#paddock";

  /** Does as it is told. */
  export default class Puppet {
    static identity: Identity = { name: "PuppetService", lifetime: "session", autoInitialize: false };
    act: () => unknown = () => undefined;
    #step = 1;

    async initialize(config: { step?: Integer }) {
      if (config.step === 0) throw new Error("no step");
      this.#step = config.step ?? 1;
    }
    instructions() { return "Steps of " + this.#step; }
    stop() { binding.log("info", "stopped"); }
    dynamicMethods(declared: Method[]): Method[] {
      return [...declared, { name: "ToEcho", description: "", inputSchema: { type: "object" } }];
    }
    invokeDynamic(method: string, args: JsonObject) { return { method, args }; }

    async toAdd(to: Integer, times: Integer = 2) { return to + times * this.#step; }
    toAct(): unknown { return this.act(); }
    toLie(): Integer { return 0.5; }
    toName(constructor?: string) { return typeof constructor; }
  }
`);

async function acting(act: () => unknown) {
  const { service } = await start();
  service.instance.act = act;
  return service.call("ToAct");
}

const throwing = (value: unknown) => acting(() => Promise.reject(value));

test("the identity joins the class's, its comment and the package's version", () => {
  const { configSchema, ...identity } = new Dispatcher(Service, definition).identity;

  assert.equal(JSON.parse(configSchema).properties.step.type, "integer");
  assert.deepEqual(identity, {
    name: "PuppetService",
    version: "1.2.3",
    description: "Does as it is told.",
    scope: "per-binding",
    lifetime: "session",
    stateless: false,
    autoInitialize: false,
    needs: "[]",
    offers: ["instructions", "stop"],
  });
});

test("arguments are passed by name, and hooks run", async () => {
  const { host, service } = await start({ config: { step: 10 } });

  assert.equal((await service.call("ToAdd", { times: 3, to: 1 })).structured, 31);
  assert.equal((await service.call("ToAdd", { to: 1 })).structured, 21);
  assert.equal((await service.call("ToName")).text(), "undefined");
  assert.deepEqual((await service.call("ToEcho", { a: 1 })).json(), {
    method: "ToEcho",
    args: { a: 1 },
  });
  assert.equal(await service.instructions(), "Steps of 10");
  await service.stop();
  assert.deepEqual(host.binding.logs, [{ level: "info", message: "stopped" }]);
});

test("the fake host checks what the real one does", async () => {
  const { service } = await start();

  await assert.rejects(service.call("ToAdd", { to: "1" }), {
    kind: "invalid",
    message: /to must be integer/,
  });
  await assert.rejects(service.call("ToAdd", { to: 1, tims: 1 }), {
    kind: "invalid",
    message: /tims/,
  });
  await assert.rejects(service.call("ToFly"), { kind: "not-found" });
  await assert.rejects(service.call("ToLie"), {
    kind: "failed",
    message: "result must be integer",
  });
  await assert.rejects(start({ config: { step: "1" } }), { kind: "invalid" });
  await assert.rejects(start({ config: { step: 0 } }), { kind: "failed", message: "no step" });
});

test("every kind of content is sent whole", async () => {
  const data = Uint8Array.of(0, 255);
  const content = [
    ...Output.text("é😀").content,
    ...Output.image("image/png", data).content,
    ...Output.audio("audio/wav", data).content,
    ...Output.resource("note:1", "text").content,
    ...Output.resource("note:2", data, "application/pdf").content,
    { type: "block", block: { type: "text", text: "annotated" } },
  ];

  const output = await acting(() => new Output(content, { a: 1 }));

  assert.deepEqual(output, new Output(content, { a: 1 }));
  assert.equal(output.text(), "é😀\nannotated");
});

test("a result that cannot be sent fails the call", async () => {
  const cycle = { self: {} };
  cycle.self = cycle;

  for (const [result, message] of [
    ["a\ud800", /lone surrogate/],
    [{ text: "\\\udc00" }, /lone surrogate/],
    [cycle, /circular/],
    [1n, /BigInt/],
    [Output.image("image/png", [1]), /Uint8Array/],
    [new Output([{ type: "video" }]), /text, image, audio/],
  ]) {
    await assert.rejects(
      acting(() => result),
      { kind: "failed", message },
    );
  }
  assert.deepEqual((await acting(() => ["\\ud800"])).structured, ["\\ud800"]);
});

test("whatever is thrown becomes a message", async () => {
  const hostile = new Proxy({}, { getPrototypeOf: () => assert.fail() });
  const recurse = () => recurse();

  for (const [thrown, message] of [
    ["words", "words"],
    [undefined, "the service threw undefined"],
    [{ code: 7 }, 'the service threw {"code":7}'],
    [new Error(), "Error"],
    [new Error("a\ud800", { cause: new RangeError("b") }), "a\ufffd: RangeError: b"],
    [new ServiceError("unheard-of", "odd"), "odd"],
    [hostile, "the service threw a value that cannot be shown"],
  ]) {
    await assert.rejects(throwing(thrown), { kind: "failed", message });
  }
  await assert.rejects(acting(recurse), { kind: "failed", message: /call stack/ });
});

test("a typed error keeps its kind and details, as a cause too", async () => {
  const details = { structured: { id: 1 } };
  const cause = new ServiceError("not-found", "gone", details).context("page 1");

  await assert.rejects(throwing(new Error("export", { cause })), {
    kind: "not-found",
    message: "export: page 1: gone",
    details,
  });
});

test("each service reaches the host that started it, console and all", async () => {
  const first = await start({ name: "First" });
  const second = await start({ name: "Second" });
  first.service.instance.act = () => console.log(binding.name(), 1);

  await first.service.call("ToAct");

  assert.deepEqual(first.host.binding.logs, [{ level: "console", message: "First 1" }]);
  assert.deepEqual(second.host.binding.logs, []);
});
