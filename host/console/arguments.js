// A method's arguments, as a form or as raw JSON. What is typed in one carries over to the other.

import { objectEditor } from "./collections.js";
import { fill, html, newId } from "./dom.js";
import { afresh } from "./field.js";
import { jsonInput } from "./inputs.js";
import { isObject, stringify } from "./json.js";
import { resolve } from "./schema.js";
import { segments } from "./widgets.js";

/** @import { Editor, Problem } from "./inputs.js" */
/** @import { Json } from "./json.js" */

/** @param {Json} schema */
export function argumentsEditor(schema) {
  const body = html("div", "arguments");
  const modes = segments("Edit the arguments as", ["Form", "JSON"], (mode) => {
    const problems = /** @type {Problem[]} */ ([]);
    const value = editor.read(problems);
    if (report(problems.filter((it) => !it.isMissing))) markMode();
    else show(mode === "Form", value);
  });
  /** @type {Editor} */
  let editor;

  /**
   * @param {boolean} asForm
   * @param {Json} [value]
   */
  function show(asForm, value) {
    const top = resolve(schema, schema);
    const fits = asForm && (value === undefined || isObject(value));
    const form = fits ? objectEditor(top, value, afresh({ root: schema, depth: 0 })) : undefined;
    editor = form ?? jsonInput(value ?? {});
    editor.element.ariaLabel = form ? "Arguments" : "Arguments as JSON";
    const isBare = form && !form.element.hasChildNodes();
    fill(body, isBare ? html("p", "hint", "It takes no arguments.") : editor.element);
    markMode();
  }

  function markMode() {
    modes.querySelectorAll("input")[editor.control ? 1 : 0].checked = true;
  }

  /**
   * Shows each problem at its control, and says whether there was any.
   * @param {Problem[]} problems
   */
  function report(problems) {
    body.querySelectorAll("[aria-invalid]").forEach(clearProblem);
    for (const { control, message } of problems) {
      const shown = html("p", { id: newId(), class: "problem", role: "alert" }, message);
      control.ariaInvalid = "true";
      control.setAttribute("aria-errormessage", shown.id);
      control.after(shown);
    }
    problems[0]?.control.focus();
    return problems.length > 0;
  }

  body.addEventListener("input", ({ target }) => target instanceof Element && clearProblem(target));
  show(true);
  return {
    element: html("div", {}, html("div", "part-head", html("h4", {}, "Arguments"), modes), body),

    /** The JSON to send, or undefined once it has shown why there is none. */
    read() {
      const problems = /** @type {Problem[]} */ ([]);
      const value = editor.read(problems);
      if (report(problems)) return undefined;
      return editor.control?.value.trim() || stringify(value ?? {});
    },

    /**
     * Follows a change of schema, keeping what was typed.
     * @param {Json} latest
     */
    setSchema(latest) {
      if (stringify(latest) === stringify(schema)) return;
      schema = latest;
      if (editor.control) return;
      const focused = body.contains(document.activeElement)
        ? labelOf(document.activeElement)
        : undefined;
      show(true, editor.read([]));
      const controls = /** @type {NodeListOf<HTMLElement>} */ (
        body.querySelectorAll("input, textarea, select")
      );
      if (focused !== undefined) [...controls].find((it) => labelOf(it) === focused)?.focus();
    },
  };
}

/** @param {Element} control */
function clearProblem(control) {
  control.parentElement?.querySelectorAll(":scope > .problem").forEach((it) => it.remove());
  control.removeAttribute("aria-errormessage");
  control.ariaInvalid = null;
}

/** @param {Element | null} control */
function labelOf(control) {
  const { labels } = /** @type {Partial<HTMLInputElement>} */ (control ?? {});
  return labels?.[0]?.textContent ?? control?.ariaLabel;
}
