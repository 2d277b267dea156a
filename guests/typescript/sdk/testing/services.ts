// Canned methods of other bindings.

import type * as contract from "../src/contract.ts";
import { ServiceError } from "../src/error.ts";
import type { JsonObject } from "../src/json.ts";
import type { Import } from "../src/services.ts";
import { answer, describe, type FakeTool } from "./mcp.ts";

export interface ServicesSetup {
  /** Each is named `Binding.Method`, and is written as an upstream's tool is. */
  services?: Record<string, FakeTool>;
}

export class FakeServices implements Import {
  /** The calls that reached a method, in order. */
  readonly calls: { method: string; args: JsonObject }[] = [];
  readonly #methods: Map<string, FakeTool>;

  constructor({ services = {} }: ServicesSetup) {
    this.#methods = new Map(Object.entries(services));
  }

  methods(): contract.Method[] {
    return [...this.#methods.keys()].map(describe);
  }

  call(method: string, json: string): contract.Output {
    const run = this.#methods.get(method);
    if (!run) throw ServiceError.denied(`${method} is not among the fake host's \`services\``);
    const args: JsonObject = JSON.parse(json);
    this.calls.push({ method, args });
    return answer(method, run, args);
  }
}
