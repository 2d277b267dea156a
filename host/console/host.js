// What the console knows of the running host, kept current.

import { Activity, KEPT_ENTRIES } from "./activity.js";
import { reason } from "./format.js";
import { follow } from "./stream.js";

/** @import { Api } from "./api.js" */
/** @import { Client, HostEvent, Status } from "./types.js" */

/** Sessions come and go with no event. */
const POLL_MS = 10_000;
const SHORTEST_REFRESH_GAP_MS = 200;
/** However fast events arrive, they are drawn at this pace. */
const DRAW_MS = 250;
const DRAWS_WHEN_IDLE = 8;

/**
 * `gap` says that events were lost, so that anything may have changed.
 * @typedef {"status" | "connection" | "activity" | `changed ${string}` | "gap"} Topic
 */

export class Host {
  /** @type {Status | undefined} */
  status;
  /** Why `status` could not be read, the last time it was tried. */
  statusProblem = "";
  /** @type {"connecting" | "live" | "lost"} */
  connection = "connecting";
  activity = new Activity();

  #topics = new EventTarget();
  #signal;
  #isStale = false;
  #isRefreshing = false;
  #hasNews = false;

  /**
   * @param {Api} api
   * @param {Client} client
   * @param {AbortSignal} signal
   */
  constructor(api, client, signal) {
    this.api = api;
    this.client = client;
    this.#signal = signal;

    let ticks = 0;
    this.#whileVisible(POLL_MS, () => this.connection === "live" && this.refresh());
    this.#whileVisible(DRAW_MS, () => {
      if (this.#hasNews || ++ticks % DRAWS_WHEN_IDLE === 0) this.#tell("activity");
      this.#hasNews = false;
    });
    this.refresh();
    follow(
      api,
      {
        opened: (response) => this.#opened(response),
        heard: (event) => this.#heard(event),
        lost: () => this.#setConnection("lost"),
      },
      signal,
    );
  }

  /**
   * @param {Topic} topic
   * @param {AbortSignal} signal
   * @param {() => unknown} listener
   */
  on(topic, signal, listener) {
    this.#topics.addEventListener(topic, listener, { signal });
  }

  /**
   * Like `on`, and calls `listener` now too.
   * @param {Topic} topic
   * @param {AbortSignal} signal
   * @param {() => unknown} listener
   */
  watch(topic, signal, listener) {
    this.on(topic, signal, listener);
    listener();
  }

  /** @param {string} name */
  binding(name) {
    return this.status?.bindings.find((it) => it.name === name);
  }

  /** Reads the status again. Many requests become one, and a host that is slow is asked less. */
  async refresh() {
    this.#isStale = true;
    if (this.#isRefreshing) return;
    this.#isRefreshing = true;
    while (this.#isStale && !this.#signal.aborted) {
      this.#isStale = false;
      const started = performance.now();
      try {
        this.status = await this.api.status();
        this.statusProblem = "";
      } catch (error) {
        this.statusProblem = reason(error);
      }
      this.#tell("status");
      const gapMs = Math.max(SHORTEST_REFRESH_GAP_MS, 3 * (performance.now() - started));
      await new Promise((resolve) => setTimeout(resolve, Math.min(gapMs, POLL_MS)));
    }
    this.#isRefreshing = false;
  }

  /** @param {Response} response */
  async #opened(response) {
    this.activity.setClock(Date.parse(response.headers.get("Date") ?? ""));
    this.#tell("gap");
    this.refresh();
    // Live events are worth having even when the audit trail cannot be read.
    const past = this.client.operator ? await this.api.logs(KEPT_ENTRIES).catch(() => []) : [];
    this.activity.catchUp(past);
    this.#hasNews = true;
    this.#setConnection("live");
  }

  /** @param {HostEvent} event */
  #heard(event) {
    this.#hasNews = true;
    switch (event.event) {
      case "call":
        // These change the binding's last error.
        if (["crashed", "limit", "timed-out"].includes(event.outcome)) this.refresh();
        return this.activity.addAudited(event);
      case "denial":
        return this.activity.addAudited(event);
      case "emitted":
        return this.activity.addEmitted(event);
      case "changed":
        this.#tell(`changed ${event.binding}`);
        return this.refresh();
      case "missed":
        this.activity.missed += event.count;
        this.#tell("gap");
        return this.refresh();
      case "reload":
        return this.refresh();
    }
  }

  /** @param {Host["connection"]} connection */
  #setConnection(connection) {
    this.connection = connection;
    this.#tell("connection");
  }

  /** @param {Topic} topic */
  #tell(topic) {
    this.#topics.dispatchEvent(new Event(topic));
  }

  /**
   * @param {number} everyMs
   * @param {() => unknown} act
   */
  #whileVisible(everyMs, act) {
    const timer = setInterval(() => document.hidden || act(), everyMs);
    this.#signal.addEventListener("abort", () => clearInterval(timer));
  }
}
