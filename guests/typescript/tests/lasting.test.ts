import assert from "node:assert/strict";
import { test } from "node:test";

import { binding, process, ServiceError, services, store, timers } from "../sdk/src/index.ts";
import { FakeHost } from "../sdk/testing/index.ts";
import { load } from "./project.ts";

const FAR = new Date("2100-01-01T00:00:00Z");

const waking = await load(`
  import { store, timers } from "#paddock";
  export default class WakingService {
    async wake({ name, payload, attempt, missed }: timers.WakeUp<string>) {
      store.update<unknown[]>("seen", (seen = []) => [...seen, [attempt, missed]]);
      if (payload === "flaky" && attempt === 1) throw new Error("not yet");
      if (payload === "again") timers.at(name, new Date(${FAR.getTime()}), "last");
    }
  }
`);

test("values are JSON or bytes", () => {
  new FakeHost();

  store.set("note", { text: "é" });
  store.setBytes("raw", Uint8Array.of(255));

  assert.deepEqual(store.get("note"), { text: "é" });
  assert.deepEqual(store.getBytes("raw"), Uint8Array.of(255));
  assert.throws(() => store.get("raw"), /the stored `raw` cannot be read/);
  assert.throws(() => store.setBytes("note", undefined as never), TypeError);
  assert.throws(() => store.update("note", async () => 1), /cannot be async/);
  store.delete("note");
  assert.equal(store.get("note"), undefined);
});

test("a batch is made whole or not at all", () => {
  new FakeHost({ storeQuota: 8 });
  const all = () => [...store.scan()].map((it) => `${it.key}=${it.text()}`);
  const removing = () => new store.Batch().delete("a");
  store.set("a", 1);

  assert.equal(removing().expect("a", "2").commit(), false);
  assert.throws(() => removing().set("", 2).commit(), { kind: "invalid" });
  assert.throws(() => removing().set("b", "far too long").commit(), /full/);
  assert.deepEqual(all(), ["a=1"]);
  assert.equal(removing().expect("a", "1").expect("b", undefined).set("b", 2).commit(), true);
  assert.deepEqual(all(), ["b=2"]);
});

test("an update runs again when a writer comes between", () => {
  new FakeHost();

  const updated = store.update<number>("count", (old = 0) => {
    if (old === 0) store.set("count", 10);
    return old + 1;
  });

  assert.deepEqual([updated, store.get("count")], [11, 11]);
});

test("a scan goes through every page, in the order of UTF-8", () => {
  new FakeHost();
  const keys = [...Array.from({ length: 100 }, (_, at) => `k/${100 + at}`), "k/\uffff", "k/🐎"];
  for (const key of ["l", ...keys.toReversed(), "k"]) store.set(key, 0);
  const scan = (options?: store.ScanOptions) => [...store.scan("k/", options)].map((it) => it.key);

  assert.deepEqual(scan(), keys);
  assert.deepEqual(scan({ after: "k/120", reverse: true }), keys.slice(0, 20).reverse());
});

test("a timer is spent once its wake-up succeeds", async () => {
  const { service } = await waking.start();
  timers.after("a", 60_000, "flaky");

  await assert.rejects(service.wake("a"), { kind: "failed", message: "not yet" });
  await service.wake("a", { missed: true });

  assert.equal(JSON.stringify(store.get("seen")), "[[1,false],[2,true]]");
  await assert.rejects(service.wake("a"), { kind: "not-found" });
});

test("a cron and a timer that was set again stay", async () => {
  const { service } = await waking.start();
  const daily = { line: "@daily", zone: "UTC" };
  timers.after("a", 0, "again");
  const due = timers.cron("b", daily);

  await service.wake("a");
  await service.wake("b");

  assert.deepEqual(timers.pending(), [
    { name: "b", payload: null, due: timers.next(daily, due), cron: daily },
    { name: "a", payload: "last", due: FAR, cron: undefined },
  ]);
  assert.deepEqual([timers.cancel("a"), timers.cancel("a")], [true, false]);
});

test("a wrong time or count is invalid", () => {
  new FakeHost();

  for (const attempt of [
    () => timers.after("a", -1),
    () => timers.after("a", NaN),
    () => timers.after("a", Infinity),
    () => timers.at("a", new Date("soon")),
    () => timers.cron("a", { line: "daily", zone: "UTC" }),
    () => new process.Process("p1").read("stdout", -1),
    () => services.call("A.ToB", {}, { timeoutMs: -1 }),
  ]) {
    assert.throws(attempt, { kind: "invalid" });
  }
});

test("a program runs only if it is granted", () => {
  const echo = (args: string[]) => ({ stdout: args.join(" "), stderr: "no", code: 3 });
  const host = new FakeHost({ programs: { echo } });

  const { ending, stdout, stderr } = process.run("echo", ["a", "b"], { timeoutMs: 1500 });

  assert.deepEqual(ending, { kind: "exited", code: 3 });
  assert.deepEqual([stdout.text(), stderr.text()], ["a b", "no"]);
  assert.equal(host.process.commands[0]?.timeoutMs, 1500n);
  assert.deepEqual([process.programs(), process.all()], [["echo"], []]);
  assert.throws(() => process.run("constructor"), { kind: "denied" });
});

test("a process is written to, read and signalled", () => {
  const host = new FakeHost({ programs: { cat: { stdout: "hello", code: null } } });
  const cat = process.start("cat", [], { label: "mine", keep: true });

  assert.deepEqual([cat.write("é"), host.process.inputOf(cat.id).toString()], [2, "é"]);
  cat.closeInput();
  assert.throws(() => cat.write("more"), /closed/);
  const first = cat.read("stdout", 0, { most: 2 });
  const [status] = process.all();
  assert.deepEqual([status?.process, status?.label, status?.ending], [cat, "mine", undefined]);
  cat.signal("terminate");
  assert.deepEqual(cat.wait().ending, { kind: "signalled", code: 15 });
  const rest = cat.read("stdout", first.end);
  assert.deepEqual([first.last, rest.text(), rest.last], [false, "llo", true]);
  cat.close();
  assert.throws(() => cat.wait(), { kind: "not-found" });
});

test("another service is called only if it is granted", () => {
  const host = new FakeHost({
    timeLeftMs: 1500,
    services: {
      "Sums.ToDouble": ({ a }) => Number(a) * 2,
      "Sums.ToFail": () => {
        throw ServiceError.notFound("gone");
      },
    },
  });

  assert.equal(services.call("Sums.ToDouble", { a: 2 }).structured, 4);
  assert.deepEqual(host.services.calls, [{ method: "Sums.ToDouble", args: { a: 2 } }]);
  assert.equal(services.methods()[1]?.name, "Sums.ToFail");
  assert.throws(() => services.call("Sums.ToFail"), { kind: "not-found", message: "gone" });
  assert.throws(() => services.call("Sums.Reset"), { kind: "denied" });
  assert.equal(binding.timeLeft(), 1500);
});
