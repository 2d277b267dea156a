// Builds and reads what a call returns.

import type * as contract from "./contract.ts";
import { ServiceError } from "./error.ts";
import { fromOptionalJson, toJson, toOptionalJson, toText, type JsonObject } from "./json.ts";

/** One part of a result. A `block` is any other MCP content block, such as a resource link. */
export type Content =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; mimeType: string; data: Uint8Array }
  | { type: "resource"; uri: string; mimeType?: string; body: string | Uint8Array }
  | { type: "block"; block: JsonObject };

/** A result as it is sent: parts to show, data, or both. */
export class Output {
  readonly content: readonly Content[];
  readonly structured: unknown;

  constructor(content: readonly Content[] = [], structured?: unknown) {
    this.content = content;
    this.structured = structured;
  }

  static text(text: string): Output {
    return new Output([{ type: "text", text }]);
  }

  static image(mimeType: string, data: Uint8Array): Output {
    return new Output([{ type: "image", mimeType, data }]);
  }

  static audio(mimeType: string, data: Uint8Array): Output {
    return new Output([{ type: "audio", mimeType, data }]);
  }

  static resource(uri: string, body: string | Uint8Array, mimeType?: string): Output {
    return new Output([{ type: "resource", uri, mimeType, body }]);
  }

  /** Data alone. The host adds a copy as text. */
  static data(value: unknown): Output {
    return new Output([], value ?? null);
  }

  /** Text for a string, nothing for `undefined`, and data for the rest. */
  static from(value: unknown): Output {
    if (value instanceof Output) return value;
    if (value === undefined) return new Output();
    return typeof value === "string" ? Output.text(value) : Output.data(value);
  }

  /** The text parts, joined by newlines, or the data as JSON if there are none. */
  text(): string {
    const parts = this.content.flatMap(textOf);
    return parts.length > 0 ? parts.join("\n") : (toOptionalJson(this.structured) ?? "");
  }

  /** The data, or the text parsed as JSON if there is none. Nothing checks that it is a `T`. */
  json<T = unknown>(): T {
    if (this.structured !== undefined) return this.structured as T;
    try {
      return JSON.parse(this.text());
    } catch (error) {
      throw ServiceError.failed(`the result is not JSON: ${error}`);
    }
  }
}

function textOf(part: Content): string[] {
  if (part.type === "text") return [part.text];
  // Text that carries annotations arrives as a block.
  return part.type === "block" && typeof part.block.text === "string" ? [part.block.text] : [];
}

export function encodeOutput({ content, structured }: Output): contract.Output {
  return { content: Array.from(content, encodeContent), structured: toOptionalJson(structured) };
}

export function decodeOutput({ content, structured }: contract.Output): Output {
  return new Output(content.map(decodeContent), fromOptionalJson(structured));
}

export function encodeContent(part: Content): contract.Content {
  switch (part?.type) {
    case "text":
      return { tag: "text", val: toText(part.text, "`text`") };
    case "image":
    case "audio": {
      const mimeType = toText(part.mimeType, "`mimeType`");
      return { tag: part.type, val: { mimeType, data: toBytes(part.data) } };
    }
    case "resource": {
      const mimeType =
        part.mimeType === undefined ? undefined : toText(part.mimeType, "`mimeType`");
      const body: contract.ResourceBody =
        typeof part.body === "string"
          ? { tag: "text", val: toText(part.body, "`body`") }
          : { tag: "blob", val: toBytes(part.body) };
      return { tag: "resource", val: { uri: toText(part.uri, "`uri`"), mimeType, body } };
    }
    case "block":
      return { tag: "block", val: toJson(part.block) };
    default:
      throw new TypeError("the `type` of content is text, image, audio, resource or block");
  }
}

export function decodeContent({ tag, val }: contract.Content): Content {
  switch (tag) {
    case "text":
      return { type: "text", text: val };
    case "image":
    case "audio":
      return { type: tag, mimeType: val.mimeType, data: val.data };
    case "resource":
      return { type: tag, uri: val.uri, mimeType: val.mimeType ?? undefined, body: val.body.val };
    case "block":
      return { type: tag, block: JSON.parse(val) };
  }
}

function toBytes(data: unknown): Uint8Array {
  if (data instanceof Uint8Array) return data;
  throw new TypeError("the bytes of content must be a Uint8Array");
}
