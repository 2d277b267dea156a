// The fake timers. None fires until the test says so. It reads no cron line: any with five or six
// fields, or a name such as `@daily`, comes in a minute, and every zone is at UTC.

import type * as contract from "../src/contract.ts";
import { ServiceError } from "../src/error.ts";
import type { Cron, Import, Schedule } from "../src/timers.ts";

const MINUTE = 60_000n;
const YEAR_10000 = BigInt(Date.UTC(10_000));

export class FakeTimers implements Import {
  readonly #timers = new Map<string, contract.Timer & { attempts: number }>();

  set(name: string, schedule: Schedule, payload: string): bigint {
    const due = this.#due(schedule, BigInt(Date.now()));
    if (due >= YEAR_10000) throw ServiceError.invalid("a timer cannot be due past the year 9999");
    const cron = schedule.tag === "cron" ? schedule.val : undefined;
    this.#timers.set(name, { name, payload, due, cron, attempts: 0 });
    return due;
  }

  cancel(name: string): boolean {
    return this.#timers.delete(name);
  }

  pending(): contract.Timer[] {
    return [...this.#timers.values()].sort((a, b) => Number(a.due - b.due));
  }

  next({ line }: Cron, after: bigint): bigint {
    if (!line.startsWith("@") && ![5, 6].includes(line.trim().split(/\s+/).length)) {
      throw ServiceError.invalid("a cron line has five or six fields");
    }
    return after + MINUTE;
  }

  utcOffset(): number {
    return 0;
  }

  async fire(
    name: string,
    missed: boolean,
    wake: (wakeUp: contract.WakeUp) => Promise<void>,
  ): Promise<void> {
    const timer = this.#timers.get(name);
    if (!timer) throw ServiceError.notFound(`no timer \`${name}\` is set`);
    await wake({ name, payload: timer.payload, due: timer.due, attempt: ++timer.attempts, missed });
    // It was cancelled, or set again.
    if (this.#timers.get(name) !== timer) return;
    if (timer.cron) this.#timers.set(name, { ...timer, due: timer.due + MINUTE, attempts: 0 });
    else this.#timers.delete(name);
  }

  #due(schedule: Schedule, now: bigint): bigint {
    if (schedule.tag === "cron") return this.next(schedule.val, now);
    if (schedule.tag === "after") return now + schedule.val;
    return schedule.val > now ? schedule.val : now;
  }
}
