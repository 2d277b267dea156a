// Writes the service's definition, for the fake host.

import { writeFileSync } from "node:fs";

import { reportingMistakes } from "./mistake.ts";
import { loadProject } from "./project.ts";
import { describeService } from "./service.ts";

const [sdk] = process.argv.slice(2) as [string];

reportingMistakes(() => {
  writeFileSync(".paddock/definition.json", JSON.stringify(describeService(loadProject(".", sdk))));
});
