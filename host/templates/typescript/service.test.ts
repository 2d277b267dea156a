import assert from "node:assert/strict";
import { test } from "node:test";

import { FakeHost } from "#paddock/testing";

import Service from "./service.ts";

test("a greeting is returned and counted", async () => {
  const service = await new FakeHost().start(Service);

  assert.equal((await service.call("ToGreet", { name: "Ada" })).text(), "Hello, Ada!");
  assert.equal((await service.call("ToCountGreetings")).structured, 1);
});

test("an empty name is refused", async () => {
  const service = await new FakeHost().start(Service);

  await assert.rejects(service.call("ToGreet", { name: "" }), { kind: "invalid" });
});
