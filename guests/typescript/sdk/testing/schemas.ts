// Checks a value against its schema, as the real host does.

import { createRequire } from "node:module";

import { ServiceError, type ErrorKind } from "../src/error.ts";
import type { JsonObject } from "../src/json.ts";

interface Validator {
  validate(schema: JsonObject, value: unknown): boolean;
  errors: { instancePath: string; message: string; params: { additionalProperty?: string } }[];
}

// The validator is among the SDK's tools, and so need not be among the project's dependencies.
const requireTool = createRequire(new URL("../../.paddock/tooling/", import.meta.url));
const Ajv: new (options: object) => Validator = requireTool("ajv/dist/2020");
const ajv = new Ajv({
  strict: false,
  ownProperties: true,
  validateFormats: false,
  validateSchema: false,
});

export function check(
  schema: JsonObject | undefined,
  value: unknown,
  what: string,
  kind: ErrorKind,
): void {
  if (!schema || ajv.validate(schema, value)) return;
  const problems = ajv.errors.map(({ instancePath, message, params }) => {
    const key = params.additionalProperty ? ` (${params.additionalProperty})` : "";
    return `${what}${instancePath} ${message}${key}`;
  });
  throw new ServiceError(kind, problems.join("; "));
}
