// What the build reads from a service's types and comments, which are gone when it runs.

import type { JsonObject } from "./json.ts";
import type { Method } from "./method.ts";

export type Hook =
  | "initialize"
  | "instructions"
  | "stop"
  | "dynamicMethods"
  | "invokeDynamic"
  | "resources"
  | "resourceTemplates"
  | "readResource"
  | "prompts"
  | "getPrompt"
  | "wake"
  | "web";

export interface Definition {
  name: string;
  version: string;
  description: string;
  configSchema?: JsonObject;
  hooks: Hook[];
  methods: DeclaredMethod[];
  /** The schema for each call to `user.ask`, by the question's name. */
  forms: Record<string, JsonObject>;
}

export interface DeclaredMethod {
  listed: Method;
  /** Its name in the class. */
  property: string;
  /** The names of its arguments, in the order of its parameters. */
  parameters: string[];
}
