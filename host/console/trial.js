// The card in which to pick one of a binding's methods and try it.

import { arrange, html, newId, redraw, setText } from "./dom.js";
import { reason } from "./format.js";
import { methodForm } from "./method-form.js";
import { card, searchBox } from "./widgets.js";

/** @import { Host } from "./host.js" */
/** @import { Method } from "./types.js" */

const FEWEST_TO_FILTER = 12;

/**
 * @param {Host} host
 * @param {string} binding
 * @param {AbortSignal} signal
 */
export function trial(host, binding, signal) {
  /** @type {Method[]} */
  let methods = [];
  /** @type {Map<string, HTMLElement>} */
  let options = new Map();
  /** Each form that was opened, with what was typed in it. @type {Map<string, ReturnType<typeof methodForm>>} */
  const forms = new Map();
  /** @type {string | undefined} */
  let chosen;

  const group = newId();
  const search = searchBox("Filter methods", draw);
  const picker = html("div", { class: "methods", role: "radiogroup", "aria-label": "Method" });
  const stage = html("div", "stage");
  const body = html("div", { class: "trial", hidden: true }, picker, stage);
  const empty = html("p", "empty", "Loading…");
  const instructions = html("div");
  search.hidden = true;

  /** @param {string} name */
  function option(name) {
    const input = html("input", { type: "radio", name: group, checked: name === chosen });
    input.addEventListener("change", () => {
      chosen = name;
      draw();
    });
    return html("label", { title: name }, input, name);
  }

  function draw() {
    chosen ??= methods[0]?.name;
    const wanted = search.value.trim().toLowerCase();
    const found = methods.filter((it) => it.name.toLowerCase().includes(wanted));
    options = new Map(found.map(({ name }) => [name, options.get(name) ?? option(name)]));
    arrange(picker, [...options.values()]);
    search.hidden = methods.length < FEWEST_TO_FILTER && !search.value;
    body.hidden = chosen === undefined;
    empty.hidden = !body.hidden;
    if (chosen === undefined) return;

    const method = methods.find((it) => it.name === chosen);
    if (method && !forms.has(chosen)) forms.set(chosen, methodForm(host, binding, method));
    const form = forms.get(chosen);
    form?.update(method);
    arrange(stage, form ? [form.element] : []);
  }

  let isStale = true;
  let isLoading = false;
  async function load() {
    if (isLoading) return;
    isLoading = true;
    while (isStale && host.binding(binding) && !signal.aborted) {
      isStale = false;
      try {
        const surface = await host.api.surface(binding);
        methods = surface.methods;
        setText(empty, "It offers no methods now.");
        redraw(instructions, surface.instructions, () => [
          surface.instructions && rules(surface.instructions),
        ]);
      } catch (error) {
        setText(empty, reason(error));
      }
      draw();
    }
    isLoading = false;
  }

  // Loading waits for the status that follows a change, which says whether the binding is still there.
  const outdate = () => (isStale = true);
  host.on(`changed ${binding}`, signal, outdate);
  host.on("gap", signal, outdate);
  host.watch("status", signal, load);
  return card("Try a method", [search], body, empty, instructions);
}

/** @param {string} text */
function rules(text) {
  return html(
    "details",
    "instructions",
    html("summary", {}, "Its instructions to agents"),
    html("p", {}, text),
  );
}
