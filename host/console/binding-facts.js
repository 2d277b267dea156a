// What a binding is, and who has a session with it.

import { html } from "./dom.js";
import { counted, number } from "./format.js";
import { initializationLamp } from "./state.js";
import { tableHead } from "./widgets.js";

/** @import { Binding } from "./types.js" */

const MOST_SESSIONS = 50;

/** @param {Binding} binding */
export function details({
  service,
  component,
  key,
  level,
  tools,
  resources,
  prompts,
  unprojected = [],
}) {
  const offers = [
    counted(tools.length, "tool"),
    resources && counted(resources, "resource"),
    prompts && counted(prompts, "prompt"),
  ];
  const instances = service?.stateless
    ? `stateless, up to ${number(service.concurrency)} at once`
    : "stateful";
  const rows = [
    fact("Service", service && `${service.name} ${service.version}`),
    fact("About", service?.description),
    fact("Component", component && html("code", {}, component)),
    fact("Key", key && html("code", {}, key)),
    fact("Level", level),
    fact("Lifetime", service && `${service.lifetime}, ${instances}`),
    fact("Offers", offers.filter(Boolean).join(", ")),
    fact(
      "Not tools",
      ...unprojected.map((it) =>
        html("div", {}, html("code", {}, it.method), html("p", "hint", it.reason)),
      ),
    ),
  ];
  return [html("dl", "facts", ...rows)];
}

/**
 * @param {string} name
 * @param {(Node | string | null | undefined)[]} values
 */
function fact(name, ...values) {
  const described = values.map((value) => value && html("dd", {}, value));
  return values.some(Boolean) && html("div", {}, html("dt", {}, name), ...described);
}

/** @param {Binding} binding */
export function sessions({ sessions: all = [] }) {
  if (all.length === 0) return [html("p", "empty", "No session is open.")];
  const rows = all.slice(0, MOST_SESSIONS).map(({ client, key, initialization }) => {
    const cells = [client, html("code", {}, key), initializationLamp(initialization)];
    return html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  });
  const more = all.length - rows.length;
  return [
    html(
      "table",
      "sessions",
      tableHead(["Client", "Session", "Initialization"]),
      html("tbody", {}, ...rows),
    ),
    more > 0 && html("p", "card-foot", `And ${number(more)} more.`),
  ];
}
