// Temporary projects, laid out as `paddock new` does it.

import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { FakeHost, type Setup } from "../sdk/testing/index.ts";
import { loadProject } from "../sdk/tooling/project.ts";
import { describeService } from "../sdk/tooling/service.ts";

const SDK = fileURLToPath(new URL("../sdk", import.meta.url));
const SCRATCH = mkdtempSync(join(tmpdir(), "paddock-typescript-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));

export function folderWith(files: Record<string, string>) {
  const folder = mkdtempSync(join(SCRATCH, "project-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** `files` add to the project's, or replace them. */
export function define(source: string, main = "service.ts", files: Record<string, string> = {}) {
  const imports = { "#paddock": "./paddock-sdk/src/index.ts" };
  const folder = folderWith({
    [main]: source,
    "package.json": JSON.stringify({ type: "module", version: "1.2.3", main, imports }),
    // Without Node's types, the compiler starts several times faster.
    "tsconfig.json": JSON.stringify({
      extends: "./paddock-sdk/tsconfig.base.json",
      compilerOptions: { types: [] },
      files: [main],
    }),
    ...files,
  });
  symlinkSync(SDK, join(folder, "paddock-sdk"));
  return { definition: describeService(loadProject(folder, SDK)), path: join(folder, main) };
}

export async function load(source: string, main?: string) {
  const { definition, path } = define(source, main);
  const { default: Service } = await import(pathToFileURL(path).href);
  const start = async (setup?: Setup) => {
    const host = new FakeHost(setup);
    return { host, service: await host.start(Service, definition) };
  };
  return { definition, Service, start };
}
