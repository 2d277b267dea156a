// The first view: every binding, and what the host is doing.

import { bindingTable } from "./binding-table.js";
import { html, setText } from "./dom.js";
import { feed } from "./feed.js";
import { counted, number } from "./format.js";
import { latency } from "./latency.js";
import { stateOf } from "./state.js";
import { heading } from "./widgets.js";

/** @import { Host } from "./host.js" */
/** @import { Binding } from "./types.js" */

/**
 * @param {Host} host
 * @param {AbortSignal} signal
 */
export function overview(host, signal) {
  const summary = html("p", "lead");
  host.watch("status", signal, () => {
    setText(summary, host.status ? summarize(host.status.bindings) : "Loading…");
  });
  const activity = [host.client.operator && latency(host, signal), feed(host, signal)];
  return [
    html("div", "view-head", html("div", {}, heading("Overview"), summary)),
    html("div", "columns", bindingTable(host, signal), html("div", "stack", ...activity)),
  ];
}

/** @param {Binding[]} bindings */
function summarize(bindings) {
  const tools = bindings.reduce((sum, it) => sum + it.tools.length, 0);
  const states = ["Running", "Idle", "Starting", "Failed", "Stopped"].flatMap((state) => {
    const count = bindings.filter((it) => stateOf(it) === state).length;
    return count > 0 ? `${number(count)} ${state.toLowerCase()}` : [];
  });
  const whole = `${counted(bindings.length, "binding")} with ${counted(tools, "tool")}`;
  return states.length > 0 ? `${whole}: ${states.join(", ")}` : whole;
}
