// The host's JSON routes. Every path is relative, since the host may be mounted under a prefix.

import { isObject, parse } from "./json.js";

/** @import { AuditEvent, Client, Reply, Status, Surface } from "./types.js" */

const READ_TIMEOUT_MS = 20_000;

export class Unauthorized extends Error {}

export class Api {
  #token;
  /** Called when the host does not accept the token. */
  onUnauthorized = () => {};

  /** @param {string | null} token */
  constructor(token) {
    this.#token = token;
  }

  get hasToken() {
    return this.#token !== null;
  }

  /** @returns {Promise<Client>} */
  async client() {
    return (await this.#read("client")).json();
  }

  /** @returns {Promise<Status>} */
  async status() {
    return (await this.#read("services")).json();
  }

  /** @param {string} binding */
  async surface(binding) {
    const response = await this.#read(`services/${encodeURIComponent(binding)}`);
    return /** @type {Surface} */ (parse(await response.text()));
  }

  /**
   * @param {number} last
   * @returns {Promise<AuditEvent[]>}
   */
  async logs(last) {
    return (await this.#read(`logs?last=${last}`)).json();
  }

  /** @param {AbortSignal} signal */
  async events(signal) {
    return succeeded(await this.#send("events", { signal }));
  }

  /**
   * @param {string} binding
   * @param {"start" | "stop" | "restart"} action
   */
  async control(binding, action) {
    await (await this.#post(`services/${encodeURIComponent(binding)}/${action}`)).text();
  }

  /**
   * @param {string} binding
   * @returns {Promise<{ path: string }>}
   */
  async link(binding) {
    return (await this.#post(`services/${encodeURIComponent(binding)}/link`)).json();
  }

  /**
   * A call that fails is still a reply; this throws only if there is none.
   * @param {string} tool
   * @param {string} body its arguments, as JSON
   * @param {AbortSignal} signal
   * @returns {Promise<Reply>}
   */
  async call(tool, body, signal) {
    const headers = { "Content-Type": "application/json" };
    const request = { method: "POST", headers, body, signal };
    const response = await this.#send(`tools/${encodeURIComponent(tool)}`, request);
    const reply = await response
      .text()
      .then(parse)
      .catch(() => null);
    if (!isObject(reply)) throw new Error(`The host answered ${response.status}, with no result.`);
    return reply;
  }

  /** @param {string} path */
  async #read(path) {
    return succeeded(await this.#send(path, { signal: AbortSignal.timeout(READ_TIMEOUT_MS) }));
  }

  /** @param {string} path */
  async #post(path) {
    return succeeded(await this.#send(path, { method: "POST" }));
  }

  /**
   * @param {string} path
   * @param {RequestInit} request
   */
  async #send(path, request) {
    const headers = new Headers(request.headers);
    if (this.#token !== null) headers.set("Authorization", `Bearer ${this.#token}`);
    const sent = fetch(`api/${path}`, { ...request, headers, cache: "no-store" });
    const response = await sent.catch((cause) => {
      throw new Error("The host cannot be reached.", { cause });
    });
    if (response.status === 401) {
      this.onUnauthorized();
      throw new Unauthorized("The host did not accept that token.");
    }
    return response;
  }
}

/** @param {Response} response */
async function succeeded(response) {
  if (response.ok) return response;
  const failure = await response.json().catch(() => null);
  throw new Error(failure?.error?.message ?? `The host answered ${response.status}.`);
}
