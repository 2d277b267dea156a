// Follows the host's events. `EventSource` cannot send a bearer header, so this reads a response.

import { parse } from "./json.js";

/** @import { Api } from "./api.js" */
/** @import { HostEvent } from "./types.js" */

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 10_000;
/** A browser opens six connections to a host, so tabs out of sight must give theirs up. */
const LONGEST_HIDDEN_MS = 30_000;

/**
 * @typedef {object} Listener
 * @property {(response: Response) => Promise<void>} opened no event is passed on until it is done
 * @property {(event: HostEvent) => void} heard
 * @property {() => void} lost
 */

/**
 * Connects again whenever the stream ends, until `signal` is aborted.
 * @param {Api} api
 * @param {Listener} listener
 * @param {AbortSignal} signal
 */
export async function follow(api, listener, signal) {
  let retryMs = FIRST_RETRY_MS;
  while (!signal.aborted) {
    const attempt = new AbortController();
    const started = performance.now();
    abortOnceLongHidden(attempt);
    try {
      const response = await api.events(AbortSignal.any([signal, attempt.signal]));
      await listener.opened(response);
      if (response.body) await readEvents(response.body, listener.heard);
    } catch {
      // Whatever ended it, the remedy is to connect again.
    }
    if (attempt.signal.aborted) {
      await visible();
      continue;
    }
    attempt.abort();
    listener.lost();
    if (performance.now() - started > SLOWEST_RETRY_MS) retryMs = FIRST_RETRY_MS;
    await new Promise((resolve) => setTimeout(resolve, retryMs * (0.75 + Math.random() / 2)));
    retryMs = Math.min(retryMs * 2, SLOWEST_RETRY_MS);
  }
}

/**
 * @param {NonNullable<Response["body"]>} body
 * @param {Listener["heard"]} heard
 */
async function readEvents(body, heard) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) heard(/** @type {HostEvent} */ (parse(line.slice(5))));
    }
  }
}

/** @param {AbortController} attempt */
function abortOnceLongHidden(attempt) {
  let timer = 0;
  const watch = () => {
    clearTimeout(timer);
    if (document.hidden) timer = setTimeout(() => attempt.abort(), LONGEST_HIDDEN_MS);
  };
  document.addEventListener("visibilitychange", watch, { signal: attempt.signal });
  watch();
}

async function visible() {
  while (document.hidden) {
    await new Promise((resolve) => {
      document.addEventListener("visibilitychange", resolve, { once: true });
    });
  }
}
