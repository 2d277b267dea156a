// The editors for objects and arrays. Each declines what is too large to draw, which stays JSON.

import { button, html } from "./dom.js";
import { afresh, field } from "./field.js";
import { icon } from "./icons.js";
import { member } from "./json.js";
import { list, object } from "./schema.js";

/** @import { Field, Place } from "./field.js" */
/** @import { Editor, Problem } from "./inputs.js" */
/** @import { Json, JsonObject } from "./json.js" */

const DEEPEST = 8;

/**
 * @param {JsonObject} schema
 * @param {Json | undefined} value
 * @param {Place} place
 * @returns {Editor | undefined}
 */
export function objectEditor({ properties, required, additionalProperties }, value, place) {
  const declared = Object.entries(object(properties));
  const others = Object.entries(object(value)).filter(
    ([key]) => member(properties, key) === undefined,
  );
  const inner = enter(place, declared.length + others.length);
  if (!inner) return undefined;

  const fields = declared.map(([name, schema]) => {
    const isRequired = list(required).includes(name);
    return { name, ...field({ name, schema, isRequired, value: member(value, name) }, inner) };
  });
  const entries = growable("entry", () => entry(additionalProperties, undefined, afresh(inner)));
  for (const other of others) entries.add(entry(additionalProperties, other, inner));
  const isOpen = others.length > 0 || (additionalProperties ?? declared.length === 0) !== false;

  /** @param {Problem[]} problems */
  function read(problems) {
    const found = new Map(fields.map((it) => [it.name, it.read(problems)]));
    for (const { key, read } of entries.rows) {
      if (found.get(key.value) !== undefined)
        problems.push({ control: key, message: "This key is used twice." });
      found.set(key.value, read(problems));
    }
    // Unlike assignment, this makes `__proto__` a key like any other.
    return Object.fromEntries(
      [...found].flatMap(([key, item]) => (item === undefined ? [] : [[key, item]])),
    );
  }
  return { element: group(...fields.map((it) => it.element), isOpen && entries.element), read };
}

/**
 * A value under a key that the user chooses.
 * @param {Json | undefined} schema
 * @param {[string, Json] | undefined} given
 * @param {Place} place
 */
function entry(schema, given, place) {
  const key = html("input", {
    type: "text",
    autocomplete: "off",
    spellcheck: "false",
    value: given?.[0],
  });
  const value = field({ name: "value", schema, isRequired: true, value: given?.[1] }, place);
  const keyField = html(
    "div",
    "field",
    html("label", "key", html("span", "field-head", "key"), key),
  );
  return { key, read: value.read, element: html("div", "entry", keyField, value.element) };
}

/**
 * @param {JsonObject} schema
 * @param {Json | undefined} value
 * @param {Place} place
 * @returns {Editor | undefined}
 */
export function arrayEditor({ items, prefixItems, minItems, maxItems }, value, place) {
  const leading = list(prefixItems ?? items);
  const fewest = typeof minItems === "number" ? minItems : 0;
  const length = value === undefined ? Math.max(fewest, leading.length) : list(value).length;
  const inner = enter(place, length);
  if (!inner) return undefined;

  /** @type {(index: number, within: Place, value?: Json) => Field} */
  const item = (index, within, value) =>
    field(
      { name: `item ${index + 1}`, schema: leading[index] ?? items, isRequired: true, value },
      within,
    );

  /** @type {Growable<Field>} */
  const all = growable("item", () => item(all.rows.length, afresh(inner)), {
    fixed: Math.min(fewest, leading.length),
    most: typeof maxItems === "number" ? maxItems : Infinity,
    changed: (rows) => rows.forEach((row, index) => row.rename(`item ${index + 1}`)),
  });
  for (let index = 0; index < length; index++) all.add(item(index, inner, list(value)[index]));

  /** @param {Problem[]} problems */
  const read = (problems) => all.rows.map((row) => row.read(problems) ?? null);
  return { element: group(all.element), read };
}

/**
 * @template Row
 * @typedef {{ element: HTMLElement, rows: Row[], add(row: Row): void }} Growable
 */

/**
 * Rows that the user adds and removes, but for the first `fixed`.
 * @template {{ element: HTMLElement }} Row
 * @param {string} noun
 * @param {() => Row} makeRow
 * @param {{ fixed?: number, most?: number, changed?: (rows: Row[]) => void }} [options]
 * @returns {Growable<Row>}
 */
function growable(noun, makeRow, { fixed = 0, most = Infinity, changed } = {}) {
  /** @type {Row[]} */
  const rows = [];
  const more = button("add", addBlank, icon("plus"), `Add ${noun}`);

  function addBlank() {
    const row = makeRow();
    add(row);
    const first = row.element.querySelector("input, textarea, select, button");
    if (first instanceof HTMLElement) first.focus();
  }

  /** @param {Row} row */
  function add(row) {
    const remove = () => {
      rows.splice(rows.indexOf(row), 1);
      element.remove();
      changed?.(rows);
      more.hidden = false;
      more.focus();
    };
    const attributes = { class: "quiet square", "aria-label": `Remove ${noun}` };
    const element = html(
      "div",
      "row",
      row.element,
      rows.length >= fixed && button(attributes, remove, icon("close")),
    );
    more.before(element);
    more.hidden = rows.push(row) >= most;
  }

  return { element: html("div", "rows", more), rows, add };
}

/**
 * The place one level in, if there is room there for that many fields.
 * @param {Place} place
 * @param {number} fields
 */
function enter(place, fields) {
  if (place.depth >= DEEPEST || fields > place.budget.fields) return undefined;
  place.budget.fields -= Math.max(fields, 0);
  return { ...place, depth: place.depth + 1 };
}

/** @param {import("./dom.js").Child[]} children */
function group(...children) {
  return html("div", { class: "group", role: "group" }, ...children);
}
