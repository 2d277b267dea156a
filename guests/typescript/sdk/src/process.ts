// Runs the programs that the binding's `process` grants, confined to its roots.
//
// Each wait blocks, and is cut short a little before the call's deadline.

import type * as contract from "./contract.ts";
import { host } from "./host.ts";
import { toBytes, toText } from "./json.ts";
import { toDate, toU32, toU64 } from "./numbers.ts";

export type Channel = "stdout" | "stderr";
export type Signal = "interrupt" | "terminate" | "kill";

export interface Import {
  programs(): string[];
  start(command: contract.Command): string;
  all(): contract.Status[];
  write(id: string, data: Uint8Array, waitMs: number): number;
  closeInput(id: string): void;
  read(id: string, channel: Channel, cursor: bigint, most: number, waitMs: number): contract.Chunk;
  wait(id: string, waitMs: number): contract.Status;
  signal(id: string, kind: Signal): void;
  close(id: string): void;
}

export interface Options {
  /** A folder of a root, in place of the first root. */
  cwd?: string;
  /** A note, which its status repeats. */
  label?: string;
  /** Lets it go on after this call, until it is closed. */
  keep?: boolean;
  /** It is killed once it has run this long. */
  timeoutMs?: number;
}

export interface Ending {
  kind: "exited" | "signalled" | "timed-out";
  /** Its exit code, or the number of its signal. */
  code?: number;
}

/** Where a process stands. */
export interface Status {
  process: Process;
  label: string;
  started: Date;
  /** There is none while it runs. Once there is, all of the output can be read. */
  ending?: Ending;
  /** How much it has written to standard output, in all. */
  stdoutBytes: number;
  stderrBytes: number;
}

/** What a program left: the last `limits.output` of each channel. */
export interface Finished {
  ending: Ending;
  stdout: Chunk;
  stderr: Chunk;
}

/** A piece of output. */
export class Chunk {
  /** How many bytes came before it. It is past the cursor if some were dropped. */
  readonly start: number;
  /** The cursor for what follows. */
  readonly end: number;
  readonly data: Uint8Array;
  /** Whether nothing will ever follow. */
  readonly last: boolean;

  constructor({ start, data, last }: contract.Chunk) {
    this.start = Number(start);
    this.end = this.start + data.length;
    this.data = data;
    this.last = last;
  }

  /** The data, with bytes that are not UTF-8 replaced. */
  text(): string {
    return new TextDecoder().decode(this.data);
  }
}

/** A process that the host keeps. Any call or instance can use it by its id. */
export class Process {
  readonly id: string;

  constructor(id: string) {
    this.id = toText(id, "a process's id");
  }

  /** Writes to its input, waiting while the pipe is full. Returns how many bytes it took. */
  write(data: Uint8Array | string, waitMs = Infinity): number {
    return host().process.write(this.id, toBytes(data, "`data`"), toU32(waitMs, "`waitMs`"));
  }

  /** Ends its input. */
  closeInput(): void {
    host().process.closeInput(this.id);
  }

  /** Up to `most` bytes from a cursor, waiting if there are none. It consumes nothing. */
  read(channel: Channel, cursor = 0, { most = Infinity, waitMs = 0 } = {}): Chunk {
    const bounds = [toU32(most, "`most`"), toU32(waitMs, "`waitMs`")] as const;
    return new Chunk(host().process.read(this.id, channel, toU64(cursor, "`cursor`"), ...bounds));
  }

  /** Its status, once it has ended or this long has passed. */
  wait(waitMs = Infinity): Status {
    return decodeStatus(host().process.wait(this.id, toU32(waitMs, "`waitMs`")));
  }

  /** Signals it and all that it started. */
  signal(signal: Signal): void {
    host().process.signal(this.id, signal);
  }

  /** Kills it if it runs, and frees its place. */
  close(): void {
    host().process.close(this.id);
  }
}

/** The programs that the binding was granted. */
export function programs(): string[] {
  return host().process.programs();
}

/** The processes that are not closed, the oldest first. */
export function all(): Status[] {
  return host().process.all().map(decodeStatus);
}

/** Starts a program, as the grant spells it. A path in an argument is the host's. */
export function start(program: string, args: string[] = [], options: Options = {}): Process {
  const { cwd, label = "", keep, timeoutMs } = options;
  const id = host().process.start({
    program: toText(program, "`program`"),
    args: args.map((it) => toText(it, "an argument")),
    cwd: cwd === undefined ? undefined : toText(cwd, "`cwd`"),
    label: toText(label, "`label`"),
    keep: !!keep,
    timeoutMs: timeoutMs === undefined ? undefined : toU64(timeoutMs, "`timeoutMs`"),
  });
  return new Process(id);
}

/** Runs a program to its end, with no input. One that would outlast the call is `timed-out`. */
export function run(program: string, args?: string[], options?: Options): Finished {
  const started = start(program, args, options);
  started.closeInput();
  const ending = started.wait().ending ?? { kind: "timed-out" };
  const finished = { ending, stdout: started.read("stdout"), stderr: started.read("stderr") };
  started.close();
  return finished;
}

function decodeStatus(status: contract.Status): Status {
  const { id, label, started, ending, stdoutBytes, stderrBytes } = status;
  return {
    process: new Process(id),
    label,
    started: toDate(started),
    ending: ending ? { kind: ending.tag, code: ending.val } : undefined,
    stdoutBytes: Number(stdoutBytes),
    stderrBytes: Number(stderrBytes),
  };
}
