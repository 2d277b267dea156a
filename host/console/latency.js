// The latency card: figures for a span of time, over a plot of it.

import { html, redraw, setText } from "./dom.js";
import { clock, duration, number } from "./format.js";
import { latencyPlot } from "./plot.js";
import { card, segments } from "./widgets.js";

/** @import { Host } from "./host.js" */

/** @type {Record<string, number>} */
const MINUTES = { "5 min": 5, "15 min": 15, "1 h": 60 };
const STEPS = 60;

/**
 * @param {Host} host
 * @param {AbortSignal} signal
 * @param {string} [binding] the only one to count
 */
export function latency(host, signal, binding) {
  let minutes = MINUTES["5 min"];
  const spans = segments("Span of time", Object.keys(MINUTES), (choice) => {
    minutes = MINUTES[choice];
    draw();
  });
  const figures = html("dl", "figures");
  const partial = html("p", "card-foot");
  const plot = latencyPlot(signal);

  function draw() {
    const { activity } = host;
    const { steps, total } = activity.timeline.read({
      now: activity.now(),
      minutes,
      steps: STEPS,
      binding,
    });
    const shown = Object.entries({
      p50: duration(total.percentile(50)),
      p99: duration(total.percentile(99)),
      Calls: number(total.calls),
      Failures: number(total.failures),
      Denials: number(total.denials),
    });
    redraw(figures, shown, () =>
      shown.map(([name, value]) =>
        html("div", name.toLowerCase(), html("dt", {}, name), html("dd", {}, value)),
      ),
    );
    plot.show(steps);
    partial.hidden = activity.completeSince <= steps[0].time;
    setText(partial, `Some calls before ${clock(activity.completeSince)} are not counted.`);
  }

  host.watch("activity", signal, draw);
  return card("Latency", [spans], figures, plot.element, partial);
}
