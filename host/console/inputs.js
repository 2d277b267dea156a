// The controls for single values: text, numbers, choices and raw JSON.

import { html } from "./dom.js";
import { reason } from "./format.js";
import { parse, pretty, stringify } from "./json.js";

/** @import { Json } from "./json.js" */
/** @import { Shape } from "./schema.js" */

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/**
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {Control} [control] if it is a single one
 * @property {(problems: Problem[]) => Json | undefined} read undefined while it has no value
 */

/**
 * `isMissing` marks a value that is only not filled in yet.
 * @typedef {{ control: Control, message: string, isMissing?: boolean }} Problem
 */

/**
 * Any text may have several lines, so each gets an area that grows with it.
 * @param {string} text
 * @param {string} [classes]
 */
export function textArea(text, classes) {
  const area = html("textarea", { class: classes, spellcheck: "false", autocapitalize: "off" });
  const fit = () => (area.rows = area.value.split("\n").length);
  area.value = text;
  area.addEventListener("input", fit);
  fit();
  return area;
}

/**
 * @param {Shape} shape
 * @param {Json | undefined} value
 * @returns {Editor}
 */
export function textInput({ schema }, value) {
  const isSecret = schema.format === "password" || schema.writeOnly === true;
  // Masked by its style: in a password input, a browser could fill in the console's saved token.
  const control = textArea(typeof value === "string" ? value : "", isSecret ? "masked" : undefined);
  return { element: control, control, read: () => control.value };
}

/**
 * A text input, since one of type `number` would round a 64-bit integer.
 * @param {Shape} shape
 * @param {Json | undefined} value
 * @returns {Editor}
 */
export function numberInput({ kind }, value) {
  const control = html("input", { type: "text", class: "number", autocomplete: "off" });
  control.value = value === undefined ? "" : stringify(value);

  /** @type {Editor["read"]} */
  function read(problems) {
    const text = control.value.trim();
    if (text === "") return undefined;
    if (/^[-+]?\d+$/.test(text)) return BigInt(text);
    const isDecimal = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
    if (kind === "number" && isDecimal) return Number(text);
    problems.push({
      control,
      message: kind === "number" ? "Enter a number." : "Enter a whole number.",
    });
    return undefined;
  }
  return { element: control, control, read };
}

/**
 * @param {Shape} shape
 * @param {Json | undefined} value
 * @param {boolean} isRequired
 * @returns {Editor}
 */
export function choiceInput({ choices = [] }, value, isRequired) {
  const options = choices.map((choice, index) => {
    const label = typeof choice === "string" && choice ? choice : stringify(choice);
    return html("option", { value: index }, label);
  });
  const blank = html("option", { value: "" }, isRequired ? "Choose…" : "");
  const control = html("select", {}, blank, ...options);
  const given =
    value === undefined ? -1 : choices.map((it) => stringify(it)).indexOf(stringify(value));
  control.selectedIndex = isRequired && choices.length === 1 ? 1 : given + 1;
  return { element: control, control, read: () => choices[control.selectedIndex - 1] };
}

/**
 * @param {Json | undefined} value
 * @returns {Editor}
 */
export function jsonInput(value) {
  const control = textArea(value === undefined ? "" : pretty(value), "code");

  /** @type {Editor["read"]} */
  function read(problems) {
    if (control.value.trim() === "") return undefined;
    try {
      return parse(control.value);
    } catch (error) {
      problems.push({ control, message: `This is not JSON: ${reason(error)}` });
      return undefined;
    }
  }
  return { element: control, control, read };
}
