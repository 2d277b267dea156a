// Describes a service's resources and prompts, and writes them as MCP does.

import type * as contract from "./contract.ts";
import { toJson, type JsonObject } from "./json.ts";
import { encodeContent, Output, type Content } from "./output.ts";

interface Described {
  name: string;
  title?: string;
  description?: string;
}

/** An entry of the hook `resources`. Clients see its URI behind `paddock://<Binding>/`. */
export interface ListedResource extends Described {
  uri: string;
  mimeType?: string;
}

/** An entry of the hook `resourceTemplates`: an RFC 6570 template, such as `note:{id}`. */
export interface ResourceTemplate extends Described {
  uriTemplate: string;
  mimeType?: string;
}

/** An entry of the hook `prompts`. Clients see its name behind `<Binding>_`. */
export interface Prompt extends Described {
  arguments?: { name: string; description?: string; required?: boolean }[];
}

/** One message of a filled prompt. Its content is text, or any MCP content block. */
export interface Message {
  role: "user" | "assistant";
  content: string | JsonObject;
}

export type ResourceContents = string | Output | Content[];

/** The person's words, several messages, or MCP's own form, as an upstream's is. */
export type FilledPrompt = string | Message[] | JsonObject;

export function encodeListing(hook: string, entries: unknown): contract.JsonText {
  if (!Array.isArray(entries)) throw new TypeError(`\`${hook}\` must return an array`);
  return toJson(entries);
}

export function encodeContents(read: ResourceContents): contract.Content[] {
  if (typeof read === "string") return encodeContents(Output.text(read));
  const parts = read instanceof Output ? read.content : read;
  if (Array.isArray(parts)) return Array.from(parts, encodeContent);
  throw new TypeError("`readResource` must return a string, an Output or an array of Content");
}

export function encodePrompt(filled: FilledPrompt): contract.JsonText {
  if (typeof filled === "string") return encodePrompt([{ role: "user", content: filled }]);
  if (!Array.isArray(filled)) return toJson(filled);
  const messages = filled.map(({ role, content }) => ({
    role,
    content: typeof content === "string" ? { type: "text", text: content } : content,
  }));
  return toJson({ messages });
}
