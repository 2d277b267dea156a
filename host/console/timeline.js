// Counts and latencies over the last hour. Histograms keep its size apart from the number of calls.

/** @import { Entry } from "./activity.js" */

const SLOT_MS = 5000;
const KEPT_SLOTS = 3_600_000 / SLOT_MS;
/** Past this, the oldest slots keep only their totals for the whole host. */
const MOST_BINDING_TALLIES = 30_000;
/** Each bin is 2% wider than the last, so a percentile is within 1%. */
const BIN_WIDTH = Math.log(1.02);

export class Tally {
  calls = 0;
  failures = 0;
  denials = 0;
  /** @type {Map<number, number>} */
  #bins = new Map();

  /** @param {Entry} entry */
  add({ kind, outcome, microseconds = 0 }) {
    if (kind === "denial") {
      this.denials++;
      return;
    }
    this.calls++;
    if (outcome !== "ok") this.failures++;
    this.#count(Math.round(Math.log(Math.max(microseconds, 1)) / BIN_WIDTH), 1);
  }

  /** @param {Tally} other */
  merge(other) {
    this.calls += other.calls;
    this.failures += other.failures;
    this.denials += other.denials;
    for (const [bin, count] of other.#bins) this.#count(bin, count);
  }

  /**
   * In microseconds, if there was any call.
   * @param {number} percent
   */
  percentile(percent) {
    let rank = Math.ceil((this.calls * percent) / 100);
    for (const [bin, count] of [...this.#bins].sort(([a], [b]) => a - b)) {
      rank -= count;
      if (rank <= 0) return Math.exp(bin * BIN_WIDTH);
    }
    return undefined;
  }

  /**
   * @param {number} bin
   * @param {number} count
   */
  #count(bin, count) {
    this.#bins.set(bin, (this.#bins.get(bin) ?? 0) + count);
  }
}

/** @typedef {{ time: number, tally: Tally }} Step */

export class Timeline {
  /** @type {Map<number, { host: Tally, bindings: Map<string, Tally> }>} */
  #slots = new Map();

  /** @param {Entry} entry */
  add(entry) {
    const index = Math.floor(entry.time / SLOT_MS);
    let slot = this.#slots.get(index);
    if (!slot) {
      this.#forgetBefore(index - KEPT_SLOTS);
      this.#slots.set(index, (slot = { host: new Tally(), bindings: new Map() }));
    }
    let own = slot.bindings.get(entry.binding);
    if (!own) slot.bindings.set(entry.binding, (own = new Tally()));
    own.add(entry);
    slot.host.add(entry);
  }

  /**
   * The last `minutes` in equal steps, oldest first, and their sum.
   * @param {{ now: number, minutes: number, steps: number, binding?: string }} span
   */
  read({ now, minutes, steps: count, binding }) {
    const slotsInStep = Math.ceil((minutes * 60_000) / SLOT_MS / count);
    const firstStep = Math.floor(now / SLOT_MS / slotsInStep) - count + 1;
    const total = new Tally();
    const steps = Array.from({ length: count }, (_, step) => {
      const first = (firstStep + step) * slotsInStep;
      const tally = new Tally();
      for (let index = first; index < first + slotsInStep; index++) {
        const slot = this.#slots.get(index);
        const part = binding === undefined ? slot?.host : slot?.bindings.get(binding);
        if (part) tally.merge(part);
      }
      total.merge(tally);
      return { time: first * SLOT_MS, tally };
    });
    return { steps, total };
  }

  /** @param {number} oldest */
  #forgetBefore(oldest) {
    let tallies = 0;
    for (const [index, { bindings }] of [...this.#slots].reverse()) {
      tallies += bindings.size;
      if (index < oldest) this.#slots.delete(index);
      else if (tallies > MOST_BINDING_TALLIES) bindings.clear();
    }
  }
}
