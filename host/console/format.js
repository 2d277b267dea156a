// Numbers, times and text as people read them.

const NUMBER = new Intl.NumberFormat();
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

/** @param {number} value */
export function number(value) {
  return NUMBER.format(value);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number | undefined} microseconds */
export function duration(microseconds) {
  if (microseconds === undefined) return "–";
  const rounded = Number(microseconds.toPrecision(3));
  if (rounded < 1e3) return `${Math.round(rounded)} µs`;
  return rounded < 1e6 ? `${number(rounded / 1e3)} ms` : `${number(rounded / 1e6)} s`;
}

/** @param {number} time in milliseconds since 1970 */
export function clock(time) {
  return CLOCK.format(time);
}

/**
 * @param {string} text
 * @param {number} longest
 */
export function shortened(text, longest) {
  // Joining makes a copy, where a slice would keep the whole text in memory.
  return text.length > longest ? [...text.slice(0, longest), "…"].join("") : text;
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}
