// Calls the MCP servers that the binding was granted.

import type * as contract from "./contract.ts";
import { host } from "./host.ts";
import { toJson, type JsonObject } from "./json.ts";
import { decodeMethod, type Method } from "./method.ts";
import { decodeContent, decodeOutput, type Content, type Output } from "./output.ts";

/** What an upstream says about itself. */
export interface ServerInfo {
  name: string;
  version: string;
  protocolVersion: string;
  instructions?: string;
  capabilities: JsonObject;
}

export interface Import {
  upstreams(): string[];
  initialize(upstream: string): Omit<ServerInfo, "capabilities"> & { capabilities: string };
  ping(upstream: string): void;
  listTools(upstream: string): contract.Method[];
  callTool(upstream: string, tool: string, args: contract.JsonText): contract.Output;
  listResources(upstream: string): contract.JsonText;
  listResourceTemplates(upstream: string): contract.JsonText;
  readResource(upstream: string, uri: string): contract.Content[];
  listPrompts(upstream: string): contract.JsonText;
  getPrompt(upstream: string, prompt: string, args: contract.JsonText): contract.JsonText;
}

/** The upstream under `[bindings.<Binding>.mcp.<name>]`. */
export function upstream(name: string): Upstream {
  return new Upstream(name);
}

/** Every upstream of the binding. */
export function upstreams(): Upstream[] {
  return host().mcp.upstreams().map(upstream);
}

/** An MCP server. The host connects on first use, and each function blocks until it is answered. */
export class Upstream {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  /** Connects, unless the host already has, and describes the server. */
  initialize(): ServerInfo {
    const { name, version, protocolVersion, instructions, capabilities } = host().mcp.initialize(
      this.name,
    );
    return {
      name,
      version,
      protocolVersion,
      instructions: instructions ?? undefined,
      capabilities: JSON.parse(capabilities),
    };
  }

  /** Makes one round trip. */
  ping(): void {
    host().mcp.ping(this.name);
  }

  /** The tools that pass the binding's `tools` filter. */
  listTools(): Method[] {
    return host().mcp.listTools(this.name).map(decodeMethod);
  }

  /** Calls a tool. A result marked `isError` is thrown. */
  callTool(tool: string, args: object = {}): Output {
    return decodeOutput(host().mcp.callTool(this.name, tool, toJson(args)));
  }

  /** MCP's description of each resource. */
  listResources(): JsonObject[] {
    return JSON.parse(host().mcp.listResources(this.name));
  }

  /** MCP's description of each resource template. */
  listResourceTemplates(): JsonObject[] {
    return JSON.parse(host().mcp.listResourceTemplates(this.name));
  }

  /** A resource's contents. */
  readResource(uri: string): Content[] {
    return host().mcp.readResource(this.name, uri).map(decodeContent);
  }

  /** MCP's description of each prompt. */
  listPrompts(): JsonObject[] {
    return JSON.parse(host().mcp.listPrompts(this.name));
  }

  /** Fills a prompt, and returns its `description` and `messages`. */
  getPrompt(prompt: string, args: object = {}): JsonObject {
    return JSON.parse(host().mcp.getPrompt(this.name, prompt, toJson(args)));
  }
}
