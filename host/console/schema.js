// Reads from a JSON Schema the shapes that a value may take. The host does the real checking.

import { isObject, member, stringify } from "./json.js";

/** @import { Json, JsonObject } from "./json.js" */

/**
 * One way to fill in a value. `json` is for whatever the other kinds cannot express.
 * @typedef {object} Shape
 * @property {"string" | "integer" | "number" | "choice" | "object" | "array" | "null" | "json"} kind
 * @property {string} label
 * @property {JsonObject} schema
 * @property {Json[]} [choices]
 */

/** References and alternatives can lead round in circles, or multiply without end. */
const MOST_STEPS = 100;
const MOST_CHOICES = 1000;

/** @type {Shape} */
export const ANY = { kind: "json", label: "JSON", schema: {} };

/**
 * Follows references within `root`, and an `allOf` of one.
 * @param {Json | undefined} schema
 * @param {Json} root
 * @returns {JsonObject}
 */
export function resolve(schema, root) {
  let resolved = isObject(schema) ? schema : {};
  for (let step = 0; step < MOST_STEPS; step++) {
    const { $ref, ...besideRef } = resolved;
    const { allOf, ...besideAllOf } = resolved;
    if (typeof $ref === "string") resolved = { ...referent($ref, root), ...besideRef };
    else if (list(allOf).length === 1) resolved = { ...object(list(allOf)[0]), ...besideAllOf };
    else return resolved;
  }
  return {};
}

/**
 * @param {string} reference
 * @param {Json} root
 */
function referent(reference, root) {
  const [start, ...keys] = reference.split("/");
  /** @type {Json | undefined} */
  let found = start === "#" ? root : undefined;
  for (const key of keys) found = member(found, key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return object(found);
}

/**
 * Never empty, and with null last.
 * @param {JsonObject} schema
 * @param {Json} root
 * @returns {Shape[]}
 */
export function shapesOf(schema, root) {
  const shapes = [];
  const waiting = [schema];
  for (let step = 0, next; (next = waiting.shift()); step++) {
    const { anyOf, oneOf, type } = next;
    const alternatives = list(anyOf ?? oneOf);
    if (step + alternatives.length > MOST_STEPS) return [ANY];
    if (alternatives.length > 0 && !next.properties) {
      const inherited = type === undefined ? undefined : { type };
      waiting.unshift(...alternatives.map((it) => ({ ...inherited, ...resolve(it, root) })));
    } else {
      shapes.push(...ownShapes(next));
    }
  }
  const values = shapes.filter((it) => it.kind !== "null");
  const choices = values.flatMap((it) => it.choices ?? []);
  const areAllChoices = values.length > 1 && values.every((it) => it.choices);
  const nothing = shapes.find((it) => it.kind === "null");
  return [...(areAllChoices ? [choice(schema, choices)] : values), ...(nothing ? [nothing] : [])];
}

/**
 * @param {JsonObject} schema
 * @returns {Shape[]}
 */
function ownShapes(schema) {
  const listed = "const" in schema ? [schema.const] : list(schema.enum);
  if (listed.length > 0 && listed.length <= MOST_CHOICES) {
    const values = listed.filter((it) => it !== null);
    return [
      ...(values.length > 0 ? [choice(schema, values)] : []),
      ...(listed.includes(null) ? [typed("null", schema)] : []),
    ];
  }
  if (schema.allOf && !schema.properties) return [ANY];
  const implied = schema.properties ? "object" : schema.items ? "array" : null;
  const types = list(schema.type).length > 0 ? list(schema.type) : [schema.type ?? implied];
  return types.map((type) => typed(type, schema));
}

/**
 * @param {Json} type
 * @param {JsonObject} schema
 * @returns {Shape}
 */
function typed(type, schema) {
  switch (type) {
    case "boolean":
      return { ...choice(schema, [true, false]), label: "boolean" };
    case "string":
      return { kind: type, label: "text", schema };
    case "array":
      return { kind: type, label: "list", schema };
    case "object":
      return { kind: type, label: objectLabel(schema), schema };
    case "integer":
    case "number":
    case "null":
      return { kind: type, label: type, schema };
    default:
      return ANY;
  }
}

/**
 * @param {JsonObject} schema
 * @param {Json[]} choices
 * @returns {Shape}
 */
function choice(schema, choices) {
  return { kind: "choice", label: "choice", schema, choices };
}

/**
 * Tells the cases of a variant apart, by a tag or else by their one key.
 * @param {JsonObject} schema
 */
function objectLabel(schema) {
  const properties = Object.entries(object(schema.properties));
  const tag = properties.map(([, it]) => constant(it)).find((it) => typeof it === "string");
  const isCase = properties.length === 1 && list(schema.required).length === 1;
  return tag ?? (isCase ? properties[0][0] : "object");
}

/** @param {Json} schema */
function constant(schema) {
  const listed = list(member(schema, "enum"));
  return listed.length === 1 ? listed[0] : member(schema, "const");
}

/**
 * Whether a field of that shape can show `value` and lose none of it.
 * @param {Shape} shape
 * @param {Json} value
 */
export function holds({ kind, schema, choices = [] }, value) {
  switch (kind) {
    case "string":
      // A text area turns CRLF into LF.
      return typeof value === "string" && !value.includes("\r");
    case "integer":
      return typeof value === "bigint" || Number.isSafeInteger(value);
    case "number":
      return typeof value === "bigint" || typeof value === "number";
    case "choice":
      return choices.some((it) => stringify(it) === stringify(value));
    case "array":
      return Array.isArray(value);
    case "object":
      return isObject(value) && isCaseOf(schema, value);
    case "null":
      return value === null;
    case "json":
      return true;
  }
}

/**
 * @param {JsonObject} schema
 * @param {JsonObject} value
 */
function isCaseOf({ properties, additionalProperties }, value) {
  return Object.entries(value).every(([key, item]) => {
    const declared = member(properties, key);
    if (declared === undefined) return additionalProperties !== false;
    const tag = constant(declared);
    return tag === undefined || stringify(tag) === stringify(item);
  });
}

/** @param {Json | undefined} value */
export function list(value) {
  return Array.isArray(value) ? value : [];
}

/** @param {Json | undefined} value */
export function object(value) {
  return isObject(value) ? value : {};
}
