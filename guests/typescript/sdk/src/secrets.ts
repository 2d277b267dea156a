// The binding's secrets. A token for an HTTP API needs nothing from here: the host attaches it.

import { host } from "./host.ts";

export interface Import {
  names(): string[];
  reveal(name: string): string;
}

/** The names under the binding's `secrets`, whether or not they may be revealed. */
export function names(): string[] {
  return host().secrets.names();
}

/**
 * The value of a secret marked `reveal = true`.
 *
 * Any other is `denied`, and one that is not set is `unavailable`. The host removes the value from
 * the service's log lines and errors, but not from its results.
 */
export function reveal(name: string): string {
  return host().secrets.reveal(name);
}
