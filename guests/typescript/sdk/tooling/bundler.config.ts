// The configuration that jco gives its bundler. It is read with .paddock as the working folder.

import { writeFileSync } from "node:fs";

import { bundlerOptions } from "./bundler.ts";

export default bundlerOptions("..", {
  bundled: (code) => writeFileSync("bundle.js", code),
  finished: (report) => writeFileSync("bundle.json", JSON.stringify(report)),
});
