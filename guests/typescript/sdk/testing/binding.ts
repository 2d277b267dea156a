// The fake binding: its names, config and caller, and what it was told.

import { format } from "node:util";

import type { Caller, Import, LogLevel } from "../src/binding.ts";
import { ServiceError } from "../src/error.ts";
import { toJson, type Json } from "../src/json.ts";

const CONSOLE_FUNCTIONS = ["debug", "log", "info", "warn", "error"] as const;
const LARGEST_EVENT_BYTES = 64 << 10;

export interface BindingSetup {
  /** The default is `Test`. */
  name?: string;
  /** The default is the name in lower case. */
  key?: string;
  config?: object;
  caller?: Partial<Caller>;
  /** How long each call has left. The default is a minute, and it does not run down. */
  timeLeftMs?: number;
}

export interface LogLine {
  level: LogLevel | "console";
  message: string;
}

export class FakeBinding implements Import {
  readonly logs: LogLine[] = [];
  readonly reports: { done: number; total?: number; message?: string }[] = [];
  readonly events: { name: string; data: Json }[] = [];
  readonly updatedResources: string[] = [];
  /** How often the service said that its methods changed. */
  changes = 0;
  readonly #setup: BindingSetup;

  constructor(setup: BindingSetup) {
    this.#setup = setup;
  }

  name(): string {
    return this.#setup.name ?? "Test";
  }

  key(): string {
    return this.#setup.key ?? this.name().toLowerCase();
  }

  config(): string {
    return toJson(this.#setup.config ?? {});
  }

  caller(): string {
    return toJson(this.#setup.caller ?? {});
  }

  timeLeft(): bigint {
    return BigInt(this.#setup.timeLeftMs ?? 60_000);
  }

  log(level: LogLine["level"], message: string): void {
    this.logs.push({ level, message });
  }

  progress(done: number, total?: number, message?: string): void {
    this.reports.push({ done, total, message });
  }

  emit(name: string, data: string): void {
    if (!/^[\w-]{1,64}$/.test(name)) {
      throw ServiceError.invalid("an event's name is 1 to 64 ASCII letters, digits, `_` and `-`");
    }
    if (Buffer.byteLength(data) > LARGEST_EVENT_BYTES) {
      throw ServiceError.invalid("an event's data is 64 KiB at most");
    }
    this.events.push({ name, data: JSON.parse(data) });
  }

  resourceUpdated(uri: string): void {
    this.updatedResources.push(uri);
  }

  methodsChanged(): void {
    this.changes += 1;
  }

  /** Sends the console to the log while `run` does. */
  async capturingConsole<T>(run: () => Promise<T>): Promise<T> {
    const original = globalThis.console;
    const capture = (...values: unknown[]): void => this.log("console", format(...values));
    const captured = Object.fromEntries(CONSOLE_FUNCTIONS.map((name) => [name, capture]));
    globalThis.console = { ...original, ...captured };
    try {
      return await run();
    } finally {
      globalThis.console = original;
    }
  }
}
