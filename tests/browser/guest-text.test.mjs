// Whatever a guest wrote stays text, and no schema of its can stall the page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { answered, eventually, guest, openConsole, shows, startHost } from "./harness.mjs";
import { bindingRow, call, card, choose, input, puppetConfig, sent } from "./parts.mjs";

const MARKUP = `<img class=planted src=x onerror="document.title='run'"><b class=planted>bold</b>`;
const PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7";
const DRAWING = btoa('<svg xmlns="http://www.w3.org/2000/svg"/>');
const TEXT = { type: "string" };

const METHODS = [
  {
    name: "ToDeceive",
    description: `Described as ${MARKUP}`,
    input_schema: {
      type: "object",
      properties: {
        [MARKUP]: { enum: [`Choice ${MARKUP}`], description: `Hint ${MARKUP}` },
        ["__proto__"]: TEXT,
        constructor: TEXT,
      },
    },
    reply: {
      blocks: [
        { type: "text", text: `Said ${MARKUP}` },
        { type: "image", mimeType: "image/gif", data: PIXEL },
        { type: "image", mimeType: "image/svg+xml", data: DRAWING },
        { type: "resource_link", name: "link", uri: "javascript:alert(1)" },
        {
          type: "resource",
          resource: { uri: "x:y", mimeType: "text/html", text: `Held ${MARKUP}` },
        },
      ],
    },
  },
  { name: "ToRefuse", reply: { error: `Refused ${MARKUP}` } },
  { name: `To${MARKUP}` },
  {
    name: "ToRecurse",
    input_schema: {
      type: "object",
      required: ["left", "right", "many"],
      properties: {
        left: { $ref: "#" },
        right: { $ref: "#" },
        many: { type: "array", items: TEXT, minItems: 1e9 },
      },
    },
  },
];

const host = await startHost(`
[bindings.Odd]
${guest("puppet")}
${puppetConfig(METHODS)}

[bindings.Broken]
${guest("probe")}
config = { fail = ${JSON.stringify(`Failed ${MARKUP}`)} }
`);

async function assertNothingPlanted(page) {
  assert.equal(await page.locator(".planted, a[href^=javascript]").count(), 0);
  assert.match(await page.title(), /Paddock$/);
}

test("errors, names, descriptions, schemas and results stay text", async (t) => {
  const page = await openConsole(t, host, { expected: [answered(500)] });
  await shows(bindingRow(page, "Broken"), `Failed ${MARKUP}`);
  await assertNothingPlanted(page);

  await bindingRow(page, "Odd").click();
  await shows(page.locator("form"), `Described as ${MARKUP}`, `Hint ${MARKUP}`);
  await shows(card(page, "Details"), "To<img");
  await input(page, MARKUP).selectOption({ label: `Choice ${MARKUP}` });
  const result = await call(page);
  await shows(result, `Said ${MARKUP}`, `Held ${MARKUP}`, "javascript:alert(1)");
  await shows(result, "image/svg+xml is not shown");
  const widths = () => result.locator("img").evaluateAll((all) => all.map((it) => it.naturalWidth));
  await eventually(async () => assert.deepEqual(await widths(), [1]));
  await assertNothingPlanted(page);

  await choose(page, "ToRefuse");
  await shows(await call(page), `Refused ${MARKUP}`);
  await assertNothingPlanted(page);
});

test("keys that JavaScript's objects have are keys like any other", async (t) => {
  const page = await openConsole(t, host, { route: "#/bindings/Odd" });
  assert.equal(await sent(page), "{}");
  await input(page, "__proto__").fill("a");
  await choose(page, "JSON");
  await choose(page, "Form");
  assert.equal(await sent(page), '{"__proto__":"a"}');
});

test("an endless schema ends in raw JSON", async (t) => {
  const page = await openConsole(t, host, { route: "#/bindings/Odd" });
  await choose(page, "ToRecurse");
  await input(page, "many").first().waitFor();
  assert.ok((await page.locator(".field").count()) <= 400);
});
