// Asks the person behind the running call to fill in a form. Never ask for a password or a token.
//
// Each function blocks until it is answered, and the wait does not count towards the call's
// deadline. It throws `timed-out` after the binding's `limits.question`.

import type { JsonText } from "./contract.ts";
import { formNamed } from "./forms.ts";
import { host } from "./host.ts";
import { toJson, toText, type JsonObject } from "./json.ts";

/** What the person did. It is also `declined` when the caller cannot ask anyone. */
export type Answer<T> =
  | { action: "accepted"; value: T }
  | { action: "declined" | "dismissed"; value?: undefined };

export interface Import {
  ask(question: {
    name: string;
    message: string;
    schema: JsonText;
  }): { tag: "accepted"; val: JsonText } | { tag: "declined" | "dismissed" };
}

/**
 * Asks for a `Form`: an object of strings, numbers, booleans, choices and arrays of choices.
 *
 * The build reads the type at each call and files it under `name`, which must be a literal.
 */
export function ask<Form extends object>(name: string, message: string): Answer<Form> {
  return askForm(name, message, formNamed(name));
}

/** Asks with a schema as MCP's elicitation defines it. Nothing checks that it describes a `T`. */
export function askForm<T = JsonObject>(name: string, message: string, schema: object): Answer<T> {
  const answer = host().user.ask({
    name: toText(name, "a question's name"),
    message: toText(message, "a question's message"),
    schema: toJson(schema),
  });
  if (answer.tag !== "accepted") return { action: answer.tag };
  return { action: "accepted", value: JSON.parse(answer.val) };
}
