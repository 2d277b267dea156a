// Live calls, denials and latency.

import assert from "node:assert/strict";
import { test } from "node:test";

import { guest, openConsole, shows, startHost } from "./harness.mjs";
import { bindingRow, button, card, choose } from "./parts.mjs";

const CONFIG = `
[bindings.Probe]
${guest("probe")}

[bindings.Other]
${guest("probe")}
`;

test("past and live calls are each counted once, overall and by binding", async (t) => {
  const host = await startHost(CONFIG);
  await host.call("Other.ToCount");
  const page = await openConsole(t, host);
  const [feed, latency] = [card(page, "Live calls"), card(page, "Latency")];
  await shows(feed, /Other.ToCount\s+operator/);

  await host.call("Probe.ToSleep", { ms: 5 });
  await host.call("Probe.ToFetch", { url: `${host.origin}/healthz` });
  await shows(feed, "Probe.ToSleep", "denial", new URL(host.origin).host);
  await shows(latency, /p50\s+\d/, /p99\s+\d/, /Calls\s+3\s+Failures\s+1\s+Denials\s+1/);
  for (const line of [".p50", ".p99"]) {
    assert.match(await latency.locator(`path${line}`).getAttribute("d"), /^M\d/);
  }
  await shows(bindingRow(page, "Other"), /\d [µm]?s/);

  await bindingRow(page, "Other").click();
  await shows(latency, /Calls\s+1\s+Failures\s+0\s+Denials\s+0/);
  assert.doesNotMatch(await feed.innerText(), /ToSleep/);
});

test("a flood of calls neither grows the page nor washes out a denial", async (t) => {
  const host = await startHost(CONFIG);
  const page = await openConsole(t, host);
  const feed = card(page, "Live calls");
  await host.call("Probe.ToFetch", { url: `${host.origin}/healthz` });
  await shows(feed, "denial");
  await button(feed, "Pause").click();

  const caller = async () => {
    for (let n = 0; n < 15; n++) await host.call("Other.ToCount");
  };
  await Promise.all(Array.from({ length: 10 }, caller));
  await shows(card(page, "Latency"), /Calls\s+151\s/);
  assert.doesNotMatch(await feed.innerText(), /ToCount/);

  await button(feed, "Resume").click();
  assert.equal(await feed.locator("tbody tr").count(), 60);
  await choose(feed, "Denials");
  assert.equal(await feed.locator("tbody tr").count(), 1);
  await shows(feed, "Probe.ToFetch");
});
