// Asks about, and tells, the binding that this instance runs in. Nothing here needs a grant.

import type { JsonText } from "./contract.ts";
import { host } from "./host.ts";
import { toJson, toText, type JsonObject } from "./json.ts";

export type LogLevel = "debug" | "info" | "warn" | "error";

export interface Caller {
  /** The authenticated client. */
  client: string;
  /** The session's key, which is unique only within its client. */
  session: string;
}

export interface Import {
  name(): string;
  key(): string;
  config(): JsonText;
  caller(): JsonText;
  timeLeft(): bigint;
  log(level: LogLevel, message: string): void;
  progress(done: number, total?: number, message?: string): void;
  emit(name: string, data: JsonText): void;
  resourceUpdated(uri: string): void;
  methodsChanged(): void;
}

/** The binding's name in the config. */
export function name(): string {
  return host().binding.name();
}

/** The binding's stable identity, which survives a renaming. */
export function key(): string {
  return host().binding.key();
}

/** The binding's `config`, which matches the type of `initialize`'s parameter. */
export function config<T = JsonObject>(): T {
  return JSON.parse(host().binding.config());
}

/** Who made the current call. The fields are empty where there is no caller. */
export function caller(): Caller {
  return { client: "", session: "", ...JSON.parse(host().binding.caller()) };
}

/** How many milliseconds this call may still take. It is 0 once the caller has given up. */
export function timeLeft(): number {
  return Number(host().binding.timeLeft());
}

/** Writes to the host's log, under the binding's name. */
export function log(level: LogLevel, message: string): void {
  host().binding.log(level, message);
}

/** Tells the caller how far this call has got, if it asked to know. `done` must rise each time. */
export function progress(done: number, total?: number, message?: string): void {
  if (typeof done !== "number" || typeof (total ?? 0) !== "number") {
    throw new TypeError("`done` and `total` must be numbers");
  }
  host().binding.progress(done, total, message?.toWellFormed());
}

/**
 * Sends an event to the clients that may use the whole binding and are listening now.
 *
 * It is `invalid` for a name that is not 1 to 64 ASCII letters, digits, `_` and `-`, or data over
 * 64 KiB, and `unavailable` past the binding's `log-rate`.
 */
export function emit(name: string, data?: unknown): void {
  host().binding.emit(toText(name, "an event's name"), toJson(data));
}

/** Tells the clients that subscribed to one of the service's resources that it has changed. */
export function resourceUpdated(uri: string): void {
  host().binding.resourceUpdated(toText(uri, "`uri`"));
}

/** Asks the host to read the methods, instructions, resources and prompts again after this call. */
export function methodsChanged(): void {
  host().binding.methodsChanged();
}
