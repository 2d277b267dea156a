// Canned upstreams.

import type * as contract from "../src/contract.ts";
import { fromFailure, ServiceError, toFailure } from "../src/error.ts";
import { toJson, type JsonObject } from "../src/json.ts";
import type { Import } from "../src/mcp.ts";
import { encodeMethod } from "../src/method.ts";
import { encodeContent, encodeOutput, Output } from "../src/output.ts";

/** It returns text, data or an `Output`, or throws. It is not `async`: host calls block. */
export type FakeTool = (args: JsonObject) => unknown;

export interface FakeUpstream {
  tools?: Record<string, FakeTool>;
  /** The contents at each URI. */
  resources?: Record<string, string | Uint8Array>;
  /** A prompt returns the text of its one message. */
  prompts?: Record<string, (args: JsonObject) => string>;
  instructions?: string;
}

export interface McpSetup {
  upstreams?: Record<string, FakeUpstream>;
}

export class FakeMcp implements Import {
  /** The calls that reached a tool, in order. */
  readonly calls: { upstream: string; tool: string; args: JsonObject }[] = [];
  readonly #upstreams: Record<string, FakeUpstream>;

  constructor({ upstreams = {} }: McpSetup) {
    this.#upstreams = upstreams;
  }

  upstreams(): string[] {
    return Object.keys(this.#upstreams);
  }

  initialize(upstream: string): ReturnType<Import["initialize"]> {
    const { instructions, tools, resources, prompts } = this.#named(upstream);
    const capabilities = toJson({
      tools: tools && {},
      resources: resources && {},
      prompts: prompts && {},
    });
    return {
      name: upstream,
      version: "0",
      protocolVersion: "2025-11-25",
      instructions,
      capabilities,
    };
  }

  ping(upstream: string): void {
    this.#named(upstream);
  }

  listTools(upstream: string): contract.Method[] {
    return Object.keys(this.#named(upstream).tools ?? {}).map(describe);
  }

  callTool(upstream: string, tool: string, json: string): contract.Output {
    const run = find(this.#named(upstream).tools, tool);
    if (!run) throw ServiceError.denied(`the fake upstream ${upstream} has no tool ${tool}`);
    const args: JsonObject = JSON.parse(json);
    this.calls.push({ upstream, tool, args });
    return answer(tool, run, args);
  }

  listResources(upstream: string): string {
    const uris = Object.keys(this.#named(upstream).resources ?? {});
    return toJson(uris.map((uri) => ({ uri, name: uri })));
  }

  listResourceTemplates(upstream: string): string {
    this.#named(upstream);
    return "[]";
  }

  readResource(upstream: string, uri: string): contract.Content[] {
    const body = find(this.#named(upstream).resources, uri);
    if (body === undefined) throw ServiceError.notFound(`there is no resource ${uri}`);
    return [encodeContent({ type: "resource", uri, body })];
  }

  listPrompts(upstream: string): string {
    return toJson(Object.keys(this.#named(upstream).prompts ?? {}).map((name) => ({ name })));
  }

  getPrompt(upstream: string, prompt: string, json: string): string {
    const fill = find(this.#named(upstream).prompts, prompt);
    if (!fill) throw ServiceError.notFound(`there is no prompt ${prompt}`);
    const content = { type: "text", text: fill(JSON.parse(json)) };
    return toJson({ messages: [{ role: "user", content }] });
  }

  #named(name: string): FakeUpstream {
    const upstream = find(this.#upstreams, name);
    if (!upstream) throw ServiceError.denied(`${name} is not among the fake host's \`upstreams\``);
    return upstream;
  }
}

export function describe(name: string): contract.Method {
  return encodeMethod({ name, description: "", inputSchema: { type: "object" } });
}

export function answer(tool: string, run: FakeTool, args: JsonObject): contract.Output {
  try {
    const returned = run(args);
    if (returned instanceof Promise) throw new Error(`the fake tool ${tool} cannot be async`);
    return encodeOutput(Output.from(returned));
  } catch (thrown) {
    throw fromFailure(toFailure(thrown));
  }
}

function find<T>(table: Record<string, T> | undefined, key: string): T | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}
