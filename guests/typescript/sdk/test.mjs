// Runs the project's *.test.ts and *.test.js files, or those named, with Node's test runner.

import { readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";

import { prepare, runNode, runTool, SDK, stop, WORK } from "./launch/project.mjs";

const TEST_FILE = /\.test\.[cm]?[jt]s$/;
const SKIPPED = ["node_modules", "build", basename(SDK)];

/**
 * Node 20 looks for JavaScript tests only.
 * @param {string} folder
 * @returns {string[]}
 */
function findTests(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name.startsWith(".") || SKIPPED.includes(entry.name)) return [];
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return findTests(path);
    return TEST_FILE.test(entry.name) ? [path] : [];
  });
}

const args = process.argv.slice(2);
const flags = args.filter((arg) => arg.startsWith("-"));
const named = args.filter((arg) => !arg.startsWith("-"));
const tests = named.length > 0 ? named : findTests(".");
if (tests.length === 0) stop("there is no *.test.ts or *.test.js file");

prepare();
runTool("define.ts");
runNode(["--test", ...flags, ...tests], { PADDOCK_DEFINITION: resolve(WORK, "definition.json") });
