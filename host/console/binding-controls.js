// The buttons that start, stop and restart a binding.

import { button, fill, redraw } from "./dom.js";
import { reason } from "./format.js";
import { icon } from "./icons.js";
import { notice } from "./widgets.js";

/** @import { Host } from "./host.js" */

/**
 * @param {Host} host
 * @param {string} name
 * @param {Element} refusal where to say that an action failed
 * @param {AbortSignal} signal
 */
export function controls(host, name, refusal, signal) {
  const isStopped = () => host.binding(name)?.stopped;
  // One button starts and stops, so that focus has somewhere to stay.
  const toggle = button({}, () => act(toggle, isStopped() ? "start" : "stop"));
  const restart = button({}, () => act(restart, "restart"), icon("restart"), "Restart");

  /**
   * @param {HTMLButtonElement} pressed
   * @param {"start" | "stop" | "restart"} action
   */
  async function act(pressed, action) {
    if (pressed.ariaDisabled === "true") return;
    pressed.ariaDisabled = "true";
    fill(refusal);
    try {
      await host.api.control(name, action);
    } catch (error) {
      fill(refusal, notice("bad", `${name} did not ${action}.`, reason(error)));
    }
    pressed.ariaDisabled = null;
    host.refresh();
  }

  host.watch("status", signal, () => {
    redraw(toggle, isStopped(), () =>
      isStopped() ? [icon("play"), "Start"] : [icon("stop"), "Stop"],
    );
  });
  return [restart, toggle];
}
