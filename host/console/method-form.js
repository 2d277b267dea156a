// One method: what it is, its arguments, the button that calls it, and its last result.

import { argumentsEditor } from "./arguments.js";
import { button, fill, html, redraw } from "./dom.js";
import { duration, reason } from "./format.js";
import { icon } from "./icons.js";
import { member, pretty } from "./json.js";
import { codeBlock, replyBlocks } from "./result.js";
import { tag } from "./widgets.js";

/** @import { Host } from "./host.js" */
/** @import { Method, Reply } from "./types.js" */

/**
 * @param {Host} host
 * @param {string} binding
 * @param {Method} method
 */
export function methodForm(host, binding, method) {
  /** @type {AbortController | undefined} */
  let running;

  const editor = argumentsEditor(method.input_schema);
  const [about, schemas] = [html("div", "method-head"), html("div")];
  const submit = html("button", "primary", icon("play"), "Call");
  const cancel = button({ hidden: true }, () => running?.abort(), "Cancel");
  const shortcut = html("span", "hint", html("kbd", {}, "Ctrl"), " + ", html("kbd", {}, "Enter"));
  const verdict = html("div", { class: "verdict", role: "status" });
  const blocks = html("div", "blocks");
  const result = html("section", { class: "result", "aria-label": "Result" }, verdict, blocks);
  const actions = html("div", "actions", submit, cancel, shortcut);
  const element = html(
    "form",
    { novalidate: true },
    about,
    editor.element,
    actions,
    result,
    schemas,
  );

  async function call() {
    const body = running ? undefined : editor.read();
    if (body === undefined) return;
    const tool = host.client.operator ? `${binding}.${method.name}` : (method.tool ?? method.name);
    const { signal } = setRunning(new AbortController());
    fill(verdict, html("h4", {}, "Result"), tag("plain", "calling…"));
    const started = performance.now();
    const reply = await host.api
      .call(tool, body, signal)
      .catch((error) => unanswered(error, signal));
    const took = html("span", "hint", `in ${duration((performance.now() - started) * 1000)}`);
    const failure = reply.error?.kind ?? (reply.isError ? "failed" : undefined);
    fill(verdict, html("h4", {}, "Result"), tag(failure ? "bad" : "good", failure ?? "ok"), took);
    fill(blocks, ...replyBlocks(reply));
    if (element.contains(document.activeElement)) result.scrollIntoView({ block: "nearest" });
    if (document.activeElement === cancel) submit.focus();
    setRunning(undefined);
  }

  /**
   * @template {AbortController | undefined} Call
   * @param {Call} latest
   */
  function setRunning(latest) {
    running = latest;
    submit.ariaDisabled = blocks.ariaBusy = String(Boolean(latest));
    cancel.hidden = !latest;
    return latest;
  }

  element.addEventListener("submit", (event) => {
    event.preventDefault();
    call();
  });
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    call();
  });

  /** @param {Method | undefined} latest undefined while the binding does not offer it */
  function update(latest) {
    method = latest ?? method;
    const { name, description, tool, input_schema, output_schema } = method;
    const written = [input_schema, output_schema ?? null].map(pretty);
    editor.setSchema(input_schema);
    redraw(about, [description, tool, pretty(method.annotations ?? null), !latest], () => [
      html(
        "div",
        "tags",
        html("h3", {}, name),
        ...traits(method),
        !latest && tag("warn", "not offered now"),
      ),
      tool && html("code", "hint", tool),
      description && html("p", {}, description),
    ]);
    redraw(schemas, written, () => [
      disclosure("Input schema", written[0]),
      Boolean(output_schema) && disclosure("Output schema", written[1]),
    ]);
  }
  return { element, update };
}

/**
 * @param {unknown} error
 * @param {AbortSignal} signal
 * @returns {Reply}
 */
function unanswered(error, signal) {
  const [kind, why] = signal.aborted
    ? ["cancelled", "You cancelled it."]
    : ["no answer", reason(error)];
  return { error: { kind, message: `${why} The call may have run.` } };
}

/** @param {Method} method */
function traits({ tool, annotations }) {
  const isReadOnly = member(annotations, "readOnlyHint") === true;
  return [
    !tool && tag("plain", "operator only"),
    isReadOnly && tag("plain", "says it only reads"),
    !isReadOnly && member(annotations, "destructiveHint") === true && tag("warn", "destructive"),
  ];
}

/**
 * @param {string} summary
 * @param {string} text
 */
function disclosure(summary, text) {
  return html("details", {}, html("summary", {}, summary), codeBlock(text));
}
