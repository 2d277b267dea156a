import assert from "node:assert/strict";
import { test } from "node:test";

import { binding, directory, user } from "../sdk/src/index.ts";
import { FakeHost } from "../sdk/testing/index.ts";
import { load } from "./project.ts";

const shop = await load(`
  import { user, type Integer } from "#paddock";

  interface Order {
    /** How large. */
    size: "small" | "large";
    count?: Integer;
    extras?: ("oats" | "hay")[];
  }
  const { ask: put } = user;
  const SURE = "sure";
  function ask(name: string) { return name; }

  export default class Shop {
    toOrder() { return user.ask<Order>("order", "Which?"); }
    toConfirm(): string { return put<{}>(SURE, ask("Sure?")).action; }
    toNest(): void { user.ask<{ order: Order }>("nest", ""); }
  }`);

test("a form comes from the type at each call of the SDK's own `ask`", async () => {
  const order = { size: "large", extras: ["hay"] };
  const { host, service } = await shop.start({ answers: { order } });

  assert.deepEqual((await service.call("ToOrder")).json(), { action: "accepted", value: order });

  const [{ name, message, schema }] = host.user.questions;
  assert.deepEqual([name, message, schema.required], ["order", "Which?", ["size"]]);
  assert.equal(schema.properties.size.description, "How large.");
  assert.deepEqual(Object.keys(shop.definition.forms), ["order", "sure", "nest"]);
});

test("a question is declined unless a test says otherwise", async () => {
  for (const [answers, action] of [
    [{}, "declined"],
    [{ sure: "dismissed" }, "dismissed"],
    [{ sure: {} }, "accepted"],
  ]) {
    const { service } = await shop.start({ answers });
    assert.equal((await service.call("ToConfirm")).text(), action);
  }
});

test("a wrong form or answer is named", async () => {
  const { service } = await shop.start({ answers: { order: { size: "vast" } } });

  await assert.rejects(service.call("ToNest"), { kind: "invalid", message: /order in a form/ });
  await assert.rejects(service.call("ToOrder"), { kind: "invalid", message: /answer\/size/ });
  assert.throws(() => user.askForm("a", "", { type: "string" }), { kind: "invalid" });
  assert.throws(() => user.ask("unseen", ""), /use `user.askForm`/);
});

test("a raw form has its defaults filled in", () => {
  new FakeHost({ answers: { name: {} } });
  const form = { type: "object", properties: { name: { type: "string", default: "Ada" } } };

  assert.deepEqual(user.askForm("name", "Who?", form).value, { name: "Ada" });
});

test("reports, events and updates are kept, and wrong ones refused", () => {
  const host = new FakeHost();

  binding.progress(2, 3, "nearly");
  binding.emit("ordered", { count: 2 });
  binding.resourceUpdated("note:a");
  assert.throws(() => binding.progress("half"), TypeError);
  assert.throws(() => binding.emit("a b"), { kind: "invalid" });
  assert.throws(() => binding.emit("large", "x".repeat(65536)), { kind: "invalid" });

  assert.deepEqual(host.binding.reports, [{ done: 2, total: 3, message: "nearly" }]);
  assert.deepEqual(host.binding.events, [{ name: "ordered", data: { count: 2 } }]);
  assert.deepEqual(host.binding.updatedResources, ["note:a"]);
});

test("the directory needs its grant", () => {
  new FakeHost();
  assert.throws(() => directory.bindings(), { kind: "denied" });

  new FakeHost({ directory: [{ name: "Notes", stopped: true }] });
  const [{ name, stopped, tools }] = directory.bindings();
  assert.deepEqual([name, stopped, tools], ["Notes", true, []]);
});
