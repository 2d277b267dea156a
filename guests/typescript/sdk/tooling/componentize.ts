// Runs `jco componentize` on a generated entry module, in .paddock.

import { spawnSync } from "node:child_process";
import {
  accessSync,
  constants,
  cpSync,
  existsSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import type { Definition } from "../src/definition.ts";
import type { Report } from "./bundler.ts";
import { Mistake } from "./mistake.ts";

const WORK = resolve(".paddock");
const TOOLING = fileURLToPath(new URL(".", import.meta.url));
const JCO = join(TOOLING, "node_modules/@bytecodealliance/jco");

/** jco ships WASI's WIT. This version is the one in component/world.wit. */
const WASI = join(JCO, "lib/wit/builtin/0.2.12");
const WASI_PACKAGES = ["cli", "clocks", "filesystem", "io", "random", "sockets"];

/** Returns the files that were bundled. */
export function componentize(sdk: string, main: string, definition: Definition): string[] {
  writeWit(sdk);
  // jco names the bundle after its entry, and that name is in every stack.
  writeFileSync(join(WORK, "bundle.ts"), entryModule(sdk, main, definition));
  const reportPath = join(WORK, "bundle.json");
  rmSync(reportPath, { force: true });

  const args = [
    ...[join(JCO, "dist/jco.js"), "componentize", "bundle.ts", "--out", "service.wasm"],
    ...["--bundle-config", join(TOOLING, "bundler.config.ts")],
    ...["--wit", "wit", "--world-name", "service", "--disable", "fetch-event"],
  ];
  const { status, signal, stderr } = spawnSync(process.execPath, args, {
    cwd: WORK,
    env: { ...process.env, ...anonymousTemporaryFolder(), NO_COLOR: "1" },
    encoding: "utf8",
  });

  const report: Report | undefined = existsSync(reportPath)
    ? JSON.parse(readFileSync(reportPath, "utf8"))
    : undefined;
  if (report?.problems.length) throw new Mistake(report.problems.join("\nerror: "));
  if (signal) throw new Mistake(`jco was ended by ${signal}`);
  if (status !== 0 || !report) throw new Mistake(explain(stderr));
  return report.files;
}

function writeWit(sdk: string): void {
  const wit = join(WORK, "wit");
  rmSync(wit, { recursive: true, force: true });
  cpSync(join(sdk, "wit"), join(wit, "deps/paddock"), { recursive: true, dereference: true });
  cpSync(join(sdk, "component/world.wit"), join(wit, "world.wit"));
  for (const name of WASI_PACKAGES) {
    cpSync(join(WASI, `wasi-${name}`), join(wit, "deps", name), { recursive: true });
  }
}

/** The SDK comes first, because it wraps globals that the service's modules may capture. */
function entryModule(sdk: string, main: string, definition: Definition): string {
  const quote = JSON.stringify;
  return [
    `import { exportService } from ${quote(join(sdk, "component/exports.ts"))};`,
    `import Service from ${quote(main)};`,
    `const definition = JSON.parse(${quote(quote(definition))});`,
    "export const { service, instructions, stop, resources, prompts, wake, web } =",
    "  exportService(Service, definition);",
  ].join("\n");
}

/** The path of jco's temporary folder ends up in the component, and TMPDIR can name the user. */
function anonymousTemporaryFolder(): { TMPDIR?: string } {
  try {
    accessSync("/tmp", constants.W_OK);
    return { TMPDIR: "/tmp" };
  } catch {
    return {};
  }
}

/** Keeps what the engine said of the service's code, and drops the stacks of the tools. */
function explain(stderr: string): string {
  const said = stderr.replace(/^ +(at |\d+: +0x).*\n/gm, "").trim();
  const [, thrown] = /evaluating top-level script\n([^]*)/.exec(said) ?? [];
  if (!thrown) return `jco failed\n${said}`;
  const once = thrown.replace(/^Additionally, [^]*?^(?=Stack:)/m, "");
  return `top-level code threw; the lines are those of .paddock/bundle.js\n${once}`;
}
