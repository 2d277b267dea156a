// Catches what a timer's callback throws, which the engine would end the instance for.

import { log } from "../src/binding.ts";
import { toFailure } from "../src/error.ts";

type Callback = (...args: unknown[]) => unknown;
type Schedule = (callback: Callback, ...rest: unknown[]) => unknown;

/** A timer can outlive the call that set it, and then fires during a later one. */
let running: { fail(thrown: unknown): void } | undefined;

/** Settles as `run` does, or fails as soon as a callback that it scheduled does. */
export async function withCallbacks<T>(run: () => Promise<T>): Promise<T> {
  try {
    return await new Promise<T>((resolve, fail) => {
      running = { fail };
      run().then(resolve, fail);
    });
  } finally {
    running = undefined;
  }
}

function guarded(callback: Callback): Callback {
  const owner = running;
  return async (...args) => {
    try {
      await callback(...args);
    } catch (thrown) {
      if (owner && owner === running) owner.fail(thrown);
      else log("error", `a timer of an earlier call failed: ${toFailure(thrown).message}`);
    }
  };
}

for (const name of ["setTimeout", "setInterval", "queueMicrotask"]) {
  const original: Schedule = Reflect.get(globalThis, name).bind(globalThis);
  const schedule: Schedule = (callback, ...rest) => original(guarded(callback), ...rest);
  Reflect.set(globalThis, name, schedule);
}
