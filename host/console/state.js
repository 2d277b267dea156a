// A binding's state in one word.

import { lamp } from "./widgets.js";

/** @import { Binding, Initialization } from "./types.js" */

const TONES = /** @type {const} */ ({
  Running: "good",
  Idle: "plain",
  Starting: "warn",
  Failed: "bad",
  Stopped: "off",
});

const BY_INITIALIZATION = /** @type {const} */ ({
  completed: "Running",
  skipped: "Idle",
  pending: "Starting",
  failed: "Failed",
});

/** @param {Binding} binding */
export function stateOf(binding) {
  return binding.stopped ? "Stopped" : BY_INITIALIZATION[binding.initialization];
}

/** @param {Binding} binding */
export function stateLamp(binding) {
  const state = stateOf(binding);
  return lamp(TONES[state], state);
}

/** @param {Initialization} initialization */
export function initializationLamp(initialization) {
  return lamp(TONES[BY_INITIALIZATION[initialization]], initialization);
}

/** @param {Binding} binding */
export function hasTrouble(binding) {
  return !binding.stopped && (binding.initialization === "failed" || Boolean(binding.error));
}
