// The wiki's pages, as a person uses them from the console.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { answered, openConsole, shows, startHost } from "./harness.mjs";
import { button, input } from "./parts.mjs";

const files = {
  "notes/welcome.md": "# Welcome\n\nStart with [rolling back](ops/deploy.md#rolling-back).\n",
  "notes/ops/deploy.md":
    "\ufeff# Deploying\r\n\r\nAsk [[team/on call]], or go [home](../welcome).\r\n\r\n" +
    "## Rolling back\r\n\r\n| step | who |\r\n|---|---|\r\n| revert | anyone |\r\n",
  "notes/raw.md":
    "<script>document.title = 'ran'</script>\n\nA <img src=x onerror=alert(1)> and " +
    "[a link](javascript:alert(1)) ![a picture](picture.png)\n",
  "notes/shared.md": "\nFirst draft.\n",
};

function startWiki(write) {
  const root = `{ host = "./notes", guest = "/wiki", write = ${write} }`;
  return startHost(`[bindings.Notes]\ncomponent = "builtin:wiki"\nfs = [${root}]`, { files });
}

const host = await startWiki(true);
const saved = (name) => fs.readFileSync(path.join(host.folder, "notes", name), "utf8");
const link = (scope, name) => scope.getByRole("link", { name, exact: true });

async function openWiki(t, { on = host, ...options } = {}) {
  const page = await openConsole(t, on, { route: "#/pages/Notes", ...options });
  const wiki = page.frameLocator("iframe");
  await shows(wiki.locator("main"), "Articles");
  return { page, wiki, main: wiki.locator("main") };
}

test("links lead from article to article, and a missing one can be written", async (t) => {
  const { wiki, main } = await openWiki(t, { expected: [answered(404)] });
  await link(wiki, "welcome").click();
  await link(wiki, "rolling back").click();
  await shows(wiki.locator(":target"), "Rolling back");
  await shows(wiki.getByRole("table"), "revert");
  await link(wiki, "home").click();
  await link(wiki, "rolling back").click();

  await link(wiki, "team/on call").click();
  await shows(main, "There is no such article");
  await link(wiki, "Write it").click();
  await input(wiki, "Markdown").fill("Ask **Zoë** & Co.");
  await button(wiki, "Save").click();
  await shows(wiki.getByRole("article"), "Ask Zoë & Co.");
  assert.equal(saved("team/on call.md"), "Ask **Zoë** & Co.");
});

test("an article's HTML and script links are text", async (t) => {
  const { wiki } = await openWiki(t);
  await link(wiki, "raw").click();
  const article = wiki.getByRole("article");
  await shows(article, "<script>document.title", "<img src=x", "(javascript:alert(1))");
  assert.equal(await article.locator("script, img, a").count(), 0);
});

test("the keyboard alone searches, opens, edits and saves", async (t) => {
  const { page, wiki } = await openWiki(t);
  async function tabTo(name, key = "Tab") {
    const target = link(wiki, name);
    await target.waitFor();
    const isThere = () => target.evaluate((it) => it.matches(":focus"));
    for (let presses = 0; !(await isThere()); presses++) {
      assert.ok(presses < 20, `${name} cannot be reached`);
      await page.keyboard.press(key);
    }
  }
  await tabTo("welcome");
  await page.keyboard.type("/REVERT\n");
  await shows(wiki.locator("mark"), "revert");
  await tabTo("ops/deploy");
  await page.keyboard.press("Enter");
  await tabTo("Edit");
  await page.keyboard.press("Enter");
  await wiki.locator("textarea:focus").waitFor();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\nThen tell\neveryone.");
  await page.keyboard.press("Control+Enter");
  await shows(wiki.getByRole("article"), "Then tell everyone.");
  assert.match(saved("ops/deploy.md"), /^# Deploying\n[^\r]*\nThen tell\neveryone\.$/);
});

test("an edit does not overwrite what an agent saved meanwhile", async (t) => {
  const { wiki, main } = await openWiki(t, { expected: [answered(409)] });
  await link(wiki, "shared").click();
  await link(wiki, "Edit").click();
  assert.equal(await input(wiki, "Markdown").inputValue(), files["notes/shared.md"]);
  await input(wiki, "Markdown").fill("Mine.");
  await host.call("Notes.ToSaveArticle", { name: "shared", content: "The agent's." });

  await button(wiki, "Save").click();
  await shows(main, "changed meanwhile", "The agent's.");
  assert.equal(await input(wiki, "Markdown").inputValue(), "Mine.");
  assert.equal(saved("shared.md"), "The agent's.");

  await input(wiki, "Markdown").fill("Ours.");
  await button(wiki, "Save").click();
  await shows(wiki.getByRole("article"), "Ours.");
});

test("a read-only wiki offers no editing, and refuses a save", async (t) => {
  const readOnly = await startWiki(false);
  const { page, wiki } = await openWiki(t, { on: readOnly });
  await link(wiki, "welcome").click();
  await shows(wiki.locator("body"), "Read-only", "Start with");
  assert.equal(await link(wiki, "Edit").or(link(wiki, "New article")).count(), 0);

  const editor = `${readOnly.origin}/${await page.locator("iframe").getAttribute("src")}edit`;
  const refusal = await fetch(editor, { method: "POST", body: "name=new&text=words" });
  assert.equal(refusal.status, 403);
  assert.match(await refusal.text(), /write = true/);
});

test("the pages follow light and dark, and fit a phone", async (t) => {
  const backgrounds = new Set();
  for (const colorScheme of ["light", "dark"]) {
    const { wiki } = await openWiki(t, { colorScheme, viewport: { width: 360, height: 700 } });
    const body = wiki.locator("body");
    backgrounds.add(await body.evaluate((it) => getComputedStyle(it).backgroundColor));
    assert.ok(await body.evaluate((it) => it.scrollWidth <= innerWidth));
  }
  assert.equal(backgrounds.size, 2);
});
