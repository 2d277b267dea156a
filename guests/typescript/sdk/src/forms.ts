// The schemas that the build made for the calls to `user.ask`, by the questions' names.

import type { JsonObject } from "./json.ts";

let forms = new Map<string, JsonObject>();

export function declareForms(declared: Record<string, JsonObject>): void {
  forms = new Map(Object.entries(declared));
}

export function formNamed(name: string): JsonObject {
  const form = forms.get(name);
  if (form) return form;
  throw new Error(`the build saw no \`user.ask<Form>("${name}", ...)\`; use \`user.askForm\``);
}
