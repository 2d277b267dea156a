// One binding: its state and controls, a way to try it, its boundary, and what it is doing.

import { controls } from "./binding-controls.js";
import { details, sessions } from "./binding-facts.js";
import { boundaryInFull } from "./boundary.js";
import { html, redraw, setText } from "./dom.js";
import { feed } from "./feed.js";
import { icon } from "./icons.js";
import { latency } from "./latency.js";
import { OVERVIEW, pagesAddress } from "./routes.js";
import { stateLamp, stateOf } from "./state.js";
import { trial } from "./trial.js";
import { card, heading, notice } from "./widgets.js";

/** @import { Host } from "./host.js" */

/**
 * @param {Host} host
 * @param {string} name
 * @param {AbortSignal} signal
 */
export function bindingView(host, name, signal) {
  const { operator } = host.client;
  const state = html("span", { role: "status" });
  const description = html("p", "lead");
  const [troubles, refusal] = [html("div", "stack"), html("div", { role: "alert" })];
  const [boundary, facts, open] = [html("div"), html("div"), html("div")];

  const pages = html(
    "a",
    { class: "button", href: pagesAddress(name) },
    icon("page"),
    "Open pages",
  );
  const actions = html(
    "div",
    "actions",
    pages,
    ...(operator ? controls(host, name, refusal, signal) : []),
  );
  const left = [trial(host, name, signal), feed(host, signal, name)];
  const right = [
    operator && card("Boundary", [], boundary),
    operator && latency(host, signal, name),
    card("Details", [], facts),
    operator && card("Sessions", [], open),
  ];
  const body = html(
    "div",
    "columns",
    html("div", "stack", ...left),
    html("div", "stack", ...right),
  );

  host.watch("status", signal, () => {
    const binding = host.binding(name);
    // Hidden and not removed, so that a half-filled form outlasts a binding that comes back.
    body.hidden = actions.hidden = state.hidden = troubles.hidden = !binding;
    if (!binding)
      return setText(description, host.status ? "There is no such binding." : "Loading…");

    const { error, warnings = [], grants } = binding;
    const hasFailed = stateOf(binding) === "Failed";
    pages.hidden = !binding.pages;
    setText(description, binding.description ?? binding.service?.description ?? "");
    redraw(state, stateOf(binding), () => [stateLamp(binding)]);
    redraw(troubles, [hasFailed, error, warnings], () => [
      error && notice("bad", hasFailed ? "It could not start." : "Last error", error),
      ...warnings.map((warning) => notice("warn", "Warning", warning)),
    ]);
    redraw(boundary, grants, () => [grants && boundaryInFull(grants)]);
    redraw(facts, { ...binding, sessions: null }, () => details(binding));
    redraw(open, binding.sessions, () => sessions(binding));
  });

  const back = html("a", { class: "back", href: OVERVIEW }, icon("back"), "Overview");
  const title = html("div", {}, back, html("div", "title", heading(name), state), description);
  return [html("div", "view-head", title, actions), refusal, troubles, body];
}
