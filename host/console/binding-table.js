// The bindings, a page at a time, each with its state, last error, boundary and latency.

import { boundaryTags } from "./boundary.js";
import { arrange, button, html, redraw, setText } from "./dom.js";
import { duration, number, shortened } from "./format.js";
import { sparkline } from "./plot.js";
import { bindingAddress } from "./routes.js";
import { hasTrouble, stateLamp, stateOf } from "./state.js";
import { card, searchBox, segments, tableHead } from "./widgets.js";

/** @import { Host } from "./host.js" */
/** @import { Binding } from "./types.js" */

const PAGE_ROWS = 50;
const LONGEST_LINE = 400;

/** @type {Record<string, (binding: Binding) => boolean>} */
const FILTERS = { All: () => true, Errors: hasTrouble, Stopped: (it) => it.stopped };

/**
 * @param {Host} host
 * @param {AbortSignal} signal
 */
export function bindingTable(host, signal) {
  /** @type {Map<string, ReturnType<typeof bindingRow>>} */
  let rows = new Map();
  let page = 0;
  let filter = FILTERS.All;

  const search = searchBox("Filter bindings", () => turnTo(0));
  const filters = segments("Bindings to show", Object.keys(FILTERS), (choice) => {
    filter = FILTERS[choice];
    turnTo(0);
  });
  const columns = ["Binding", "State", ...(host.client.operator ? ["Boundary", "p50, 5 min"] : [])];
  const body = html("tbody");
  const table = html("table", "bindings", tableHead(columns), body);
  const empty = html("p", "empty");
  const range = html("span", { role: "status" });
  const previous = button({}, () => turnTo(page - 1), "Previous");
  const next = button({}, () => turnTo(page + 1), "Next");
  const pager = html("div", "card-foot", range, previous, next);

  /** @param {number} wanted */
  function turnTo(wanted) {
    const all = host.status?.bindings ?? [];
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = all.filter((it) => filter(it) && matches(it, words));
    const lastPage = Math.max(Math.ceil(found.length / PAGE_ROWS) - 1, 0);
    page = Math.min(Math.max(wanted, 0), lastPage);
    const first = page * PAGE_ROWS;
    const shown = found.slice(first, first + PAGE_ROWS);

    rows = new Map(shown.map(({ name }) => [name, rows.get(name) ?? bindingRow(host, name)]));
    for (const binding of shown) rows.get(binding.name)?.update(binding);
    arrange(
      body,
      [...rows.values()].map((row) => row.element),
    );

    table.hidden = shown.length === 0;
    empty.hidden = shown.length > 0;
    setText(empty, all.length > 0 ? "No binding matches." : whyNone(host));
    pager.hidden = lastPage === 0;
    setText(
      range,
      `${number(first + 1)}–${number(first + shown.length)} of ${number(found.length)}`,
    );
    previous.ariaDisabled = String(page === 0);
    next.ariaDisabled = String(page === lastPage);
  }

  host.watch("status", signal, () => turnTo(page));
  host.on("activity", signal, () => rows.forEach((row) => row.drawLatency()));
  return card("Bindings", [search, filters], table, empty, pager);
}

/** @param {Host} host */
function whyNone({ status, client }) {
  if (!status) return "Loading…";
  return client.operator
    ? "No bindings yet. Add one with “paddock add”, and it appears here."
    : "This client has not been given any binding's methods.";
}

/**
 * @param {Binding} binding
 * @param {string[]} words
 */
function matches(binding, words) {
  const { name, description, service, error } = binding;
  const text = [name, description, service?.name, stateOf(binding), error].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/**
 * An error without its place in the config, which would fill the row. The binding's view has it.
 * @param {string} error
 * @param {string} name
 */
function cause(error, name) {
  const place = `: bindings.${name}: `;
  return error.includes(place) ? error.slice(error.indexOf(place) + place.length) : error;
}

/**
 * @param {Host} host
 * @param {string} name
 */
function bindingRow({ activity, client }, name) {
  const about = html("div");
  const [state, boundary, latency] = [html("td"), html("td"), html("td", "trend")];
  const title = html(
    "th",
    { scope: "row" },
    html("a", { href: bindingAddress(name) }, name),
    about,
  );

  function drawLatency() {
    const span = { now: activity.now(), minutes: 5, steps: 20, binding: name };
    const { steps, total } = activity.timeline.read(span);
    redraw(latency, total.calls && [total.calls, steps[0].time], () => [
      total.calls > 0 && sparkline(steps),
      html("span", {}, duration(total.percentile(50))),
    ]);
  }

  /** @param {Binding} binding */
  function update(binding) {
    const { error, grants, service } = binding;
    const description = binding.description ?? service?.description;
    redraw(about, [description, error], () => [
      description && html("p", "clipped", shortened(description, LONGEST_LINE)),
      error && html("p", "clipped problem", shortened(cause(error, name), LONGEST_LINE)),
    ]);
    redraw(state, stateOf(binding), () => [stateLamp(binding)]);
    redraw(boundary, grants, () => [grants && boundaryTags(grants)]);
    drawLatency();
  }

  const element = html("tr", {}, title, state, ...(client.operator ? [boundary, latency] : []));
  return { element, update, drawLatency };
}
