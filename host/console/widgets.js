// The small pieces that several views share.

import { html, newId } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Child } from "./dom.js" */
/** @typedef {"plain" | "off" | "good" | "warn" | "bad"} Tone */

/**
 * @param {string} title
 * @param {Child[]} tools shown beside the title
 * @param {Child[]} body
 */
export function card(title, tools, ...body) {
  const id = newId();
  const head = html("div", "card-head", html("h2", { id }, title), ...tools);
  return html("section", { class: "card", "aria-labelledby": id }, head, ...body);
}

/**
 * @param {Tone} tone
 * @param {Child[]} children
 */
export function tag(tone, ...children) {
  return html("span", `tag ${tone}`, ...children);
}

/**
 * @param {Tone} tone
 * @param {string} label
 */
export function lamp(tone, label) {
  return html("span", `lamp ${tone}`, label);
}

/**
 * @param {Tone} tone
 * @param {string} title
 * @param {string} [detail]
 */
export function notice(tone, title, detail) {
  const text = html("div", {}, html("strong", {}, title), detail ? html("p", {}, detail) : null);
  return html("div", `notice ${tone}`, icon("alert"), text);
}

/**
 * A row of choices, the first one chosen. They are radio buttons, so the arrow keys work.
 * @template {string} Choice
 * @param {string} label
 * @param {readonly Choice[]} choices
 * @param {(choice: Choice) => void} choose
 */
export function segments(label, choices, choose) {
  const name = newId();
  const options = choices.map((choice, index) => {
    const input = html("input", { type: "radio", name, value: choice, checked: index === 0 });
    input.addEventListener("change", () => choose(choice));
    return html("label", {}, input, choice);
  });
  return html("div", { class: "segments", role: "radiogroup", "aria-label": label }, ...options);
}

/**
 * @param {string} label
 * @param {() => void} change
 */
export function searchBox(label, change) {
  const input = html("input", { type: "search", "aria-label": label, placeholder: label });
  input.spellcheck = false;
  input.addEventListener("input", change);
  return input;
}

/** @param {string[]} names */
export function tableHead(names) {
  return html("thead", {}, html("tr", {}, ...names.map((it) => html("th", { scope: "col" }, it))));
}

/**
 * Takes focus when its view opens, so that the keyboard and a screen reader start there.
 * @param {string} text
 */
export function heading(text) {
  return html("h1", { tabindex: -1 }, text);
}

export function logo() {
  return html("img", { class: "logo", src: "console/logo.svg", alt: "" });
}
