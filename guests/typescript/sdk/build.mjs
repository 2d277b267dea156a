// Builds the project in the working folder: node paddock-sdk/build.mjs OUT.wasm

import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

import { prepare, runTool, SDK, stop, WORK } from "./launch/project.mjs";
import { isCurrent, readList, stamp } from "./launch/stamp.mjs";

const COMPONENT = join(WORK, "service.wasm");
const MANIFESTS = ["package.json", "package-lock.json", "tsconfig.json"];

const [out] = process.argv.slice(2);
if (!out) stop("usage: node paddock-sdk/build.mjs OUT.wasm", 2);

if (!isCurrent("build")) {
  prepare();
  const started = Date.now();
  runTool("build.ts");
  const sdk = readdirSync(SDK, { recursive: true }).map((name) => join(SDK, String(name)));
  const sources = [...MANIFESTS, ...sdk, ...readList(join(WORK, "inputs.json"))];
  stamp("build", [COMPONENT], { sources, started });
}
mkdirSync(dirname(out), { recursive: true });
copyFileSync(COMPONENT, out);
