import assert from "node:assert/strict";
import { test } from "node:test";

import { define } from "./project.ts";

const STRING = { type: "string" };
const NUMBER = { type: "number" };
const NULL = { type: "null" };
const closed = (properties, required?) => ({
  type: "object",
  properties,
  ...(required && { required }),
  additionalProperties: false,
});

const PRELUDE = `
  import { Output, type Checked, type Integer, type Json, type JsonObject } from "#paddock";
  enum Colour { Red = "red", Blue = "blue" }
  interface Page<T> { 
    items: T[];
    /** Where to go on. */
    next?: string;
  }
  interface Tree { children: Tree[] }
  type Id = Checked<string, { pattern: "^[a-z]+$" }>;
`;

const PARAMETERS = {
  boolean: { type: "boolean" },
  Integer: { type: "integer" },
  "Checked<Integer, { minimum: -1 }>": { type: "integer", minimum: -1 },
  "Checked<Id[], { minItems: 1 }>": {
    type: "array",
    items: { type: "string", pattern: "^[a-z]+$" },
    minItems: 1,
  },
  Colour: { type: "string", enum: ["red", "blue"] },
  "string | null": { anyOf: [NULL, STRING] },
  "readonly [string, number?]": {
    type: "array",
    prefixItems: [STRING, NUMBER],
    minItems: 1,
    maxItems: 2,
  },
  "[string, ...number[]]": { type: "array", prefixItems: [STRING], minItems: 1, items: NUMBER },
  "Record<string, number>": { type: "object", additionalProperties: NUMBER },
  "Page<number>": closed(
    {
      items: { type: "array", items: NUMBER },
      next: { description: "Where to go on.", ...STRING },
    },
    ["items"],
  ),
  "Partial<{ a: string }> & { b: number }": closed({ a: STRING, b: NUMBER }, ["b"]),
  Json: {},
  JsonObject: { type: "object" },
  unknown: {},
};

const RESULTS = {
  string: undefined,
  "Promise<void>": undefined,
  "Output | string": undefined,
  "Promise<Integer>": { type: "integer" },
  "number | undefined": { anyOf: [NULL, NUMBER] },
  "{ at: Date; extra: unknown }": {
    type: "object",
    properties: { at: STRING, extra: {} },
    required: ["at"],
  },
};

function methodsOf(members: string[]) {
  const { definition } = define(`${PRELUDE} export default class S { ${members.join("\n")} }`);
  return definition.methods.map((method) => method.listed);
}

test("a parameter's schema follows from its type", () => {
  const types = Object.keys(PARAMETERS);
  const methods = methodsOf(types.map((type, index) => `m${index}(it: ${type}) {}`));

  const schemas = methods.map((method, index) => [types[index], method.inputSchema.properties.it]);
  assert.deepEqual(Object.fromEntries(schemas), PARAMETERS);
});

test("a result has a schema unless it is sent as content", () => {
  const types = Object.keys(RESULTS);
  const methods = methodsOf(types.map((type, index) => `m${index}(): ${type} { throw 1 }`));

  const schemas = methods.map((method, index) => [types[index], method.outputSchema]);
  assert.deepEqual(Object.fromEntries(schemas), RESULTS);
});

test("a type that contains itself is written once", () => {
  const [{ inputSchema }] = methodsOf(["m(a: Tree, b: Tree) {}"]);

  const reference = { $ref: "#/$defs/type1" };
  const tree = closed({ children: { type: "array", items: reference } }, ["children"]);
  assert.deepEqual(inputSchema.$defs, { type1: tree });
  assert.deepEqual(inputSchema.properties, { a: tree, b: reference });
});

test("comments give descriptions, hints and names", () => {
  const [method] = methodsOf([
    `
    /**
     * Finds pages.
     * @param query - What to look for.
     * @hint readOnly
     * @hint openWorld false
     * @title Search
     * @name ToFind
     */
    toSearch(query: string,
      /** How many. */ limit = 5, default_?: string) {}`,
  ]);

  assert.deepEqual(method, {
    name: "ToFind",
    title: "Search",
    description: "Finds pages.",
    annotations: { readOnlyHint: true, openWorldHint: false },
    inputSchema: closed(
      {
        query: { description: "What to look for.", ...STRING },
        limit: { description: "How many.", ...NUMBER, default: 5 },
        default: STRING,
      },
      ["query"],
    ),
  });
});

test("JavaScript with JSDoc, saved with CRLF and a byte-order mark, is read as TypeScript is", () => {
  const typed = define(`
    import type { Integer } from "#paddock";
    /**
     * Adds.
     * Slowly.
     */
    export default class S {
      initialize(config: { start?: Integer }) {}
      /** @param terms What to add. */
      toAdd(terms: Integer[], round?: boolean): { sum: number } { return { sum: 0 } }
    }`);
  const source = `\uFEFF
    /** @typedef {{ start?: import("#paddock").Integer }} Config */
    /**
     * Adds.
     * Slowly.
     */
    export default class S {
      /** @param {Config} config */
      initialize(config) {}
      /**
       * @param {import("#paddock").Integer[]} terms What to add.
       * @param {boolean} [round]
       */
      toAdd(terms, round) { return { sum: 0 } }
    }`;

  const plain = define(source.replaceAll("\n", "\r\n"), "service.js");

  assert.deepEqual(plain.definition, typed.definition);
  assert.equal(plain.definition.description, "Adds.\nSlowly.");
  assert.deepEqual(plain.definition.configSchema, closed({ start: { type: "integer" } }));
});

test("public functions are methods, inherited ones too, and the rest are helpers", () => {
  const { definition } = define(`
    class Base<T> { toKeep(value: T) {} }
    export default class S extends Base<string> {
      count = 0;
      reindex() {}
      stop() {}
      private a() {}
      protected b() {}
      #c() {}
      _d() {}
      static e() {}
      get f() { return 1 }
      toString() { return "" }
    }`);

  assert.deepEqual(
    definition.methods.map(({ listed }) => listed.name),
    ["Reindex", "ToKeep"],
  );
  assert.deepEqual(definition.methods[1].listed.inputSchema.properties, { value: STRING });
  assert.deepEqual(definition.hooks, ["stop"]);
});
