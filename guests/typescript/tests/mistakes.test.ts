import assert from "node:assert/strict";
import { test } from "node:test";

import { encodeIdentity } from "../sdk/src/identity.ts";
import { Mistake } from "../sdk/tooling/mistake.ts";
import { define } from "./project.ts";

const MEMBERS = {
  'toA(): number { return "" }': /service\.ts\(2,\d+\): error TS2322/,
  "toA(when: Date) {}": /service\.ts:2:1: when has the type Date, which JSON cannot carry/,
  "toA(it: { id: bigint }) {}": /it\.id has the type bigint/,
  "toA(it: { run: () => void }) {}": /it\.run has the type \(\) => void/,
  "toA() { return [new Map<string, number>()] }": /the result\[\] has the type Map/,
  "toA() { return new Uint8Array() }": /the result has the type Uint8Array/,
  "toA(): Output | number { return 1 }": /returns data as Output\.data/,
  "toA(it: Endless<string>) {}": /it has no end/,
  "toA({ a }: { a: string }) {}": /one plain parameter for each/,
  "toA(...all: string[]) {}": /one plain parameter for each/,
  "toA<T>(it: T) {}": /cannot be generic/,
  "*toA() {}": /cannot be a generator/,
  "toA(a: string): void; toA(): void; toA() {}": /exactly one signature/,
  "toA = () => 1": /write toA as a method/,
  "static toA() {}": /toA cannot be static/,
  "toA() {} ToA() {}": /two methods are named ToA/,
  "toÅ() {}": /use ASCII letters/,
  "/** @hint readonly */ toA() {}": /@hint takes one of readOnly/,
  "/** @destructive */ toA() {}": /write `@hint destructive`/,
  "constructor(a: string) {}": /the constructor gets no arguments/,
  "identity = {}": /write `static identity`/,
  "initialize(config: string) {}": /its type must be an object/,
  "stop(now: boolean) {}": /called as stop\(\)/,
  "instructions() { return 1 }": /must return a string/,
  "invokeDynamic() {}": /needs dynamicMethods/,
  "resources() { return [] }": /resources needs readResource/,
  "prompts() { return 1 } getPrompt() {}": /prompts must return an array/,
  "getPrompt() {}": /getPrompt needs prompts/,
  "/** @alias a b */ toA() {}": /an alias is 1 to 64/,
  'toA() { user.ask("a", "") }': /with a type and a literal name/,
  'toA(name: string) { user.ask<{}>(name, "") }': /with a type and a literal name/,
  'toA() { user.ask<string[]>("a", "") }': /a form's type must be an object/,
  'toA() { user.ask<{}>("a", ""); user.ask<{ b: 1 }>("a", "") }': /two questions are named a/,
};

const isMistake = (expected: RegExp) => (error: Error) => {
  assert.ok(error instanceof Mistake, error);
  assert.match(error.message, expected);
  return true;
};

for (const [member, expected] of Object.entries(MEMBERS)) {
  test(`the build refuses ${member}`, () => {
    const types = "type Endless<T> = { next: Endless<T[]> }";
    const source = `import { Output, user } from "#paddock"; ${types}; export default class S {\n${member} }`;
    assert.throws(() => define(source), isMistake(expected));
  });
}

test("the build says what a project lacks", () => {
  const source = 'import { http } from "#paddock"; export default class S {}';
  const withManifest = (json) => () => define(source, "service.ts", { "package.json": json });

  assert.throws(withManifest("{}"), isMistake(/"main" in package\.json/));
  assert.throws(
    withManifest('{"main": "service.ts"}'),
    isMistake(/add to package\.json: "imports"/),
  );
  assert.throws(() => define("export class S {}"), isMistake(/export default class/));
  assert.throws(
    () => define(source, "service.ts", { "tsconfig.json": "{" }),
    isMistake(/tsconfig/),
  );
});

test("a parameter needs a type even where the compiler does not ask for one", () => {
  const lax = { "tsconfig.json": '{"compilerOptions": {"allowJs": true, "types": []}}' };

  assert.throws(
    () => define("export default class S { toA(it) {} }", "service.js", lax),
    isMistake(/give it a type/),
  );
});

test("an identity is checked without the compiler's help", () => {
  const definition = { name: "S", version: "1", description: "", hooks: [], methods: [] };
  const encoding = (identity) => () => encodeIdentity(definition, identity);

  assert.throws(
    encoding({ scope: "one" }),
    /scope must be one of per-binding, singleton, not "one"/,
  );
  assert.throws(encoding({ lifeTime: "call" }), /identity\.lifeTime is not one of name, scope/);
  assert.throws(encoding({ name: "My_Service" }), /ASCII letters and digits/);
  assert.throws(encoding({ needs: [{ kind: "root", name: "/" }] }), /needs\[0\]\.purpose must be/);
});
