// Draws latency over time, on a logarithmic scale, since calls take from microseconds to minutes.

import { fill, html, setText, svg } from "./dom.js";
import { clock, counted, duration } from "./format.js";

/** @import { Step } from "./timeline.js" */
/** @typedef {(number | undefined)[]} Series a value for each step that had a call */

const HEIGHT = 176;
const [LEFT, TOP] = [50, 8];
const LINES_BOTTOM = 122;
const [BARS_HEIGHT, BARS_BOTTOM] = [22, 156];
const MOST_GRID_LINES = 5;
/** A line crosses this many steps with no call, and breaks at more. */
const WIDEST_GAP = 3;

/**
 * p50 and p99 over bars of the calls made. The pointer or the arrow keys pick a step to read out.
 * @param {AbortSignal} signal
 */
export function latencyPlot(signal) {
  /** @type {Step[]} */
  let steps = [];
  /** @type {number | undefined} */
  let picked;
  let width = 0;

  const picture = svg("svg", { height: HEIGHT, "aria-hidden": "true" });
  const readout = html("p", "readout");
  const slider = {
    role: "slider",
    tabindex: 0,
    "aria-label": "Latency over time",
    "aria-valuemin": 0,
  };
  const element = html("div", { class: "plot", ...slider }, picture, readout);
  const stepWidth = () => (width - LEFT) / steps.length;

  /** @param {number | undefined} index */
  function pick(index) {
    picked = index === undefined ? index : Math.min(Math.max(index, 0), steps.length - 1);
    draw();
  }

  function draw() {
    if (width <= LEFT || steps.length === 0) return;
    const x = (/** @type {number} */ index) => LEFT + (index + 0.5) * stepWidth();
    const cursor = picked !== undefined && `M${x(picked)} ${TOP}V${BARS_BOTTOM}`;
    fill(
      picture,
      ...lines(steps, x, width),
      ...bars(steps, x, stepWidth()),
      ...times(steps, x),
      cursor && svg("path", { class: "cursor", d: cursor }),
    );
    const index = picked ?? steps.length - 1;
    element.ariaValueMax = String(steps.length - 1);
    element.ariaValueNow = String(index);
    element.ariaValueText = describe(steps[index]);
    setText(readout, picked === undefined ? "" : element.ariaValueText);
  }

  element.addEventListener("pointermove", ({ clientX }) => {
    pick(Math.floor((clientX - picture.getBoundingClientRect().left - LEFT) / stepWidth()));
  });
  element.addEventListener("pointerleave", () => pick(undefined));
  element.addEventListener("focus", () => pick(picked ?? Infinity));
  element.addEventListener("blur", () => pick(undefined));
  element.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (by === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    pick((picked ?? steps.length) + by);
  });
  const sizes = new ResizeObserver(([{ contentRect }]) => {
    width = contentRect.width;
    draw();
  });
  sizes.observe(element);
  signal.addEventListener("abort", () => sizes.disconnect());

  /** @param {Step[]} latest */
  function show(latest) {
    steps = latest;
    draw();
  }
  return { element, show };
}

/**
 * p50 alone, at the size of a word.
 * @param {Step[]} steps
 */
export function sparkline(steps) {
  const series = steps.map((step) => step.tally.percentile(50));
  const [low, high] = exponents(series);
  const span = Math.max(high - low, 0.5);
  const y = (/** @type {number} */ value) =>
    10 - (16 * (Math.log10(value) - (low + high) / 2)) / span;
  const d = trace(series, (index) => 2 + (56 * index) / (steps.length - 1), y);
  const attributes = { class: "sparkline", viewBox: "0 0 60 20", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { class: "line p50", d }));
}

/** @param {Step} step */
function describe({ time, tally }) {
  if (tally.calls === 0) return `${clock(time)} · no calls`;
  const percentiles = [50, 99].map(
    (percent) => `p${percent} ${duration(tally.percentile(percent))}`,
  );
  return [clock(time), counted(tally.calls, "call"), ...percentiles].join(" · ");
}

/**
 * @param {Step[]} steps
 * @param {(index: number) => number} x
 * @param {number} width
 */
function lines(steps, x, width) {
  const [p50, p99] = [50, 99].map((percent) => steps.map((step) => step.tally.percentile(percent)));
  const [least, most] = exponents([...p50, ...p99]);
  const low = Math.floor(least);
  const high = Math.max(Math.ceil(most), low + 1);
  const y = (/** @type {number} */ value) =>
    LINES_BOTTOM - ((LINES_BOTTOM - TOP) * (Math.log10(value) - low)) / (high - low);

  const drawn = [];
  for (let power = low; power <= high; power += Math.ceil((high - low + 1) / MOST_GRID_LINES)) {
    const level = Math.round(y(10 ** power)) + 0.5;
    drawn.push(
      svg("path", { class: "grid", d: `M${LEFT} ${level}H${width}` }),
      svg("text", { x: LEFT - 8, y: level + 4, "text-anchor": "end" }, duration(10 ** power)),
    );
  }
  return [
    ...drawn,
    svg("path", { class: "line p99", d: trace(p99, x, y) }),
    svg("path", { class: "line p50", d: trace(p50, x, y) }),
  ];
}

/**
 * @param {Step[]} steps
 * @param {(index: number) => number} x
 * @param {number} stepWidth
 */
function bars(steps, x, stepWidth) {
  const most = Math.max(...steps.map((step) => step.tally.calls));
  const drawn = /** @type {const} */ (["calls", "failures"]).map((kind) => {
    const strokes = steps.map(({ tally }, index) => {
      const height = Math.max((BARS_HEIGHT * tally[kind]) / most, 1.5);
      return tally[kind] > 0 ? `M${x(index)} ${BARS_BOTTOM}v${-height}` : "";
    });
    return svg("path", {
      class: `bars ${kind}`,
      d: strokes.join(""),
      "stroke-width": stepWidth * 0.7,
    });
  });
  return [
    ...drawn,
    svg("text", { x: LEFT - 8, y: BARS_BOTTOM - 2, "text-anchor": "end" }, "calls"),
  ];
}

/**
 * @param {Step[]} steps
 * @param {(index: number) => number} x
 */
function times(steps, x) {
  const places = { start: 0, middle: steps.length >> 1, end: steps.length - 1 };
  return Object.entries(places).map(([anchor, index]) =>
    svg("text", { x: x(index), y: HEIGHT - 3, "text-anchor": anchor }, clock(steps[index].time)),
  );
}

/**
 * The powers of ten of the least and the greatest value.
 * @param {Series} series
 */
function exponents(series) {
  const powers = series.filter((value) => value !== undefined).map(Math.log10);
  return powers.length > 0 ? [Math.min(...powers), Math.max(...powers)] : [2, 5];
}

/**
 * @param {Series} series
 * @param {(index: number) => number} x
 * @param {(value: number) => number} y
 */
function trace(series, x, y) {
  let last = -Infinity;
  const parts = series.map((value, index) => {
    if (value === undefined) return "";
    const point = `${x(index).toFixed(1)} ${y(value).toFixed(1)}`;
    const isJoined = index - last <= WIDEST_GAP + 1;
    last = index;
    // A short stroke with round ends shows a step that stands alone.
    return isJoined ? `L${point}` : `M${point}m-1 0h2`;
  });
  return parts.join("");
}
