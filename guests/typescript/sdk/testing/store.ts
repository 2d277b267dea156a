// The fake store. It outlasts an instance, so starting another is a restart.

import { ServiceError } from "../src/error.ts";
import type { Import, State } from "../src/store.ts";

const LONGEST_KEY_BYTES = 1024;
const LARGEST_PAGE = 1000;

export interface StoreSetup {
  /** A write that takes the keys and values past this many bytes is refused. */
  storeQuota?: number;
}

export class FakeStore implements Import {
  #entries = new Map<string, Uint8Array>();
  readonly #quota: number;

  constructor({ storeQuota = Infinity }: StoreSetup) {
    this.#quota = storeQuota;
  }

  get(key: string): Uint8Array | undefined {
    check(key);
    return this.#entries.get(key)?.slice();
  }

  scan(
    prefix: string,
    after: string | undefined,
    limit: number,
    reverse: boolean,
  ): Required<State>[] {
    // JavaScript's own order, by UTF-16, differs.
    const order = (a: string, b: string): number =>
      Buffer.compare(Buffer.from(a), Buffer.from(b)) * (reverse ? -1 : 1);
    return [...this.#entries]
      .filter(([key]) => key.startsWith(prefix) && (after === undefined || order(key, after) > 0))
      .sort(([a], [b]) => order(a, b))
      .slice(0, Math.min(limit, LARGEST_PAGE))
      .map(([key, value]) => ({ key, value: value.slice() }));
  }

  commit(expected: State[], changes: State[]): boolean {
    for (const { key } of [...expected, ...changes]) check(key);
    if (!expected.every(({ key, value }) => isSame(this.#entries.get(key), value))) return false;
    const entries = new Map(this.#entries);
    for (const { key, value } of changes) {
      if (value) entries.set(key, Uint8Array.from(value));
      else entries.delete(key);
    }
    if (size(entries) > Math.max(this.#quota, size(this.#entries))) {
      throw ServiceError.failed("the store is full");
    }
    this.#entries = entries;
    return true;
  }
}

function isSame(a?: Uint8Array, b?: Uint8Array): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

function size(entries: Map<string, Uint8Array>): number {
  return [...entries].reduce((sum, [key, value]) => sum + Buffer.byteLength(key) + value.length, 0);
}

function check(key: string): void {
  if (key === "" || Buffer.byteLength(key) > LONGEST_KEY_BYTES) {
    throw ServiceError.invalid("a key is 1 byte to 1 KiB");
  }
}
