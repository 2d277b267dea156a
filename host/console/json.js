// JSON in which an integer past 2^53 is a bigint, and so keeps every digit.

/** @typedef {null | boolean | number | bigint | string | JsonArray | JsonObject} Json */
/** @typedef {Json[]} JsonArray */
/** @typedef {{ [key: string]: Json }} JsonObject */

/**
 * @param {string} text
 * @returns {Json}
 */
export function parse(text) {
  return JSON.parse(text, /\d{16}/.test(text) ? keepDigits : undefined);
}

/**
 * @param {string} _key
 * @param {unknown} value
 * @param {{ source?: string }} [context]
 */
function keepDigits(_key, value, context) {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value);
  return isRounded && /^-?\d+$/.test(context?.source ?? "") ? BigInt(context?.source ?? 0) : value;
}

/**
 * @param {Json} value
 * @param {string} [indent] for each level; with none, the text is one line
 * @param {string} [margin] that of the line on which `value` starts
 * @returns {string}
 */
export function stringify(value, indent = "", margin = "") {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = margin + indent;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const parts = Object.entries(value).map(([key, item]) => {
    const label = Array.isArray(value) ? "" : `${JSON.stringify(key)}:${indent && " "}`;
    return label + stringify(item, indent, inner);
  });
  if (!indent || parts.length === 0) return open + parts.join(",") + close;
  return `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${margin}${close}`;
}

/** @param {Json} value */
export function pretty(value) {
  return stringify(value, "  ");
}

/**
 * @param {unknown} value
 * @returns {value is JsonObject}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Looks up a key that a guest chose, which may be `__proto__` or `constructor`.
 * @param {Json | undefined} value
 * @param {string} key
 */
export function member(value, key) {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}
