// Fake programs. Each is a function, which has run by the time it is started.

import type * as contract from "../src/contract.ts";
import { ServiceError } from "../src/error.ts";
import { toBytes } from "../src/json.ts";
import type { Channel, Import, Signal } from "../src/process.ts";

const SIGNALS: Record<Signal, number> = { interrupt: 2, kill: 9, terminate: 15 };

/** What a fake program does. */
export interface Run {
  stdout?: Uint8Array | string;
  stderr?: Uint8Array | string;
  /** Its exit code. The default is 0, and with `null` it runs until it is signalled. */
  code?: number | null;
}

type Program = Run | ((args: string[]) => Run);

export interface ProcessSetup {
  programs?: Record<string, Program>;
}

interface Open extends Record<Channel, Uint8Array> {
  status: contract.Status;
  input: Uint8Array[];
  takesInput: boolean;
}

export class FakeProcess implements Import {
  /** The commands that were started, in order. */
  readonly commands: contract.Command[] = [];
  readonly #programs: Map<string, Program>;
  readonly #open = new Map<string, Open>();

  constructor({ programs = {} }: ProcessSetup) {
    this.#programs = new Map(Object.entries(programs));
  }

  /** What the service has written to a process that is open. */
  inputOf(id: string): Buffer {
    return Buffer.concat(this.#find(id).input);
  }

  programs(): string[] {
    return [...this.#programs.keys()];
  }

  start(command: contract.Command): string {
    const program = this.#programs.get(command.program);
    if (!program) {
      throw ServiceError.denied(`${command.program} is not among the fake host's \`programs\``);
    }
    const run = typeof program === "function" ? program(command.args) : program;
    const stdout = toBytes(run.stdout ?? "", "`stdout`");
    const stderr = toBytes(run.stderr ?? "", "`stderr`");
    const status: contract.Status = {
      id: `p${this.commands.push(command)}`,
      label: command.label,
      started: BigInt(Date.now()),
      ending: run.code === null ? undefined : { tag: "exited", val: run.code ?? 0 },
      stdoutBytes: BigInt(stdout.length),
      stderrBytes: BigInt(stderr.length),
    };
    this.#open.set(status.id, { status, stdout, stderr, input: [], takesInput: true });
    return status.id;
  }

  all(): contract.Status[] {
    return [...this.#open.values()].map((it) => it.status);
  }

  write(id: string, data: Uint8Array): number {
    const { input, takesInput } = this.#find(id);
    if (!takesInput) throw ServiceError.failed("its input is closed");
    input.push(Uint8Array.from(data));
    return data.length;
  }

  closeInput(id: string): void {
    this.#find(id).takesInput = false;
  }

  read(id: string, channel: Channel, cursor: bigint, most: number): contract.Chunk {
    const { status, [channel]: output } = this.#find(id);
    const from = Number(cursor);
    if (from > output.length) throw ServiceError.invalid("the cursor is past the end of the output");
    const last = status.ending !== undefined && from + most >= output.length;
    return { start: cursor, data: output.slice(from, from + most), last };
  }

  wait(id: string): contract.Status {
    return this.#find(id).status;
  }

  signal(id: string, kind: Signal): void {
    this.#find(id).status.ending ??= { tag: "signalled", val: SIGNALS[kind] };
  }

  close(id: string): void {
    this.#open.delete(this.#find(id).status.id);
  }

  #find(id: string): Open {
    const open = this.#open.get(id);
    if (!open) throw ServiceError.notFound(`there is no process \`${id}\``);
    return open;
  }
}
