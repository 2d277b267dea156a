// The config's store of secrets. Each function is `denied` without `secret-store = true`.

import { host } from "./host.ts";

export interface Import {
  names(): string[];
  add(name: string, value: string): void;
}

/** The names that are set, sorted. */
export function names(): string[] {
  return host().secretStore.names();
}

/**
 * Stores a value under a name that is not set, and returns once it is on disk.
 *
 * It is `invalid` for a name that is set, a name that is not 1 to 64 ASCII letters, digits, `_` and
 * `-`, a value that is empty or over 64 KiB, or a store with 1,000 names.
 */
export function add(name: string, value: string): void {
  host().secretStore.add(name, value);
}
