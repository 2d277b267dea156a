// Asks about, and tells, the binding that this instance runs in. Nothing here needs a grant.

import type { JsonText } from "./contract.ts";
import { host } from "./host.ts";
import type { JsonObject } from "./json.ts";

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
  log(level: LogLevel, message: string): void;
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

/** Writes to the host's log, under the binding's name. */
export function log(level: LogLevel, message: string): void {
  host().binding.log(level, message);
}

/** Asks the host to read the methods and instructions again once this call has ended. */
export function methodsChanged(): void {
  host().binding.methodsChanged();
}
