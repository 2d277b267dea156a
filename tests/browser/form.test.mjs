// The form that is built from a method's schema.

import assert from "node:assert/strict";
import { test } from "node:test";

import { answered, guest, hasFocus, openConsole, shows, startHost } from "./harness.mjs";
import { button, call, card, choose, input, puppetConfig, sent } from "./parts.mjs";

const ORDER = {
  type: "object",
  required: ["note", "size", "copies", "address"],
  properties: {
    note: { type: "string", description: "For the driver." },
    size: { enum: ["small", "large"] },
    copies: { type: "integer", default: 2 },
    rush: { type: "boolean" },
    coupon: { type: ["string", "null"] },
    weights: { type: "array", items: { type: "number" } },
    labels: { type: "object", additionalProperties: { type: "string" } },
    address: { $ref: "#/$defs/address" },
    anything: {},
  },
  $defs: {
    address: { type: "object", required: ["city"], properties: { city: { type: "string" } } },
  },
};

const host = await startHost(`
[bindings.Shop]
${guest("puppet")}
${puppetConfig([{ name: "ToOrder", input_schema: ORDER }])}

[bindings.Probe]
${guest("probe")}

[bindings.Plain]
${guest("plain")}
`);

const kind = (page, name, label) =>
  input(page, `Kind of value for ${name}`).selectOption({ label });

test("it sends what was filled in, and leaves out the rest", async (t) => {
  const page = await openConsole(t, host, { route: "#/bindings/Shop" });
  await input(page, "note").fill("Ring twice.\nThen wait.");
  await input(page, "size").selectOption("large");
  await input(page, "city").fill("Oslo");
  const least = {
    note: "Ring twice.\nThen wait.",
    size: "large",
    copies: 2,
    address: { city: "Oslo" },
  };
  assert.deepEqual(JSON.parse(await sent(page)), least);
  await shows(card(page, "Result"), "ok", /in [\d.]+ [µm]?s/, "ToOrder {", "Oslo");

  await input(page, "rush").selectOption("false");
  await kind(page, "coupon", "null");
  await kind(page, "weights", "list");
  for (const [index, weight] of ["1.5", "7", "-2e3"].entries()) {
    await button(page, "Add item").click();
    await input(page, `item ${index + 1}`).fill(weight);
  }
  await button(page, "Remove item").nth(1).click();
  await kind(page, "labels", "object");
  await button(page, "Add entry").click();
  await page.keyboard.type("__proto__");
  await input(page, "value").fill("a key like any other");
  await input(page, "anything").fill("[1, {}]");
  const labels = { ["__proto__"]: "a key like any other" };
  const rest = { rush: false, coupon: null, weights: [1.5, -2000], labels, anything: [1, {}] };
  assert.deepEqual(JSON.parse(await sent(page)), { ...least, ...rest });

  await kind(page, "coupon", "text");
  assert.equal(JSON.parse(await sent(page)).coupon, "");
});

test("it points at what is wrong, and the host's refusals are shown", async (t) => {
  const page = await openConsole(t, host, { route: "#/bindings/Shop", expected: [answered(400)] });
  await input(page, "copies").fill("2.5");
  await button(page, "Call").click();
  await shows(page.locator("form"), "This needs a value.", "Enter a whole number.");
  assert.ok(await hasFocus(input(page, "size")));

  await input(page, "copies").fill("3");
  await choose(page, "JSON");
  await input(page, "Arguments as JSON").fill("{oops");
  await choose(page, "Form");
  await shows(page.locator("form"), "This is not JSON");
  await input(page, "Arguments as JSON").fill("{}");
  await shows(await call(page), "invalid", "note");
});

test("64-bit integers keep every digit, there and back", async (t) => {
  const page = await openConsole(t, host, { route: "#/bindings/Probe" });
  await choose(page, "ToMakePoint");
  await input(page, "x").fill("9223372036854775807");
  await input(page, "y").fill("-9007199254740993");
  await choose(page, "JSON");
  await choose(page, "Form");
  await shows(await call(page), '"x": 9223372036854775807', '"y": -9007199254740993');
});

test("raw JSON of every WIT type becomes a form, which sends the same", async (t) => {
  const value = {
    flag: true,
    small: [-1, 2, 3, 4, 5, 6],
    signed: -7,
    unsigned: "18446744073709551615",
    single: "NaN",
    double: 0.25,
    letter: "é",
    "some-text": "one\r\ntwo",
    bytes: "AAE=",
    colour: "deep-blue",
    toppings: ["olives"],
    shapes: [{ tag: "dot" }, { tag: "circle", val: 2.5 }, { tag: "label", val: null }],
    maybe: { some: null },
    outcome: { err: "red" },
    bare: { ok: null },
  };
  const page = await openConsole(t, host, { route: "#/bindings/Plain" });
  await choose(page, "mirror");
  await choose(page, "JSON");
  await input(page, "Arguments as JSON").fill(JSON.stringify({ value }));
  await choose(page, "Form");
  assert.equal(await input(page, "double").inputValue(), "0.25");
  assert.deepEqual(JSON.parse(await (await call(page)).locator("pre").innerText()), value);
});

test("a method that is no tool can be called, and a slow call cancelled", async (t) => {
  const page = await openConsole(t, host, { route: "#/bindings/Probe" });
  await choose(page, "Reset");
  await shows(page.locator("form"), "operator only");
  await shows(await call(page), "It returned nothing");

  await choose(page, "ToSleep");
  await input(page, "ms").fill("50000");
  await page.keyboard.press("Enter");
  await button(page, "Cancel").click();
  await shows(card(page, "Result"), "cancelled");
});
