// The fake person, who declines each question that a test did not set up.

import { ServiceError } from "../src/error.ts";
import { toJson, type JsonObject } from "../src/json.ts";
import type { Import } from "../src/user.ts";
import { check } from "./schemas.ts";

const SIMPLE_TYPES = ["string", "number", "integer", "boolean"];

export interface UserSetup {
  /** By each question's name: the filled form, or what the person did instead. */
  answers?: Record<string, object | "declined" | "dismissed">;
}

export interface Question {
  name: string;
  message: string;
  schema: JsonObject;
}

interface Field {
  type?: string;
  default?: unknown;
  anyOf?: Field[];
  items?: object;
}

export class FakeUser implements Import {
  readonly questions: Question[] = [];
  readonly #answers: Map<string, object | "declined" | "dismissed">;

  constructor({ answers = {} }: UserSetup) {
    this.#answers = new Map(Object.entries(answers));
  }

  ask({ name, message, schema: json }: Parameters<Import["ask"]>[0]): ReturnType<Import["ask"]> {
    const schema = JSON.parse(json);
    const fields = fieldsOf(schema);
    this.questions.push({ name, message, schema });
    const answer = this.#answers.get(name) ?? "declined";
    if (typeof answer === "string") return { tag: answer };
    const defaults = Object.fromEntries(fields.map(([key, field]) => [key, field.default]));
    const filled = toJson({ ...defaults, ...answer });
    check(schema, JSON.parse(filled), "answer", "invalid");
    return { tag: "accepted", val: filled };
  }
}

function fieldsOf(form: { type?: string; properties?: Record<string, Field> }): [string, Field][] {
  if (form.type !== "object" || !form.properties) {
    throw ServiceError.invalid("a form is an object with `properties`");
  }
  const fields = Object.entries(form.properties);
  const [misfit] = fields.find(([, field]) => !fitsAForm(field)) ?? [];
  if (misfit === undefined) return fields;
  throw ServiceError.invalid(`${misfit} in a form must be a string, number, boolean or choice`);
}

function fitsAForm(field: Field): boolean {
  // The host takes "or null" to mean that the field is optional.
  const [only, other] = (field.anyOf ?? [field]).filter((it) => it.type !== "null");
  if (!only || other) return false;
  if (only.type === "array") return ["enum", "anyOf"].some((key) => key in (only.items ?? {}));
  return SIMPLE_TYPES.includes(only.type ?? "");
}
