// The arithmetic behind the plots and the feed, which needs no browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Activity, KEPT_ENTRIES } from "../../host/console/activity.js";

const START = Date.parse("2030-01-01T00:00:00Z");

function call(ms, duration_us, binding = "A") {
  const time = new Date(START + ms).toISOString();
  const origin = { time, client: "c", session: "s", binding, method: "ToDo" };
  return { event: "call", ...origin, duration_us, outcome: "ok" };
}

function total(activity, ms, binding) {
  return activity.timeline.read({ now: START + ms, minutes: 5, steps: 60, binding }).total;
}

test("percentiles are within 1%", () => {
  const activity = new Activity();
  for (let n = 1; n <= 1000; n++) activity.addAudited(call(n * 100, n * 1000));
  for (const percent of [50, 99]) {
    const found = total(activity, 100_000).percentile(percent);
    assert.ok(Math.abs(found / (percent * 10_000) - 1) < 0.01, `p${percent} is ${found}`);
  }
  assert.equal(total(activity, 100_000, "B").percentile(50), undefined);
});

test("a call that both the trail and the stream give counts once", () => {
  const activity = new Activity();
  activity.addAudited(call(1, 10));
  activity.catchUp([call(1, 10), call(2, 20), call(3, 30)]);
  for (const live of [call(3, 30), call(3, 31), call(4, 40)]) activity.addAudited(live);
  const kept = activity.newest("All", 10).map((entry) => entry.microseconds);
  assert.deepEqual(kept, [40, 31, 30, 20, 10]);
});

test("old entries and tallies are let go", () => {
  const activity = new Activity();
  const twoHours = 7_200_000;
  for (let ms = 0; ms < twoHours; ms += 500) activity.addAudited(call(ms, 500));
  assert.ok(activity.newest("All", Infinity).length < 2 * KEPT_ENTRIES);
  assert.equal(total(activity, twoHours - 1).calls, 600);
  assert.equal(total(activity, twoHours / 4).calls, 0);
});
