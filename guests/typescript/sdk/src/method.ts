// The description of a method, or of an upstream's tool.

import type * as contract from "./contract.ts";
import { fromOptionalJson, toJson, toOptionalJson, toText, type JsonObject } from "./json.ts";

/** MCP's tool annotations. */
export interface Hints {
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

export interface Method {
  /** `To` followed by a capital makes it a tool for agents. Any other is for the operator. */
  name: string;
  description: string;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  annotations?: Hints;
  title?: string;
  /** Names its tool in a binding with `prefix = false`. */
  alias?: string;
}

export function encodeMethod(method: Method): contract.Method {
  const { title, alias } = method;
  return {
    name: toText(method.name, "a method's `name`"),
    description: toText(method.description, "a method's `description`"),
    inputSchema: toJson(method.inputSchema),
    outputSchema: toOptionalJson(method.outputSchema),
    annotations: toOptionalJson(method.annotations),
    extra: (title ?? alias) === undefined ? undefined : toJson({ title, alias }),
  };
}

export function decodeMethod(method: contract.Method): Method {
  const { title, alias } = fromOptionalJson<Partial<Method>>(method.extra) ?? {};
  return {
    name: method.name,
    description: method.description,
    inputSchema: JSON.parse(method.inputSchema),
    outputSchema: fromOptionalJson(method.outputSchema),
    annotations: fromOptionalJson(method.annotations),
    title,
    ...(alias !== undefined && { alias }),
  };
}
