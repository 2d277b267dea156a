// Makes .paddock/service.wasm, and lists the files that it was made from in .paddock/inputs.json.

import { writeFileSync } from "node:fs";
import { relative } from "node:path";

import { componentize } from "./componentize.ts";
import { reportingMistakes } from "./mistake.ts";
import { loadProject } from "./project.ts";
import { describeService } from "./service.ts";

const [sdk] = process.argv.slice(2) as [string];

reportingMistakes(() => {
  console.error("Checking types");
  const project = loadProject(".", sdk);
  const definition = describeService(project);

  console.error(`Compiling ${definition.name}`);
  const bundled = componentize(project.sdk, project.main.fileName, definition);

  const checked = project.program.getSourceFiles().map((file) => file.fileName);
  const inputs = [...project.configs, ...checked, ...bundled].map((path) => relative(".", path));
  const own = inputs.filter((path) => !path.startsWith(".paddock"));
  writeFileSync(".paddock/inputs.json", JSON.stringify([...new Set(own)]));
});
