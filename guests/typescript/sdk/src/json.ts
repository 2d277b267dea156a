// JSON values, and the types that say more about one than TypeScript can.

export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

/** The JSON Schema keywords that `Checked` can add. */
export interface Keywords {
  type?: "integer";
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
}

// eslint-disable-next-line @typescript-eslint/no-unused-vars -- only the build reads K
interface SchemaKeywords<K> {
  readonly schemaKeywords?: never;
}

/** A `T` that the host checks further: `Checked<string, { minLength: 1 }>`. Any `T` assigns to it. */
export type Checked<T extends string | number | readonly unknown[], K extends Keywords> = T &
  SchemaKeywords<K>;

/** A `number` whose schema allows no fraction. */
export type Integer = Checked<number, { type: "integer" }>;

/** `JSON.stringify` writes a surrogate as an escape only when it is alone. */
const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;

export function toJson(value: unknown): string {
  const json: string = JSON.stringify(value) ?? "null";
  if (json.includes("\\ud") && LONE_SURROGATE.test(json)) throw notUnicode();
  return json;
}

export function toOptionalJson(value: unknown): string | undefined {
  return value === undefined ? undefined : toJson(value);
}

export function fromOptionalJson<T>(json: string | undefined): T | undefined {
  return json === undefined || json === null ? undefined : JSON.parse(json);
}

/** Checks what JavaScript's callers can get wrong, before it reaches the engine and traps there. */
export function toText(text: unknown, what: string): string {
  if (typeof text !== "string") throw new TypeError(`${what} must be a string`);
  if (!text.isWellFormed()) throw notUnicode();
  return text;
}

/** Bytes as they are, and text as UTF-8. */
export function toBytes(data: unknown, what: string): Uint8Array {
  if (data instanceof Uint8Array) return data;
  if (typeof data === "string") return new TextEncoder().encode(toText(data, what));
  throw new TypeError(`${what} must be a string or a Uint8Array`);
}

function notUnicode(): TypeError {
  return new TypeError(
    "text holds a lone surrogate, which is not Unicode; was a string cut inside a character? " +
      "`toWellFormed()` replaces it",
  );
}
