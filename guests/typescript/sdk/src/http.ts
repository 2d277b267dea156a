// A blocking HTTP call to a server that the binding was granted. Redirects are not followed.

import { ServiceError } from "./error.ts";
import { host } from "./host.ts";
import { toJson } from "./json.ts";

/** How much of a refusal's body an error quotes. */
const QUOTED_CHARACTERS = 300;
const LONGEST_TIMEOUT_MS = 2 ** 32 - 1;

export type Header = [name: string, value: string];

export interface Import {
  send(request: {
    method: string;
    url: string;
    headers: Header[];
    body: Uint8Array;
    timeoutMs?: number;
  }): { status: number; headers: Header[]; body: Uint8Array };
}

export interface Options {
  /** Pairs, where a name repeats. */
  headers?: Record<string, string> | Header[];
  body?: string | Uint8Array;
  /** A value to send as JSON in place of `body`. It also sets the content type, unless one is set. */
  json?: unknown;
  /** How long the whole exchange may take. The default is the call's deadline. */
  timeoutMs?: number;
}

/** A whole response, of any status. */
export class Response {
  readonly status: number;
  /** Names are in lower case, and may repeat. */
  readonly headers: Header[];
  readonly body: Uint8Array;

  constructor(status: number, headers: Header[], body: Uint8Array) {
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  /** The first header of this name, in any letter case. */
  header(name: string): string | undefined {
    return this.headers.find(([key]) => key === name.toLowerCase())?.[1];
  }

  /** The body as text, with bytes that are not UTF-8 replaced. */
  text(): string {
    return new TextDecoder().decode(this.body);
  }

  /** Parses the body. Nothing checks that it is a `T`. */
  json<T = unknown>(): T {
    try {
      return JSON.parse(this.text());
    } catch (error) {
      throw ServiceError.failed(`the response is not JSON: ${error}`);
    }
  }

  /** Throws for any status but 2xx, quoting the start of the body. */
  success(): this {
    if (this.status >= 200 && this.status < 300) return this;
    const quoted = this.text().slice(0, QUOTED_CHARACTERS);
    throw ServiceError.failed(`the server answered ${this.status}: ${quoted}`);
  }
}

export function get(url: string | URL, options?: Options): Response {
  return request("GET", url, options);
}

export function post(url: string | URL, options?: Options): Response {
  return request("POST", url, options);
}

/** Sends a request and waits for the whole response. The URL is absolute, and percent-encoded. */
export function request(method: string, url: string | URL, options: Options = {}): Response {
  const { headers = {}, json, timeoutMs } = options;
  const pairs = Array.isArray(headers) ? [...headers] : Object.entries(headers);
  if (json !== undefined && !pairs.some(([name]) => name.toLowerCase() === "content-type")) {
    pairs.push(["content-type", "application/json"]);
  }
  const body = json === undefined ? (options.body ?? "") : toJson(json);
  if (typeof body !== "string" && !(body instanceof Uint8Array)) {
    throw new TypeError("`body` must be a string or a Uint8Array; `json` takes any value");
  }
  const response = host().http.send({
    method: method.toUpperCase(),
    url: String(url),
    headers: pairs,
    body: typeof body === "string" ? new TextEncoder().encode(body) : body,
    // The engine would wrap a number that is out of range.
    timeoutMs: timeoutMs && Math.min(Math.max(Math.ceil(timeoutMs), 0), LONGEST_TIMEOUT_MS),
  });
  return new Response(response.status, response.headers, response.body);
}
