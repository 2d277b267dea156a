// Reads descriptions and tags from doc comments.

import ts from "typescript";

import type { Hints, Method } from "../src/method.ts";
import { Mistake } from "./mistake.ts";

const HINTS = ["readOnly", "destructive", "idempotent", "openWorld"];

export function documentation(checker: ts.TypeChecker, symbol: ts.Symbol): string {
  const text = ts.displayPartsToString(symbol.getDocumentationComment(checker));
  // TSDoc writes `@param name - text`.
  const isParameter = symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration);
  return clean(isParameter ? text.replace(/^- /, "") : text);
}

/** What `@hint`, `@title`, `@name` and `@alias` say of a method. */
export function readTags(method: ts.MethodDeclaration): Partial<Method> {
  const read: Partial<Method> = {};
  for (const tag of ts.getJSDocTags(method)) {
    const name = tag.tagName.text;
    const text = clean(ts.getTextOfJSDocComment(tag.comment) ?? "");
    if (name === "title" || name === "name") read[name] = text;
    else if (name === "alias") read.alias = checkedAlias(tag, text);
    else if (name === "hint") read.annotations = { ...read.annotations, ...readHint(tag, text) };
    else if (HINTS.includes(name)) throw Mistake.at(tag, `write \`@hint ${name}\``);
  }
  return read;
}

function checkedAlias(tag: ts.JSDocTag, text: string): string {
  if (/^[\w-]{1,64}$/.test(text)) return text;
  throw Mistake.at(tag, "an alias is 1 to 64 ASCII letters, digits, _ and -");
}

function readHint(tag: ts.JSDocTag, text: string): Hints {
  const [, name = "", value] = /^(\w+)(?:\s+(true|false))?$/.exec(text) ?? [];
  if (HINTS.includes(name)) return { [`${name}Hint`]: value !== "false" };
  throw Mistake.at(tag, `@hint takes one of ${HINTS.join(", ")}, which \`false\` may follow`);
}

function clean(text: string): string {
  return text.replaceAll("\r\n", "\n").trim();
}
