// Signing in and out, and what a named client sees.

import assert from "node:assert/strict";
import { test } from "node:test";

import { answered, guest, openConsole, shows, startHost, TOKEN } from "./harness.mjs";
import { bindingRow, button, call, card, choose, input } from "./parts.mjs";

const host = await startHost(`
[bindings.Probe]
${guest("probe")}

[bindings.Private]
${guest("probe")}
`);
const expected = [answered(401)];

const kept = (page) =>
  page.evaluate(() => ({
    session: Object.values(sessionStorage),
    local: Object.values(localStorage),
    cookie: document.cookie,
  }));

test("the form takes only the right token, which lasts until sign-out", async (t) => {
  const page = await openConsole(t, host, { token: null, expected });
  for (const [typed, said] of [
    ["not-the-token-at-all", "did not accept"],
    ["пароль", "only ASCII"],
  ]) {
    await input(page, "Token").fill(typed);
    await page.keyboard.press("Enter");
    await shows(page.getByRole("alert"), said);
  }
  await input(page, "Token").fill(` ${TOKEN} `);
  await page.keyboard.press("Enter");
  await bindingRow(page, "Probe").waitFor();
  assert.deepEqual(await kept(page), { session: [TOKEN], local: [], cookie: "" });

  await page.reload();
  await bindingRow(page, "Probe").waitFor();
  await button(page, "Sign out").click();
  await input(page, "Token").waitFor();
  assert.deepEqual(await kept(page), { session: [], local: [], cookie: "" });
  assert.doesNotMatch(await page.content(), /Probe/);
});

test("a token in the address signs in, and leaves the address and the history", async (t) => {
  const page = await openConsole(t, host);
  await bindingRow(page, "Probe").waitFor();
  const history = await page.evaluate(() => navigation.entries().map((entry) => entry.url));
  assert.deepEqual(history, [`${host.origin}/`]);
});

test("a host with --no-auth asks for nothing", async (t) => {
  const open = await startHost("", { flags: ["--no-auth"] });
  const page = await openConsole(t, open, { token: null });
  await shows(card(page, "Bindings"), "No bindings yet");
  assert.equal(await button(page, "Sign out").count(), 0);
});

test("a named client calls its own tools, with no controls, until it is revoked", async (t) => {
  const token = await host.run("client", "add", "reviewer", "Probe.ToMake*");
  await host.post("reload");
  const page = await openConsole(t, host, { token, expected });
  await shows(bindingRow(page, "Probe"), "Running");
  assert.doesNotMatch(await page.content(), /Private|Nothing granted/);

  await page.getByRole("link", { name: "Probe" }).click();
  await choose(page, "ToMakeList");
  await input(page, "count").fill("2");
  await shows(await call(page), "ok", /\[\s+1,\s+2\s+\]/);
  assert.equal(await card(page, "Boundary").or(button(page, "Stop")).count(), 0);

  await host.run("client", "revoke", "reviewer");
  await shows(page.locator("main"), "Sign in to Paddock", "no longer accepts");
  assert.deepEqual((await kept(page)).session, []);
});

test("it says when the host is gone, and carries on when it is back", async (t) => {
  const page = await openConsole(t, host, { expected: [/net::ERR_/] });
  await host.stop();
  await shows(page.locator("body"), "Offline", "The host cannot be reached");
  await host.start();
  await page.getByText("The host cannot be reached").waitFor({ state: "hidden" });
  await host.call("Probe.ToCount");
  await shows(card(page, "Live calls"), "Probe.ToCount");
});
