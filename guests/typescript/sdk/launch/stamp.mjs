// Remembers the files that a step depends on, so that it runs again only when one of them changes.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const STAMPS = join(".paddock", "stamps");

/**
 * @param {string} step
 * @returns {boolean}
 */
export function isCurrent(step) {
  try {
    const digests = JSON.parse(readFileSync(join(STAMPS, step), "utf8"));
    if (Object.entries(digests).every(([path, was]) => digest(path) === was)) return true;
  } catch {
    // The step has not finished before.
  }
  rmSync(join(STAMPS, step), { force: true });
  return false;
}

/**
 * Records a step, unless a source was saved while it ran and so may not be in its result.
 * @param {string} step
 * @param {string[]} files
 * @param {{ sources: string[], started: number }} [read]
 * @returns {void}
 */
export function stamp(step, files, { sources, started } = { sources: [], started: 0 }) {
  const now = Date.now();
  const times = sources.filter((path) => existsSync(path)).map((path) => statSync(path).mtimeMs);
  if (times.some((time) => time > started && time <= now)) return;
  const digests = Object.fromEntries([...files, ...sources].map((path) => [path, digest(path)]));
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(join(STAMPS, step), JSON.stringify(digests));
}

/**
 * @param {string} path
 * @returns {string[]}
 */
export function readList(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/**
 * @param {string} path
 * @returns {string | null} `null` for what is missing or is not a file, since that can change too
 */
function digest(path) {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return null;
  return createHash("sha256").update(readFileSync(path)).digest("hex");
}
