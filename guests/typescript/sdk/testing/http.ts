// Canned HTTP, for the SDK's `http` and the global `fetch` alike.

import { ServiceError } from "../src/error.ts";
import type { Header, Import } from "../src/http.ts";
import { toJson } from "../src/json.ts";

type Sent = Parameters<Import["send"]>[0];
type Received = ReturnType<Import["send"]>;

export interface FakeRequest {
  method: string;
  url: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Uint8Array;
  text: string;
}

export interface FakeResponse {
  /** The default is 200. */
  status?: number;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** A value to send as JSON in place of `body`. */
  json?: unknown;
}

type Answer = FakeResponse | ((request: FakeRequest) => FakeResponse);

export interface HttpSetup {
  /** An answer for each URL and what is under it. The longest match wins. */
  http?: Record<string, Answer>;
}

export class FakeHttp implements Import {
  /** The requests that were allowed, in order. */
  readonly requests: FakeRequest[] = [];
  readonly #routes: [prefix: string, Answer][];

  constructor({ http = {} }: HttpSetup) {
    this.#routes = Object.entries(http).map(([url, answer]) => [new URL(url).href, answer]);
    this.#routes.sort(([a], [b]) => b.length - a.length);
  }

  send({ method, url, headers, body }: Sent): Received {
    const answer = this.#route(url);
    const text = new TextDecoder().decode(body);
    const request = { method, url, headers: Object.fromEntries(new Headers(headers)), body, text };
    this.requests.push(request);
    return encode(typeof answer === "function" ? answer(request) : answer);
  }

  async fetch(request: Request): Promise<Response> {
    const { method, url } = request;
    const sent = new Uint8Array(await request.arrayBuffer());
    try {
      const { body, ...rest } = this.send({
        method,
        url,
        headers: [...request.headers],
        body: sent,
      });
      return new Response(body.length > 0 ? body.slice() : null, rest);
    } catch (error) {
      // The engine's `fetch` has one error for every failure.
      if (!(error instanceof ServiceError)) throw error;
      throw new TypeError(`NetworkError when attempting to fetch resource: ${error.message}`);
    }
  }

  #route(url: string): Answer {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw ServiceError.invalid("a URL is absolute, and starts with http:// or https://");
    }
    const { href, origin } = new URL(url);
    const route = this.#routes.find(([prefix]) => isUnder(href, prefix));
    if (!route) throw ServiceError.denied(`the fake host's \`http\` has no such URL at ${origin}`);
    return route[1];
  }
}

function isUnder(url: string, prefix: string): boolean {
  return (
    url.startsWith(prefix) && (prefix.endsWith("/") || /^($|[/?#])/.test(url.slice(prefix.length)))
  );
}

function encode({ status = 200, headers = {}, body = "", json }: FakeResponse): Received {
  const named = new Headers(headers);
  if (json !== undefined && !named.has("content-type"))
    named.set("content-type", "application/json");
  const data = json === undefined ? body : toJson(json);
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  return { status, headers: [...named] satisfies Header[], body: bytes };
}
