// States, boundaries, controls and reloads.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  answered,
  eventually,
  guest,
  hasFocus,
  openConsole,
  shows,
  startHost,
} from "./harness.mjs";
import { bindingRow, button, card, choose, input } from "./parts.mjs";

const CONFIG = `
[bindings.Sealed]
${guest("probe")}

[bindings.Broken]
${guest("probe")}
config = { fail = "the tape is jammed" }

[bindings.Trusted]
${guest("probe")}
description = "Has a bit of everything"
auto-initialize = false
fs = [{ host = "./notes", guest = "/wiki", write = true }]
http = ["https://api.example.com"]
tcp = ["db.example.com:5432"]
env = { REGION = "a-value-to-keep-private" }
secrets.API_KEY = { env = "PATH", send-to = ["https://api.example.com"] }
mcp.tool = { command = "cat", confine = false, tools = ["read_*"] }
`;
const host = await startHost(CONFIG, { files: { "notes/a.md": "" } });

test("each binding has its state, last error and boundary, and can be filtered", async (t) => {
  const page = await openConsole(t, host);
  await shows(bindingRow(page, "Sealed"), "Running", "Nothing granted");
  await shows(bindingRow(page, "Broken"), "Failed", "the tape is jammed");
  const tags = ["1 writable folder", "2 hosts", "1 upstream, unconfined", "1 secret", "1 variable"];
  await shows(bindingRow(page, "Trusted"), "Idle", ...tags);

  const names = () => card(page, "Bindings").getByRole("link").allInnerTexts();
  await input(page, "Filter bindings").fill("EVERYTHING bit");
  assert.deepEqual(await names(), ["Trusted"]);
  await choose(page, "Errors");
  await shows(card(page, "Bindings"), "No binding matches");
  await input(page, "Filter bindings").clear();
  assert.deepEqual(await names(), ["Broken"]);
});

test("a binding's view has its whole boundary and its sessions", async (t) => {
  await host.call("Sealed.ToCount", {}, { "Paddock-Session": "night-shift" });
  const page = await openConsole(t, host, { route: "#/bindings/Trusted" });
  await shows(
    card(page, "Boundary"),
    /notes\s+writable\s+Seen as \/wiki/,
    /db.example.com:5432\s+TCP/,
    /cat\s+unconfined\s+Named tool; allows read_\*/,
    /API_KEY\s+never revealed/,
    "REGION",
  );
  assert.doesNotMatch(await page.content(), /a-value-to-keep-private/);

  await page.goto(`${host.origin}/#/bindings/Sealed`);
  await shows(card(page, "Boundary"), "Nothing granted.");
  await shows(card(page, "Sessions"), /operator\s+night-shift\s+completed/);
  await page.goto(`${host.origin}/#/bindings/Absent`);
  await shows(page.locator("main"), "There is no such binding");
});

test("programs, other services and public routes are part of a boundary", async (t) => {
  const config = `
[bindings.Loose]
${guest("probe")}
process = { programs = ["sh"], confine = false }

[bindings.Busy]
${guest("talker")}
process = { programs = ["sh", "cat"], read = ["./shelf"], network = true }
services = ["Loose.ToCount", "Loose.Reset"]
public = ["/peer/"]
`;
  const own = await startHost(config, { files: { "shelf/a.md": "" } });
  const page = await openConsole(t, own);
  await shows(bindingRow(page, "Loose"), "1 program, unconfined");
  await shows(bindingRow(page, "Busy"), "2 programs", "calls 1 binding", "1 public route");

  await page.goto(`${own.origin}/#/bindings/Busy`);
  await shows(
    card(page, "Boundary"),
    /sh, cat\s+confined\s+Also reads .*shelf/,
    /Caution: .*network/,
    /Loose.ToCount\s+Loose.Reset/,
    /\/peer\/\s+no token needed/,
  );
});

test("stop, start and restart reach the binding", async (t) => {
  const page = await openConsole(t, host, { route: "#/bindings/Sealed" });
  const count = () => host.call("Sealed.ToCount");
  await button(page, "Stop").click();
  await shows(page.locator(".view-head"), "Stopped");
  assert.ok((await count()).error);
  assert.ok(await hasFocus(button(page, "Start")));

  await button(page, "Start").click();
  await shows(page.locator(".view-head"), "Running");
  await count();
  assert.equal((await count()).content[0].text, "2");
  await Promise.all([page.waitForResponse(/restart$/), button(page, "Restart").click()]);
  assert.equal((await count()).content[0].text, "1");
});

test("reloads show at once, and leave a half-filled form as it was", async (t) => {
  const page = await openConsole(t, host, { route: "#/bindings/Sealed" });
  await choose(page, "ToWriteFile");
  await input(page, "content").fill("half of");

  await host.reload(`${CONFIG}\ncolour = "red"`);
  await shows(page.locator(".banners"), "An edit to the config was refused", "colour");
  await host.reload(CONFIG.replace("[bindings.Sealed]", '$&\nenv = { ADDED = "1" }'));
  await shows(card(page, "Boundary"), "ADDED");
  await page.getByText("An edit to the config was refused").waitFor({ state: "hidden" });
  await host.call("Sealed.ToAddMethod", { name: "ToBeNew" });
  await page.getByRole("radio", { name: "ToBeNew" }).waitFor();

  await page.keyboard.type(" a thought");
  assert.equal(await input(page, "content").inputValue(), "half of a thought");
});

test("thousands of bindings come a page at a time", async (t) => {
  const many = Array.from({ length: 2000 }, (_, n) => `bindings.B${n}.component = "absent.wasm"`);
  const page = await openConsole(t, await startHost(many.join("\n")));
  const links = card(page, "Bindings").getByRole("link");
  await shows(card(page, "Bindings"), "1–50 of 2,000");
  await button(page, "Next").click();
  assert.deepEqual([await links.count(), await links.first().innerText()], [50, "B50"]);
  await input(page, "Filter bindings").fill("b1999");
  await eventually(async () => assert.deepEqual(await links.allInnerTexts(), ["B1999"]));
});

test("the pages of a binding that has none are refused in words", async (t) => {
  const page = await openConsole(t, host, { route: "#/pages/Sealed", expected: [answered(404)] });
  await shows(page.locator("body"), "Never enter your token", "These pages cannot be opened");
  assert.equal(await page.locator("iframe").count(), 0);
});
