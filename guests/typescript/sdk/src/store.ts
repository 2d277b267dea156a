// The binding's own keys and values, which outlast its instances and its host. It needs no grant.
//
// Values are JSON, or with the `Bytes` functions anything. A write returns once it is on disk.

import { ServiceError } from "./error.ts";
import { host } from "./host.ts";
import { toBytes, toJson, toText } from "./json.ts";

const FIRST_PAGE = 16;
const LARGEST_PAGE = 1000;

/** A key with the value that it has or is to have. With no value it is absent. */
export interface State {
  key: string;
  value?: Uint8Array;
}

export interface Import {
  get(key: string): Uint8Array | undefined;
  scan(
    prefix: string,
    after: string | undefined,
    limit: number,
    reverse: boolean,
  ): Required<State>[];
  commit(expected: State[], changes: State[]): boolean;
}

export interface ScanOptions {
  /** Starts past this whole key, in the scan's direction. */
  after?: string;
  /** Goes from the last key to the first. */
  reverse?: boolean;
}

/** A whole key, with its prefix, and its value as it is stored. */
export class Entry {
  readonly key: string;
  readonly value: Uint8Array;

  constructor(key: string, value: Uint8Array) {
    this.key = key;
    this.value = value;
  }

  /** The value as text, with bytes that are not UTF-8 replaced. */
  text(): string {
    return new TextDecoder().decode(this.value);
  }

  /** Parses the value. Nothing checks that it is a `T`. */
  json<T = unknown>(): T {
    try {
      return JSON.parse(this.text());
    } catch (error) {
      throw ServiceError.failed(`the stored \`${this.key}\` cannot be read: ${error}`);
    }
  }
}

/** Changes that `commit` makes together or not at all. */
export class Batch {
  readonly #expected: State[] = [];
  readonly #changes: State[] = [];

  /** Lets it be made only if the key has these very bytes, or with `undefined` is absent. */
  expect(key: string, value: Uint8Array | string | undefined): this {
    const bytes = value === undefined ? undefined : toBytes(value, "a value");
    this.#expected.push({ key: toText(key, "a key"), value: bytes });
    return this;
  }

  /** Gives a key a value. */
  set(key: string, value: unknown): this {
    return this.setBytes(key, toJson(value));
  }

  /** The same, with any bytes, or with text as UTF-8. */
  setBytes(key: string, value: Uint8Array | string): this {
    this.#changes.push({ key: toText(key, "a key"), value: toBytes(value, "a value") });
    return this;
  }

  /** Removes a key. */
  delete(key: string): this {
    this.#changes.push({ key: toText(key, "a key") });
    return this;
  }

  /** Makes the changes. It returns false, and makes none, if a key is not as was expected. */
  commit(): boolean {
    return host().store.commit(this.#expected, this.#changes);
  }
}

/** The value of a key, if it has one. Nothing checks that it is a `T`. */
export function get<T = unknown>(key: string): T | undefined {
  return parse(key, getBytes(key));
}

/** The same, as it is stored. */
export function getBytes(key: string): Uint8Array | undefined {
  return host().store.get(toText(key, "a key")) ?? undefined;
}

/** Gives a key a value. */
export function set(key: string, value: unknown): void {
  new Batch().set(key, value).commit();
}

/** The same, with any bytes, or with text as UTF-8. */
export function setBytes(key: string, value: Uint8Array | string): void {
  new Batch().setBytes(key, value).commit();
}

/** Removes a key, if it is there. */
function remove(key: string): void {
  new Batch().delete(key).commit();
}
export { remove as delete };

/**
 * Replaces a value with what `change` makes of it, and returns that. If another writer comes
 * between, `change` runs again. It is not `async`.
 */
export function update<T>(key: string, change: (old: T | undefined) => T): T {
  for (;;) {
    const old = getBytes(key);
    const changed = change(parse(key, old));
    // As JSON, a promise is `{}`, which would take the value's place.
    if (changed instanceof Promise) throw new TypeError("`change` cannot be async");
    if (new Batch().expect(key, old).set(key, changed).commit()) return changed;
  }
}

/**
 * The entries whose keys start with `prefix`, in the order of their bytes. They are fetched as they
 * are needed, so it can see writes that are made meanwhile.
 */
export function* scan(prefix = "", options: ScanOptions = {}): Generator<Entry, void> {
  let after = options.after === undefined ? undefined : toText(options.after, "`after`");
  for (let limit = FIRST_PAGE; ; limit = Math.min(limit * 4, LARGEST_PAGE)) {
    const page = host().store.scan(toText(prefix, "`prefix`"), after, limit, !!options.reverse);
    after = page.at(-1)?.key;
    if (after === undefined) return;
    for (const { key, value } of page) yield new Entry(key, value);
  }
}

function parse<T>(key: string, value: Uint8Array | undefined): T | undefined {
  return value && new Entry(key, value).json<T>();
}
