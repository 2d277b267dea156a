// Tests the host as a server and the bridge as a client, on each revision. See scripts/conformance.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { readChecks, requirements, runSuite } from "./suite.mjs";

const REVISIONS = ["2025-11-25", "2026-07-28"];
const FIXTURE = "../../guests/target/wasm32-wasip2/release/conformance_fixture.wasm";
const scratch = mkdtempSync(join(tmpdir(), "paddock-conformance-"));
const PADDOCK_HOME = join(scratch, "home");

// The bridge is given a token, and does not fetch one.
const isOauth = (scenario) => scenario.startsWith("auth/");
const isFailure = (check) => ["FAILURE", "WARNING"].includes(check.status);

function writeFixtureConfig(folder) {
  const lines = [
    "[bindings.Fixture]",
    `component = ${JSON.stringify(join(import.meta.dirname, FIXTURE))}`,
    "prefix = false",
    'fs = [{ host = "./state", guest = "/state", write = true }]',
  ];
  mkdirSync(join(folder, "state"));
  writeFileSync(join(folder, "paddock.toml"), lines.join("\n"));
  return join(folder, "paddock.toml");
}

function listeningUrl(host, logFile) {
  return new Promise((resolve, reject) => {
    host.on("close", () => reject(new Error(`the host did not start; see ${logFile}`)));
    createInterface({ input: host.stderr }).on("line", (line) => {
      appendFileSync(logFile, `${line}\n`);
      const [, url] = line.match(/Listening on (http:\S+)/) ?? [];
      if (url) resolve(url);
    });
  });
}

const sides = {
  async server(revision, _, folder) {
    // The suite cannot send a token.
    const serve = ["serve", "--http", "127.0.0.1:0", "--no-auth"];
    const args = ["--config", writeFixtureConfig(folder), ...serve];
    const host = spawn(process.env.PADDOCK_BIN, args, { env: { PADDOCK_HOME } });
    const ended = once(host, "close");
    try {
      const url = await listeningUrl(host, join(folder, "host.log"));
      const choice = ["--url", `${url}/mcp`, "--requirements", revision];
      return [await runSuite("server", revision, folder, choice)];
    } finally {
      host.kill();
      await ended;
    }
  },

  // One at a time, where `--requirements` would start them all at once.
  async client(revision, scenarios, folder) {
    const runs = [];
    for (const scenario of scenarios) {
      const choice = ["--scenario", scenario, "--spec-version", revision, "--timeout", "120000"];
      const args = [...choice, "--command", "node client.mjs"];
      runs.push(await runSuite("client", revision, folder, args, { PADDOCK_HOME }));
    }
    return runs;
  },
};

async function test(side, revision) {
  const scenarios = requirements(revision)[side].filter((it) => !isOauth(it));
  const folder = join(scratch, `${side}-${revision}`);
  mkdirSync(folder);
  const runs = await sides[side](revision, scenarios, folder);
  writeFileSync(join(folder, "suite.log"), runs.map((run) => run.log).join(""));

  const results = readChecks(folder);
  const checks = (scenario) => results.get(scenario) ?? [];
  const failed = scenarios.filter((it) => checks(it).some(isFailure));
  // The suite passes a scenario in which nothing happened.
  const idle = scenarios.filter((it) => !checks(it).some((c) => isFailure(c) || c.status === "SUCCESS"));
  const passed = scenarios.length - failed.length - idle.length;
  console.log(`${side} ${revision}: ${passed} of ${scenarios.length} scenarios pass`);
  if (idle.length === 0 && runs.every((run) => run.isAsExpected)) return true;

  for (const scenario of idle) console.log(`  ${scenario}: nothing was checked`);
  for (const scenario of failed) {
    for (const { id, errorMessage, description } of checks(scenario).filter(isFailure)) {
      console.log(`  ${scenario}:${id}: ${errorMessage ?? description}`);
    }
  }
  for (const { log } of runs.filter((run) => !run.isAsExpected)) {
    const verdict = log.search(/^.*(Stale baseline entries|Unexpected failures \()/m);
    console.log(log.slice(Math.max(verdict, 0)));
  }
  return false;
}

mkdirSync(PADDOCK_HOME, { mode: 0o700 });
const verdicts = [];
for (const side of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sides)) {
  for (const revision of REVISIONS) verdicts.push(await test(side, revision));
}
if (verdicts.every(Boolean)) {
  console.log("Every failure is one that tests/conformance/expected-failures explains.");
  rmSync(scratch, { recursive: true });
} else {
  console.error(`That is not what tests/conformance/expected-failures says. Logs are in ${scratch}`);
  process.exitCode = 1;
}
