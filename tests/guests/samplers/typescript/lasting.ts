// The sampler's methods for what outlasts a call: the store, timers, processes and other services.

import { binding, process, ServiceError, services, store, timers } from "#paddock";
import type { Integer, JsonObject, Output } from "#paddock";

const ZONE = "America/New_York";

function lines(all: string[]): string {
  return all.map((it) => `${it}\n`).join("");
}

function describe(ending?: process.Ending): string {
  if (!ending) return "running";
  return ending.code === undefined ? ending.kind : `${ending.kind} ${ending.code}`;
}

export class Lasting {
  wake({ name, payload, due, attempt, missed }: timers.WakeUp<string>): void {
    if (payload === "flaky" && attempt === 1) throw ServiceError.failed("not yet");
    store.set(`woke/${name}`, [payload, due.getTime(), attempt, missed]);
  }

  /**
   * Changes a stored value if it is as expected, and returns whether it was.
   * @param key Which value.
   * @param old What it must be. Without this, it must be absent.
   * @param new_ What it becomes. Without this, it is removed.
   */
  toSwap(key: string, old?: string, new_?: string): boolean {
    const batch = new store.Batch().expect(key, old);
    return (new_ === undefined ? batch.delete(key) : batch.setBytes(key, new_)).commit();
  }

  /**
   * Moves a stored value to a key that is free, and returns whether it was.
   * @param key Which value.
   * @param to Its new key.
   */
  toMove(key: string, to: string): boolean {
    const value = store.getBytes(key);
    if (!value) throw ServiceError.notFound("there is no such key");
    const batch = new store.Batch().expect(key, value).expect(to, undefined);
    return batch.delete(key).setBytes(to, value).commit();
  }

  /**
   * Returns stored entries, a line for each.
   * @param prefix What their keys start with.
   * @param after The key to start past.
   * @param reverse Whether the last comes first.
   */
  toScan(prefix: string, after?: string, reverse?: boolean): string {
    const entries = [...store.scan(prefix, { after, reverse })];
    return lines(entries.map((it) => `${it.key}=${it.text()}`));
  }

  /**
   * Sets a timer, by default for 50 ms from now, and returns when it is due.
   * @param name The timer's name.
   * @param note Its payload.
   * @param at A time, in milliseconds since 1970.
   * @param cron A cron line, for New York.
   */
  toRemind(name: string, note: string, at?: Integer, cron?: string): Integer {
    if (cron !== undefined) return timers.cron(name, { line: cron, zone: ZONE }, note).getTime();
    if (at !== undefined) return timers.at(name, new Date(at), note).getTime();
    return timers.after(name, 50, note).getTime();
  }

  /**
   * Removes a timer, and returns whether there was one.
   * @param name The timer's name.
   */
  toCancel(name: string): boolean {
    return timers.cancel(name);
  }

  /** Returns the timers that are set, a line for each. */
  toListTimers(): string {
    const line = ({ name, payload, due, cron }: timers.Timer): string =>
      `${name} ${payload} ${due.getTime()} ${cron?.line ?? "once"}`;
    return lines(timers.pending().map(line));
  }

  /**
   * Returns when a cron line next comes in New York, and the offset from UTC then.
   * @param cron The line.
   * @param after A time, in milliseconds since 1970.
   */
  toLookAhead(cron: string, after: Integer): string {
    const due = timers.next({ line: cron, zone: ZONE }, new Date(after));
    return `${due.getTime()} ${timers.utcOffset(ZONE, due)}`;
  }

  /**
   * Runs a script to its end, and returns its ending and both of its outputs.
   * @param script What `sh` runs.
   * @param timeout How many milliseconds it may take.
   */
  toRun(script: string, timeout?: Integer): string {
    const { ending, stdout, stderr } = process.run("sh", ["-c", script], { timeoutMs: timeout });
    return `${describe(ending)}|${stdout.text()}|${stderr.text()}`;
  }

  /**
   * Starts a script that outlasts the call, and returns its id.
   * @param script What `sh` runs.
   */
  toStart(script: string): string {
    return process.start("sh", ["-c", script], { label: "sample", keep: true }).id;
  }

  /**
   * Writes to a process, and returns what it prints next.
   * @param id Which process.
   * @param text What to write.
   */
  toTell(id: string, text: string): string {
    const running = new process.Process(id);
    const cursor = running.wait(0).stdoutBytes;
    running.write(text);
    return running.read("stdout", cursor, { waitMs: 30_000 }).text();
  }

  /**
   * Terminates and closes a process, and returns its ending.
   * @param id Which process.
   */
  toEnd(id: string): string {
    const running = new process.Process(id);
    running.signal("terminate");
    const { ending } = running.wait();
    running.close();
    return describe(ending);
  }

  /** Returns the granted programs and then the open processes, a line for each. */
  toListProcesses(): string {
    const open = process.all().map((it) => `${it.process.id} ${it.label} ${describe(it.ending)}`);
    return lines([...process.programs(), ...open]);
  }

  /**
   * Calls a method of another binding.
   * @param method Its name, as `Binding.Method`.
   * @param arguments_ Its arguments.
   * @param timeout How many milliseconds it may take.
   */
  toCall(method: string, arguments_: JsonObject, timeout?: Integer): Output {
    return services.call(method, arguments_, { timeoutMs: timeout });
  }

  /** Returns the methods that it may call, a line for each. */
  toListMethods(): string {
    return lines(services.methods().map((it) => it.name));
  }

  /** Returns how many milliseconds this call has left. */
  toGetTimeLeft(): Integer {
    return binding.timeLeft();
  }
}
