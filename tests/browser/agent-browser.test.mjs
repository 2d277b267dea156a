// The browser for agents, set up from the files in its manual, against pages on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";

import { REPOSITORY, eventually, startHost } from "./harness.mjs";

const MANUAL = fs.readFileSync(`${REPOSITORY}/docs/services/browser.md`, "utf8");
const PRIVATE = "the operator's own words";
const PAGE = `<!doctype html><title>Orders</title>
  <form action="/thanks"><label>Dish <input name="dish"></label><button>Order</button></form>`;

const asked = [];
const site = http.createServer((request, response) => {
  asked.push(request.url);
  response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
  response.end(request.url.startsWith("/thanks") ? "<h1>On its way</h1>" : PAGE);
});
await once(site.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${site.address().port}`;
after(() => site.close().closeAllConnections());

function fileInManual(name) {
  const [, text] = MANUAL.split(` title="${name}"\n`);
  return text.slice(0, text.indexOf("```"));
}

/** A host in a folder that is laid out as the manual says. */
async function startBrowser(moreSettings = {}) {
  const settings = { ...JSON.parse(fileInManual("browser/playwright.json")), ...moreSettings };
  const launch = settings.browser.launchOptions;
  launch.executablePath = process.env.CHROMIUM_HEADLESS_SHELL ?? launch.executablePath;
  launch.args.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
  const files = {
    "browser/playwright.json": JSON.stringify(settings),
    "browser/package.json": "{}",
    "downloads/granted.txt": "anyone's words",
    "private.txt": PRIVATE,
  };
  const host = await startHost("", { files });
  for (const name of ["@playwright/mcp", "playwright"]) {
    const [from, to] = [import.meta.dirname, path.join(host.folder, "browser")];
    fs.cpSync(`${from}/node_modules/${name}`, `${to}/node_modules/${name}`, { recursive: true });
  }
  await host.reload(fileInManual("paddock.toml"));
  await eventually(async () => assert.match(await host.run("tools"), /ToBrowserNavigate/));
  return host;
}

function call(host, method, body = {}, session = "one") {
  return host.call(`McpService_Web_ToBrowser${method}`, body, { "Paddock-Session": session });
}

async function text(...what) {
  const result = await call(...what);
  assert.ok(result.content && !result.isError, JSON.stringify(result));
  return result.content.map((part) => part.text).join("\n");
}

const host = await startBrowser();

test("the manual names the version that is tested, and exactly the methods that there are", async () => {
  const { devDependencies } = JSON.parse(fs.readFileSync(`${import.meta.dirname}/package.json`));
  assert.ok(MANUAL.includes(`@playwright/mcp@${devDependencies["@playwright/mcp"]}\n`));

  const documented = new Set(MANUAL.match(/(?<=`)ToBrowser\w+(?=`)/g));
  const tools = JSON.parse(await host.run("tools", "--json"));
  assert.deepEqual(
    tools.map((tool) => tool.name).sort(),
    [...documented].map((method) => `McpService_Web_${method}`).sort(),
  );
});

test("an agent reads a page, fills in its form and sees the result", async () => {
  assert.match(await text(host, "Navigate", { url: origin }), /Page Title: Orders/);
  const snapshot = await text(host, "Snapshot");
  const ref = (element) => new RegExp(`${element} \\[ref=(\\w+)\\]`).exec(snapshot)[1];
  await text(host, "Type", { target: ref('textbox "Dish"'), text: "crème brûlée" });
  await text(host, "Click", { target: ref('button "Order"') });
  await text(host, "WaitFor", { text: "On its way" });
  assert.ok(asked.includes("/thanks?dish=cr%C3%A8me+br%C3%BBl%C3%A9e"), asked.join());

  const { content } = await call(host, "TakeScreenshot", { scale: "css" });
  const image = content.find((part) => part.type === "image");
  assert.equal(Buffer.from(image.data, "base64").toString("latin1", 1, 4), "PNG");

  assert.match(await text(host, "Snapshot", {}, "another"), /about:blank/);
  await text(host, "Close");
  assert.match(await text(host, "Navigate", { url: origin }), /Page Title: Orders/);
});

test("tools that run code cannot be called", async () => {
  for (const method of ["RunCodeUnsafe", "Evaluate"]) {
    assert.equal((await call(host, method)).error.kind, "unknown");
  }
  const generic = await host.call("McpService_Web_ToCallTool", { name: "browser_run_code_unsafe" });
  assert.equal(generic.error.kind, "unknown");
});

test("confinement keeps the browser to its root, even with the server's own guard off", async () => {
  const host = await startBrowser({ allowUnrestrictedFileAccess: true });
  await text(host, "Navigate", { url: `file://${host.folder}/downloads/granted.txt` });
  assert.match(await text(host, "Snapshot"), /anyone's words/);

  const saved = await call(host, "Snapshot", { filename: `${host.folder}/private.txt` });
  assert.match(JSON.stringify(saved), /EACCES|EROFS/);
  assert.equal(fs.readFileSync(`${host.folder}/private.txt`, "utf8"), PRIVATE);

  const opened = await call(host, "Navigate", { url: `file://${host.folder}/private.txt` });
  assert.match(JSON.stringify(opened), /ERR_ACCESS_DENIED/);
});
