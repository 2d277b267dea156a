// Timers, which call the hook `wake` at least once, even after a restart. They need no grant.

import type * as contract from "./contract.ts";
import { host } from "./host.ts";
import { toJson, toText, type Json } from "./json.ts";
import { fromDate, toDate, toU64 } from "./numbers.ts";

/** A line such as `0 9 * * MON-FRI`, in a zone such as `Europe/Berlin`. */
export interface Cron {
  line: string;
  zone: string;
}

/** A timer that is set. */
export interface Timer {
  name: string;
  payload: Json;
  /** When it is next to fire, or was to, if it is being run or retried. */
  due: Date;
  /** One that fires once has none. */
  cron?: Cron;
}

/** What the hook `wake` is given. After an error it is tried again, ever more slowly. */
export interface WakeUp<Payload = Json> {
  name: string;
  /** Nothing checks that it is a `Payload`. */
  payload: Payload;
  /** When it was to fire. It is the same for each attempt. */
  due: Date;
  /** From 1. Above that, an earlier attempt may have done some or all of the work. */
  attempt: number;
  /** Whether it came due while the host was not serving the binding. */
  missed: boolean;
}

export type Schedule = { tag: "after" | "at"; val: bigint } | { tag: "cron"; val: Cron };

export interface Import {
  set(name: string, schedule: Schedule, payload: contract.JsonText): bigint;
  cancel(name: string): boolean;
  pending(): contract.Timer[];
  next(cron: Cron, after: bigint): bigint;
  utcOffset(zone: string, time: bigint): number;
}

/** Sets a timer that fires once, in place of any of that name, and returns when it is due. */
export function after(name: string, delayMs: number, payload?: unknown): Date {
  return set(name, { tag: "after", val: toU64(delayMs, "`delayMs`") }, payload);
}

/** The same, at a time. One that has passed is now. */
export function at(name: string, time: Date, payload?: unknown): Date {
  return set(name, { tag: "at", val: fromDate(time) }, payload);
}

/** The same, each time that a cron line comes. */
export function cron(name: string, when: Cron, payload?: unknown): Date {
  return set(name, { tag: "cron", val: checked(when) }, payload);
}

/** Removes a timer, and returns whether there was one. */
export function cancel(name: string): boolean {
  return host().timers.cancel(toText(name, "a timer's name"));
}

/** The timers that are set, the soonest first. */
export function pending(): Timer[] {
  const all = host().timers.pending();
  return all.map(({ name, payload, due, cron }) => ({
    name,
    payload: JSON.parse(payload),
    due: toDate(due),
    cron: cron ?? undefined,
  }));
}

/** When a line first comes after a time. It is `invalid` for a wrong line or zone. */
export function next(when: Cron, after: Date): Date {
  return toDate(host().timers.next(checked(when), fromDate(after)));
}

/** How many seconds a zone's clocks are ahead of UTC at a time. */
export function utcOffset(zone: string, time: Date): number {
  return host().timers.utcOffset(toText(zone, "`zone`"), fromDate(time));
}

function set(name: string, schedule: Schedule, payload: unknown): Date {
  return toDate(host().timers.set(toText(name, "a timer's name"), schedule, toJson(payload)));
}

function checked({ line, zone }: Cron): Cron {
  return { line: toText(line, "`line`"), zone: toText(zone, "`zone`") };
}
