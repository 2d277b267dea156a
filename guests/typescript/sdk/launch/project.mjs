// Installs what the project lacks, and starts the SDK's tools. It needs nothing but Node and npm.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { isCurrent, stamp } from "./stamp.mjs";

export const SDK = relative(".", fileURLToPath(new URL("..", import.meta.url)));
export const WORK = ".paddock";

/** A copy of the SDK's `tooling`, so that its packages stay out of the project's and the SDK's. */
const TOOLING = join(WORK, "tooling");
const OTHER_LOCK_FILES = ["pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];

/**
 * @param {string} message
 * @param {number} [status]
 * @returns {never}
 */
export function stop(message, status = 1) {
  console.error(`error: ${message}`);
  process.exit(status);
}

/** @returns {void} */
export function prepare() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    stop(`Node.js 20.19 or later is needed, and this is ${process.version}`);
  }
  const manifest = readManifest();
  installTools();
  if (Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }).length > 0) {
    installDependencies();
  }
}

/**
 * @param {string} script A file in `tooling`
 * @returns {void}
 */
export function runTool(script) {
  runNode([join(TOOLING, script), SDK]);
}

/**
 * Runs Node with a loader for TypeScript, and exits if it fails.
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 * @returns {void}
 */
export function runNode(args, variables = {}) {
  const loader = pathToFileURL(resolve(TOOLING, "node_modules/tsx/dist/loader.mjs")).href;
  const { status, signal } = spawnSync(process.execPath, ["--import", loader, ...args], {
    stdio: "inherit",
    env: { ...process.env, ...variables },
  });
  if (signal) stop(`node was ended by ${signal}`);
  if (status !== 0) process.exit(1);
}

/** @returns {{ dependencies?: object, devDependencies?: object }} */
function readManifest() {
  try {
    return JSON.parse(readFileSync("package.json", "utf8").replace(/^\uFEFF/, ""));
  } catch (error) {
    stop(`cannot read package.json: ${error instanceof Error ? error.message : error}`);
  }
}

/** @returns {void} */
function installTools() {
  cpSync(join(SDK, "tooling"), TOOLING, { recursive: true });
  if (isCurrent("tools")) return;
  console.error(`Installing the SDK's tools into ${TOOLING}`);
  npm("ci", TOOLING);
  stamp("tools", lockFiles(TOOLING));
}

/** @returns {void} */
function installDependencies() {
  // Another package manager's node_modules is the author's to keep.
  if (OTHER_LOCK_FILES.some((name) => existsSync(name)) || isCurrent("dependencies")) return;
  console.error("Installing the project's dependencies");
  npm("install", ".");
  stamp("dependencies", ["package.json", ...lockFiles(".")]);
}

/**
 * @param {string} folder
 * @returns {string[]} What should be installed, and npm's record of what is
 */
function lockFiles(folder) {
  return [join(folder, "package-lock.json"), join(folder, "node_modules", ".package-lock.json")];
}

/**
 * @param {string} command
 * @param {string} cwd
 * @returns {void}
 */
function npm(command, cwd) {
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  const included = ["--include=dev", "--include=optional"];
  const { status, error } = spawnSync("npm", [command, ...flags, ...included], {
    cwd,
    stdio: ["ignore", process.stderr, process.stderr],
    shell: process.platform === "win32",
  });
  if (error) stop(`cannot run npm, which comes with Node.js: ${error.message}`);
  if (status !== 0) stop(`\`npm ${command}\` failed in ${resolve(cwd)}`);
}
