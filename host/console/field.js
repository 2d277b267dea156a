// One labelled value in a form: which of its shapes it takes, if any, and the editor for that.

import { arrayEditor, objectEditor } from "./collections.js";
import { fill, html, newId } from "./dom.js";
import { shortened } from "./format.js";
import { choiceInput, jsonInput, numberInput, textInput } from "./inputs.js";
import { stringify } from "./json.js";
import { ANY, holds, resolve, shapesOf } from "./schema.js";

/** @import { Editor, Problem } from "./inputs.js" */
/** @import { Json, JsonObject } from "./json.js" */
/** @import { Shape } from "./schema.js" */

/**
 * `budget` is how many more fields may be drawn in one go: a schema can describe endlessly many.
 * @typedef {{ root: Json, depth: number, budget: { fields: number } }} Place
 */

/** @typedef {Editor & { rename(name: string): void }} Field */

/**
 * @param {{ name: string, schema: Json | undefined, isRequired: boolean, value?: Json }} wanted
 * @param {Place} place
 * @returns {Field}
 */
export function field({ name, schema: written, isRequired, value: given }, place) {
  const schema = resolve(written, place.root);
  const value = given === undefined && isRequired ? schema.default : given;
  const shapes = shapesOf(schema, place.root);
  if (value !== undefined && !shapes.some((it) => holds(it, value))) shapes.push(ANY);

  /** What the chooser offers, where undefined leaves the value out. */
  const options = isRequired ? shapes : [undefined, ...shapes];
  const labels = options.map((it) => html("option", {}, it?.label ?? "not set"));
  const chooser = html("select", "chooser", ...labels);
  if (value !== undefined)
    chooser.selectedIndex = options.findIndex((it) => it && holds(it, value));
  // Empty text is a value, but a blank number or choice already says "not set".
  const needsChooser =
    shapes.length > 1 || (!isRequired && (!isSingle(shapes[0]) || shapes[0].kind === "string"));

  const id = newId();
  const label = html("label", { id: `${id}-label` });
  const body = html("div", "field-body");
  const about = html("p", { id: `${id}-about`, class: "hint" }, describe(schema));
  const kind = needsChooser ? chooser : html("span", "kind", shapes[0].label);
  const head = html(
    "div",
    "field-head",
    label,
    isRequired && html("span", "required", "required"),
    kind,
  );

  /** Kept, so that what was typed is still there after a look at another shape. @type {Map<Shape, Editor>} */
  const editors = new Map();
  const chosen = () => options[chooser.selectedIndex];

  /** @param {Place} within */
  function show(within) {
    // While it is not set, its first control still shows, and typing there sets it.
    const shape = chosen() ?? (isSingle(shapes[0]) ? shapes[0] : undefined);
    const editor = shape && (editors.get(shape) ?? makeEditor(shape, within));
    fill(body, editor?.element);
    if (editor?.control) label.htmlFor = editor.control.id;
    else label.removeAttribute("for");
  }

  /**
   * @param {Shape} shape
   * @param {Place} within
   */
  function makeEditor(shape, within) {
    const start = value === undefined && chosen() ? schema.default : value;
    const editor = editorFor(
      shape,
      start !== undefined && holds(shape, start) ? start : undefined,
      isRequired,
      within,
    );
    editors.set(shape, editor);
    const { control, element } = editor;
    element.setAttribute("aria-describedby", about.id);
    if (!control) {
      element.setAttribute("aria-labelledby", label.id);
      return editor;
    }
    control.id = newId();
    control.ariaRequired = String(isRequired);
    control.addEventListener("input", () => {
      chooser.selectedIndex = !isRequired && control.value === "" ? 0 : options.indexOf(shape);
    });
    return editor;
  }

  /** @param {Problem[]} problems */
  function read(problems) {
    const shape = chosen();
    const editor = shape && editors.get(shape);
    const known = problems.length;
    const found = editor?.read(problems);
    if (found === undefined && isRequired && editor?.control && problems.length === known) {
      problems.push({ control: editor.control, message: "This needs a value.", isMissing: true });
    }
    return found;
  }

  /** @param {string} text */
  function rename(text) {
    fill(label, text || '""');
    chooser.ariaLabel = `Kind of value for ${text}`;
  }

  chooser.addEventListener("change", () => show(afresh(place)));
  rename(name);
  show(place);
  return { element: html("div", "field", head, body, about), read, rename };
}

/**
 * @param {Shape} shape
 * @param {Json | undefined} value
 * @param {boolean} isRequired
 * @param {Place} place
 * @returns {Editor}
 */
function editorFor(shape, value, isRequired, place) {
  switch (shape.kind) {
    case "string":
      return textInput(shape, value);
    case "integer":
    case "number":
      return numberInput(shape, value);
    case "choice":
      return choiceInput(shape, value, isRequired);
    case "object":
      return objectEditor(shape.schema, value, place) ?? jsonInput(value);
    case "array":
      return arrayEditor(shape.schema, value, place) ?? jsonInput(value);
    case "null":
      return { element: html("span", { hidden: true }), read: () => null };
    case "json":
      return jsonInput(value);
  }
}

/**
 * The same place with a full budget, for what the user asks to have drawn.
 * @param {Omit<Place, "budget">} place
 * @returns {Place}
 */
export function afresh({ root, depth }) {
  return { root, depth, budget: { fields: 400 } };
}

/** @param {Shape} shape */
function isSingle({ kind }) {
  return kind !== "object" && kind !== "array" && kind !== "null";
}

/** @param {JsonObject} schema */
function describe(schema) {
  const text = [schema.description, schema.title].find((it) => typeof it === "string");
  const limits = Object.entries({
    Default: schema.default,
    "At least": schema.minimum,
    "At most": schema.maximum,
    Pattern: schema.pattern,
  }).flatMap(([name, limit]) => {
    const written = stringify(limit ?? null);
    return ["null", '""', "{}", "[]"].includes(written) ? [] : `${name} ${shortened(written, 80)}`;
  });
  return [text, limits.join(" · ")].filter(Boolean).join("\n");
}
