// The newest calls, denials and services' events, in bounded memory.

import { shortened } from "./format.js";
import { stringify } from "./json.js";
import { Timeline } from "./timeline.js";

/** @import { AuditEvent, EmittedEvent } from "./types.js" */

export const KEPT_ENTRIES = 2000;
const LONGEST_DETAIL = 300;
/** The `Date` header counts whole seconds, so a small difference means nothing. */
const SMALLEST_SKEW_MS = 3000;

/**
 * @typedef {object} Entry
 * @property {AuditEvent["event"] | "emitted"} kind
 * @property {number} time
 * @property {string} binding
 * @property {string} name the method's, or the event's
 * @property {string} [client]
 * @property {string} [outcome]
 * @property {number} [microseconds]
 * @property {string} [detail]
 */

export class Activity {
  timeline = new Timeline();
  /** How many events the host dropped because this page read too slowly. */
  missed = 0;
  /** Before this time there may have been calls that are not counted. */
  completeSince = 0;

  /**
   * Oldest first. Failures and denials have lists of their own, so a flood of calls leaves them be.
   * @type {Record<"All" | "Failures" | "Denials", Entry[]>}
   */
  #lists = { All: [], Failures: [], Denials: [] };
  #newestTime = "";
  /** What the audit trail gave, and the stream may give again. @type {Set<string>} */
  #caughtUp = new Set();
  #caughtUpTo = "";
  #skewMs = 0;

  /** The time on the host's clock, by which its events are dated. */
  now() {
    return Date.now() + this.#skewMs;
  }

  /** @param {number} hostTime */
  setClock(hostTime) {
    const skewMs = hostTime - Date.now();
    this.#skewMs = Math.abs(skewMs) > SMALLEST_SKEW_MS ? skewMs : 0;
  }

  /** @param {AuditEvent[]} trail the end of the audit trail, of which some may be known */
  catchUp(trail) {
    const unseen = trail.filter((event) => event.time > this.#newestTime);
    if (unseen.length >= KEPT_ENTRIES) this.completeSince = Date.parse(unseen[0].time);
    for (const event of unseen) this.#record(event);
    this.#caughtUp = new Set(unseen.map(fingerprint));
    this.#caughtUpTo = this.#newestTime;
  }

  /** @param {AuditEvent} event */
  addAudited(event) {
    if (event.time <= this.#caughtUpTo && this.#caughtUp.has(fingerprint(event))) return;
    this.#record(event);
  }

  /** @param {EmittedEvent} event */
  addEmitted({ binding, name, data }) {
    const detail = shortened(stringify(data ?? null), LONGEST_DETAIL);
    const time = this.now();
    this.#keep("All", {
      kind: "emitted",
      time,
      binding,
      name: shortened(name, LONGEST_DETAIL),
      detail,
    });
  }

  /**
   * Newest first.
   * @param {"All" | "Failures" | "Denials"} list
   * @param {number} count
   * @param {string} [binding]
   */
  newest(list, count, binding) {
    const all = this.#lists[list];
    const wanted = binding === undefined ? all : all.filter((it) => it.binding === binding);
    return wanted.slice(-count).reverse();
  }

  /** @param {AuditEvent} event */
  #record(event) {
    if (event.time > this.#newestTime) this.#newestTime = event.time;
    const { event: kind, binding, client, method: name } = event;
    /** @type {Entry} */
    const entry = { kind, time: Date.parse(event.time), binding, client, name };
    if (event.event === "denial") {
      entry.detail = shortened(event.denied, LONGEST_DETAIL);
      this.#keep("Denials", entry);
    } else {
      entry.outcome = event.outcome;
      entry.microseconds = event.duration_us;
      if (event.outcome !== "ok") this.#keep("Failures", entry);
    }
    this.#keep("All", entry);
    this.timeline.add(entry);
  }

  /**
   * @param {"All" | "Failures" | "Denials"} list
   * @param {Entry} entry
   */
  #keep(list, entry) {
    // Dropping half at a time costs less than dropping one for each that is added.
    if (this.#lists[list].push(entry) >= 2 * KEPT_ENTRIES)
      this.#lists[list].splice(0, KEPT_ENTRIES);
  }
}

/** @param {AuditEvent} event */
function fingerprint(event) {
  const { time, client, session, binding, method } = event;
  const rest = event.event === "call" ? event.duration_us : event.denied;
  return JSON.stringify([time, client, session, binding, method, rest]);
}
