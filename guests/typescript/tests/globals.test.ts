// The component's wrappers work on Node's globals as they do on the engine's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { FakeHost } from "../sdk/testing/index.ts";

test("randomness is refused until the snapshot is left, even through a kept reference", async () => {
  const { leaveSnapshot } = await import("../sdk/component/snapshot.ts");
  const { random } = Math;

  assert.throws(random, /Math\.random\(\) was called by top-level code/);
  assert.throws(() => crypto.randomUUID(), /runs at build time/);
  assert.deepEqual([leaveSnapshot(), leaveSnapshot()], [true, false]);
  assert.notEqual(random(), random());
  assert.notEqual(crypto.randomUUID(), crypto.randomUUID());
});

test("a timer's exception fails the call that set it, and no other", async () => {
  const { withCallbacks } = await import("../sdk/component/callbacks.ts");
  const host = new FakeHost();
  const throwSoon = (message: string) =>
    setTimeout(() => {
      throw new Error(message);
    }, 1);

  const waiting = withCallbacks(() => new Promise(() => throwSoon("own")));
  await assert.rejects(waiting, { message: "own" });

  await withCallbacks(async () => throwSoon("late"));
  assert.equal(await withCallbacks(() => sleep(20, "done")), "done");
  assert.deepEqual(host.binding.logs, [
    { level: "error", message: "a timer of an earlier call failed: late" },
  ]);
});
