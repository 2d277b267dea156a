// The keyboard, the themes, and small screens.

import assert from "node:assert/strict";
import { test } from "node:test";

import { guest, hasFocus, openConsole, shows, startHost } from "./harness.mjs";
import { bindingRow, button, card, input } from "./parts.mjs";

const host = await startHost(`
[bindings.Probe]
${guest("probe")}
description = "${"unbroken".repeat(30)}"
`);

/** Presses Tab until `target` has the focus, and checks that each stop on the way is outlined. */
async function tabTo(page, target) {
  for (let presses = 0; !(await hasFocus(target)); presses++) {
    assert.ok(presses < 20, `Tab does not reach ${target}`);
    await page.keyboard.press("Tab");
    const isOutlined = await page.evaluate(() => {
      const focused = document.activeElement;
      const around = [focused, focused.closest("label, tr") ?? focused];
      return around.some((it) => getComputedStyle(it).outlineStyle !== "none");
    });
    assert.ok(isOutlined, `the focus does not show on the way to ${target}`);
  }
}

test("the keyboard alone opens a binding, calls a method and reads the plot", async (t) => {
  const page = await openConsole(t, host);
  const { keyboard } = page;
  await bindingRow(page, "Probe").waitFor();
  await keyboard.press("Tab");
  assert.ok(await hasFocus(page.getByRole("link", { name: "Skip to content" })));
  await keyboard.press("Enter");
  await keyboard.press("Tab");
  assert.ok(await hasFocus(input(page, "Filter bindings")));

  await tabTo(page, page.getByRole("link", { name: "Probe" }));
  await keyboard.press("Enter");
  assert.ok(await hasFocus(page.getByRole("heading", { name: "Probe", level: 1 })));
  await tabTo(page, input(page, "Filter methods").and(page.locator(":visible")));
  await keyboard.type("ToMake");
  await keyboard.press("Tab");
  await keyboard.press("ArrowDown");
  await tabTo(page, input(page, "count"));
  await keyboard.type("1");
  await keyboard.press("Control+Enter");
  await shows(card(page, "Result"), /\[\s+1\s+\]/);

  const plot = page.getByRole("slider", { name: "Latency over time" });
  await tabTo(page, plot);
  await keyboard.press("Home");
  await keyboard.press("ArrowRight");
  assert.equal(await plot.getAttribute("aria-valuenow"), "1");
  await shows(plot, "no calls");
});

test("the theme follows the system until it is switched, which is remembered", async (t) => {
  const page = await openConsole(t, host, { colorScheme: "dark" });
  const theme = async () => {
    const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    return Number(/\d+/.exec(colour)[0]) < 128 ? "dark" : "light";
  };
  assert.equal(await theme(), "dark");
  await page.emulateMedia({ colorScheme: "light" });
  assert.equal(await theme(), "light");

  await button(page, "Switch to the dark theme").click();
  assert.equal(await theme(), "dark");
  await page.reload();
  await button(page, "Switch to the light theme").waitFor();
  assert.equal(await theme(), "dark");
});

test("nothing is wider than a phone's screen", async (t) => {
  await host.call("Probe.ToCountInitializations");
  const page = await openConsole(t, host, { viewport: { width: 360, height: 740 } });
  const overhanging = () =>
    page.locator("button, table, .card, .segments").evaluateAll((all) => {
      const wide = all.filter((it) => it.getBoundingClientRect().right > innerWidth);
      return wide.map((it) => it.textContent);
    });
  await bindingRow(page, "Probe").waitFor();
  assert.deepEqual(await overhanging(), []);
  await bindingRow(page, "Probe").click();
  await button(page, "Call").waitFor();
  assert.deepEqual(await overhanging(), []);
});
