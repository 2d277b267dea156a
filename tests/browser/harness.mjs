// Starts real hosts and opens pages on them in Chromium. Importing this launches the browser.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";

import { chromium } from "playwright-core";

export const TOKEN = "the-operator's+token/for-tests";
export const REPOSITORY = path.resolve(import.meta.dirname, "../..");

const { PADDOCK_BIN, PADDOCK_GUESTS, PADDOCK_CONSOLE, CHROMIUM, PATH } = process.env;
const BINARY = existing(PADDOCK_BIN ?? `${REPOSITORY}/target/debug/paddock`, "cargo build");
const GUESTS = PADDOCK_GUESTS ?? `${REPOSITORY}/guests/target/wasm32-wasip2/release`;
const PATIENCE_MS = 30_000;

const browser = await chromium.launch({
  executablePath:
    CHROMIUM ??
    PATH.split(path.delimiter)
      .map((folder) => path.join(folder, "chromium"))
      .find(fs.existsSync) ??
    assert.fail("there is no chromium on PATH; run `make chromium`, or set CHROMIUM"),
  args: ["--disable-gpu", "--disable-quic"],
});
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "paddock-browser-"));
const hosts = [];

// Compiled components are kept between files and runs, and nothing else in the home is.
const home = path.join(scratch, "home");
const cache = path.join(import.meta.dirname, "node_modules/.cache/paddock");
for (const folder of [home, cache]) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
fs.symlinkSync(cache, path.join(home, "cache"));

after(async () => {
  await browser.close();
  await Promise.all(hosts.map((host) => host.stop()));
  fs.rmSync(scratch, { recursive: true });
});
// A file that throws outside a test runs no `after`.
process.on("uncaughtExceptionMonitor", () => hosts.forEach((host) => host.stop()));

function existing(file, command) {
  assert.ok(fs.existsSync(file), `${file} does not exist; run \`${command}\``);
  return path.resolve(file);
}

/** The `component` line of a binding of that test guest. */
export function guest(name) {
  return `component = ${JSON.stringify(existing(`${GUESTS}/${name}.wasm`, "make guests"))}`;
}

/** Serves that config, with `files` beside it, until the test file is done. */
export async function startHost(config, { files = {}, flags = [] } = {}) {
  const host = new Host(flags);
  hosts.push(host);
  for (const [name, text] of Object.entries(files)) host.write(name, text);
  host.write("paddock.toml", config);
  await host.start();
  return host;
}

class Host {
  folder = fs.mkdtempSync(path.join(scratch, "host-"));
  origin = "http://127.0.0.1:0";
  #options = ["--config", path.join(this.folder, "paddock.toml")];
  #env = { ...process.env, PADDOCK_HOME: home, PADDOCK_TOKEN: TOKEN };
  #flags;
  #child;

  constructor(flags) {
    this.#flags = flags;
  }

  /** Waits until each binding has loaded or failed to. After `stop`, it takes the same port. */
  async start() {
    const serve = ["serve", "--http", new URL(this.origin).host, ...this.#flags];
    const stdio = ["ignore", "ignore", "pipe"];
    this.#child = spawn(BINARY, [...this.#options, ...serve], { env: this.#env, stdio });
    this.origin = await new Promise((resolve, reject) => {
      let said = "";
      this.#child.stderr.on("data", (chunk) => {
        // The line comes in pieces, so only its end shows that the port is whole.
        const [, origin] =
          /Listening on (http:\/\/127\.0\.0\.1:\d+)[^\n]*\n/.exec((said += chunk)) ?? [];
        if (origin) resolve(origin);
      });
      this.#child.on("close", () => reject(new Error(`the host ended:\n${said}`)));
    });
    await eventually(async () => assert.ok((await fetch(`${this.origin}/readyz`)).ok));
  }

  async stop() {
    if (this.#child.kill("SIGKILL")) await once(this.#child, "exit");
  }

  write(name, text) {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }

  async reload(config) {
    this.write("paddock.toml", config);
    await this.post("reload");
  }

  /** Runs a command on this config, and gives its standard output. */
  async run(...command) {
    const ran = promisify(execFile)(BINARY, [...this.#options, ...command], { env: this.#env });
    return (await ran).stdout.trim();
  }

  /** Posts to a JSON route as the operator, and gives the answer whatever its status. */
  async post(route, body = {}, more = {}) {
    const headers = {
      Authorization: `Bearer ${TOKEN}`,
      "Content-Type": "application/json",
      ...more,
    };
    const request = { method: "POST", headers, body: JSON.stringify(body) };
    return (await fetch(`${this.origin}/api/${route}`, request)).json();
  }

  call(method, body, headers) {
    return this.post(`tools/${method}`, body, headers);
  }
}

/**
 * Opens the console in a new profile, signed in with `token` unless that is null. The test `t` fails
 * if the page asks anything of another origin, throws, or logs an error that `expected` lacks.
 * Other options are those of Playwright's `newContext`.
 */
export async function openConsole(
  t,
  host,
  { token = TOKEN, route, expected = [], ...options } = {},
) {
  const viewport = { width: 1360, height: 900 };
  const context = await browser.newContext({ viewport, locale: "en-US", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  if (PADDOCK_CONSOLE) await context.route(/^http:\/\/[^/]+\/(console\/.+)?$/, serveFromDisk);

  const complaints = [];
  context.on("request", (request) => {
    const { origin, protocol } = new URL(request.url());
    if (origin !== host.origin && protocol !== "data:") complaints.push(`asked ${request.url()}`);
  });
  context.on("weberror", (thrown) => complaints.push(thrown.error().stack));
  context.on("console", (message) => {
    const text = message.text();
    if (message.type() === "error" && !expected.some((it) => it.test(text))) complaints.push(text);
  });
  t.after(async () => {
    const seen = [...complaints];
    await context.close();
    assert.deepEqual(seen, []);
  });

  const page = await context.newPage();
  await page.goto(`${host.origin}/${token === null ? "" : `#token=${encodeURIComponent(token)}`}`);
  if (token !== null) await page.getByText("Live", { exact: true }).waitFor();
  if (route) await page.evaluate((hash) => (location.hash = hash), route);
  return page;
}

let policy;

/** For work on the console with no rebuild. The real host's policy still applies. */
async function serveFromDisk(route) {
  const url = new URL(route.request().url());
  policy ??= (await fetch(url.origin)).headers.get("content-security-policy");
  const file = path.join(PADDOCK_CONSOLE, path.basename(url.pathname) || "index.html");
  await route.fulfill({ path: file, headers: { "content-security-policy": policy } });
}

/** What Chromium logs for an answer with that status, for `expected`. */
export function answered(status) {
  return new RegExp(`responded with a status of ${status}`);
}

/** Tries `check` until it does not throw. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
  }
}

/** Waits until the visible text of `locator` contains each string and matches each pattern. */
export function shows(locator, ...wanted) {
  return eventually(async () => {
    const text = await locator.innerText();
    for (const it of wanted) {
      const isThere = typeof it === "string" ? text.includes(it) : it.test(text);
      assert.ok(isThere, `${it} is not in:\n${text}`);
    }
  });
}

export function hasFocus(locator) {
  return locator.evaluate((element) => element === document.activeElement);
}
