import assert from "node:assert/strict";
import { test } from "node:test";

import { FakeHost } from "#paddock/testing";

import Service from "./service.ts";

test("the count survives an exception, until it is reset", async () => {
  const service = await new FakeHost().start(Service);
  await service.call("ToCount", { by: 2 });

  await assert.rejects(service.call("ToThrow", { message: "no" }), {
    kind: "failed",
    message: "no",
  });
  assert.equal((await service.call("ToCount")).structured, 3);
  await service.call("Reset");
  assert.equal((await service.call("ToCount")).structured, 1);
});

test("the greeting comes from the config", async () => {
  const service = await new FakeHost({ config: { greeting: "Hei" } }).start(Service);

  assert.equal((await service.call("ToGreet", { name: "Ada" })).text(), "Hei, Ada!");
});

test("a file is written only under a root", async () => {
  const service = await new FakeHost({ roots: { "/data": { write: true } } }).start(Service);
  await service.call("ToWrite", { path: "/data/a.txt", text: "ø" });

  assert.equal((await service.call("ToRead", { path: "/data/a.txt" })).text(), "ø");
  await assert.rejects(service.call("ToWrite", { path: "/a.txt", text: "" }), { kind: "denied" });
});
