// Gives the hook `web` the standard `Request`, and sends the standard `Response` that it returns.

import type * as contract from "./contract.ts";

/** A `Request` needs an absolute URL, and a module is not told where it is mounted. */
const ORIGIN = "http://module.invalid";

/** Makes text safe between HTML tags, and within a quoted attribute. */
export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function decodeRequest({ method, url, headers, body }: contract.Request): Request {
  const hasBody = body.length > 0 && method !== "GET" && method !== "HEAD";
  return new Request(ORIGIN + url, { method, headers, ...(hasBody && { body }) });
}

export async function encodeResponse(response: Response): Promise<contract.Response> {
  if (!(response instanceof Response)) throw new TypeError("`web` must return a Response");
  // `Response.redirect` takes only an absolute URL, and the host takes a path from the root.
  const headers = Array.from(response.headers, ([name, value]): [string, string] => {
    const isOwn = name === "location" && value.startsWith(`${ORIGIN}/`);
    return [name, isOwn ? value.slice(ORIGIN.length) : value];
  });
  return { status: response.status, headers, body: new Uint8Array(await response.arrayBuffer()) };
}
