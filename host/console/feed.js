// Calls, denials and services' events as they happen.

import { arrange, button, fill, html, setText } from "./dom.js";
import { clock, counted, duration } from "./format.js";
import { icon } from "./icons.js";
import { card, segments, tableHead, tag } from "./widgets.js";

/** @import { Entry } from "./activity.js" */
/** @import { Host } from "./host.js" */

const SHOWN_ROWS = 60;
const LISTS = /** @type {const} */ (["All", "Failures", "Denials"]);

/**
 * @param {Host} host
 * @param {AbortSignal} signal
 * @param {string} [binding] the only one to show
 */
export function feed(host, signal, binding) {
  const { operator } = host.client;
  /** @type {Map<Entry, HTMLElement>} */
  let rows = new Map();
  /** @type {(typeof LISTS)[number]} */
  let list = "All";
  let isPaused = false;

  const lists = segments("Entries to show", LISTS, (choice) => {
    list = choice;
    draw();
  });
  const pause = button("quiet square", () => setPaused(!isPaused));
  const body = html("tbody");
  const table = html("table", {}, tableHead(["Time", "What", "Client", "Outcome"]), body);
  const scroller = html(
    "div",
    { class: "feed", tabindex: 0, role: "group", "aria-label": "Entries" },
    table,
  );
  const empty = html("p", "empty");
  const missed = html("p", "card-foot");

  /** @param {boolean} paused */
  function setPaused(paused) {
    isPaused = paused;
    pause.ariaLabel = pause.title = paused ? "Resume" : "Pause";
    fill(pause, icon(paused ? "play" : "pause"));
    draw();
  }

  function draw() {
    const entries = host.activity.newest(list, SHOWN_ROWS, binding);
    rows = new Map(entries.map((it) => [it, rows.get(it) ?? row(it, binding === undefined)]));
    arrange(body, [...rows.values()]);
    scroller.hidden = entries.length === 0;
    empty.hidden = entries.length > 0;
    setText(
      empty,
      `No ${!operator ? "events" : list === "All" ? "calls" : list.toLowerCase()} yet.`,
    );
    missed.hidden = host.activity.missed === 0;
    setText(missed, `${counted(host.activity.missed, "event")} came too fast to be counted here.`);
  }

  host.on("activity", signal, () => isPaused || draw());
  setPaused(false);
  return card(
    operator ? "Live calls" : "Live events",
    [operator && lists, pause],
    scroller,
    empty,
    missed,
  );
}

/**
 * @param {Entry} entry
 * @param {boolean} namesBinding
 */
function row(entry, namesBinding) {
  const { time, binding, name, detail, client = "" } = entry;
  const what = html(
    "td",
    {},
    html(
      "p",
      { class: "clipped", title: name },
      namesBinding && html("b", {}, `${binding}.`),
      html("bdi", {}, name),
    ),
    detail && html("code", {}, detail),
  );
  const who = html("td", { title: client }, client);
  return html(
    "tr",
    entry.kind,
    html("td", {}, clock(time)),
    what,
    who,
    html("td", {}, ...outcome(entry)),
  );
}

/** @param {Entry} entry */
function outcome({ kind, outcome = "", microseconds }) {
  if (kind === "denial") return [tag("warn", "denial")];
  if (kind === "emitted") return [tag("plain", "event")];
  const took = html("span", "took", duration(microseconds));
  return [took, tag(outcome === "ok" ? "good" : "bad", outcome)];
}
