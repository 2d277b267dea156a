import assert from "node:assert/strict";
import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { rolldown } from "rolldown";

import { isCurrent, stamp } from "../sdk/launch/stamp.mjs";
import { bundlerOptions } from "../sdk/tooling/bundler.ts";
import { folderWith } from "./project.ts";

async function bundle(files: Record<string, string>) {
  const folder = folderWith(files);
  const seen = { folder, code: "", files: [], problems: [] };
  const options = bundlerOptions(folder, {
    bundled: (code) => Object.assign(seen, { code }),
    finished: (report) => Object.assign(seen, report),
  });
  const build = await rolldown({
    ...options,
    input: join(folder, "service.js"),
    platform: "neutral",
  });
  await build.generate().catch((error) => assert.notDeepEqual(seen.problems, [], error));
  return seen;
}

test("a dependency is bundled as it is for browsers, without its path", async () => {
  const { folder, code, files, problems } = await bundle({
    "service.js": 'export { default } from "either";',
    "node_modules/either/package.json": '{"main": "index.js", "browser": {"fs": false}}',
    "node_modules/either/index.js": 'module.exports = [require("fs"), "from either"];',
  });

  assert.deepEqual(problems, []);
  assert.match(code, /from either/);
  assert.doesNotMatch(code, /node_modules/);
  assert.ok(files.includes(join(folder, "node_modules/either/index.js")));
});

test("whoever needs a module of Node's is named", async () => {
  const { problems } = await bundle({
    "service.js": 'import "node:fs/promises"; import "@acme/shell";',
    "node_modules/@acme/shell/index.js": 'require("child_process");',
  });

  assert.deepEqual(problems.sort(), [
    "service.js needs node:fs, which a service does not have; use `files` from #paddock",
    "the dependency @acme/shell needs node:child_process, which a service does not have; " +
      "use a package that also runs in browsers",
  ]);
});

test("a package that is not installed is named", async () => {
  const { problems } = await bundle({ "service.js": 'import "absent";' });

  assert.deepEqual(problems, ["service.js imports absent, which is not installed"]);
});

test("a step is current until a file changes or appears", () => {
  process.chdir(folderWith({ a: "1" }));
  assert.equal(isCurrent("step"), false);

  for (const changed of ["a", "b"]) {
    stamp("step", ["a", "b"]);
    assert.equal(isCurrent("step"), true);
    writeFileSync(changed, "2");
    assert.equal(isCurrent("step"), false);
  }
});

test("a step is not current if a source was saved while it ran", () => {
  process.chdir(folderWith({ source: "" }));
  utimesSync("source", 2, 2);

  stamp("before", [], { sources: ["source"], started: 3000 });
  stamp("during", [], { sources: ["source"], started: 1000 });

  assert.deepEqual([isCurrent("before"), isCurrent("during")], [true, false]);
});

test("the tools that these tests use are the versions that a project gets", () => {
  const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));
  const { packages } = read("../sdk/tooling/package-lock.json");
  const { devDependencies } = read("../package.json");

  for (const name of ["@types/node", "ajv", "rolldown", "tsx", "typescript"]) {
    assert.equal(devDependencies[name], packages[`node_modules/${name}`].version, name);
  }
  assert.deepEqual(
    Object.values(packages).filter((it) => it.resolved),
    [],
  );
});
