// Runs the suite's own command line, and reads what it leaves.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";

import { parse } from "yaml";

const here = import.meta.dirname;
const SUITE = join(here, "node_modules/@modelcontextprotocol/conformance");
const LOOPBACK = join(here, "loopback.mjs");
const RESULT_FOLDER = /^(?:server-)?(.+)-\d{4}-\d\d-\d\dT[\d-]+Z$/;

/** The names of the scenarios that a revision requires, under `server` and `client`. */
export function requirements(revision) {
  return parse(readFileSync(join(SUITE, `requirements/${revision}.yaml`), "utf8"));
}

/** Resolves to whether the failures were just those expected, and to all that the suite printed. */
export async function runSuite(side, revision, results, args, env = {}) {
  const expected = join(here, `expected-failures/${revision}.yaml`);
  const common = ["--expected-failures", expected, "--output-dir", results];
  const suite = spawn(
    process.execPath,
    ["--import", LOOPBACK, join(SUITE, "dist/index.js"), side, ...common, ...args],
    { cwd: here, env: { ...process.env, ...env } },
  );
  const [[code], ...printed] = await Promise.all([
    once(suite, "close"),
    text(suite.stderr),
    text(suite.stdout),
  ]);
  return { isAsExpected: code === 0, log: printed.join("") };
}

/** Each scenario's checks, by its name. */
export function readChecks(results) {
  const files = readdirSync(results, { recursive: true }).filter((it) => it.endsWith("checks.json"));
  const entry = (file) => [
    dirname(file).match(RESULT_FOLDER)[1],
    JSON.parse(readFileSync(join(results, file), "utf8")),
  ];
  return new Map(files.map(entry));
}
