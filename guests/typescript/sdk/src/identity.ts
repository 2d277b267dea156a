// What a service says about itself.

import type * as contract from "./contract.ts";
import type { Definition, Hook } from "./definition.ts";
import { toJson, toOptionalJson } from "./json.ts";

/** The type of a class's optional `static identity`. */
export interface Identity {
  /** The default is the class's name. */
  name?: string;
  /** The default is `per-binding`. */
  scope?: "per-binding" | "singleton";
  /** The default is `shared`. */
  lifetime?: "shared" | "session" | "call";
  /** Nothing in memory matters between calls, so several instances may run side by side. */
  stateless?: boolean;
  /** `false` starts the service on first use rather than with the host. */
  autoInitialize?: boolean;
  needs?: readonly Need[];
}

const NEED_KINDS = [
  "root",
  "http",
  "tcp",
  "env",
  "upstream",
  "secret",
  "program",
  "service",
  "public",
  "directory",
] as const;

/** Something that the service expects to be granted. It informs the operator and grants nothing. */
export interface Need {
  kind: (typeof NEED_KINDS)[number];
  /** Every kind but `directory` has one. */
  name?: string;
  purpose: string;
  /** The root is written to. */
  write?: boolean;
  /** The service can do without it. */
  optional?: boolean;
}

interface Rule {
  expected: string;
  accepts(value: unknown): boolean;
}

const oneOf = (...choices: unknown[]): Rule => ({
  expected: `one of ${choices.filter((it) => it !== undefined).join(", ")}`,
  accepts: (value) => choices.includes(value),
});
const FLAG = oneOf(undefined, true, false);
const TEXT: Rule = { expected: "text", accepts: (value) => typeof value === "string" };

const IDENTITY: Record<keyof Identity, Rule> = {
  name: {
    expected: "up to 64 ASCII letters and digits, starting with a letter",
    accepts: (value) => typeof value === "string" && /^[A-Za-z][A-Za-z0-9]{0,63}$/.test(value),
  },
  scope: oneOf("per-binding", "singleton"),
  lifetime: oneOf("shared", "session", "call"),
  stateless: FLAG,
  autoInitialize: FLAG,
  needs: { expected: "an array", accepts: Array.isArray },
};

const NEED: Record<keyof Need, Rule> = {
  kind: oneOf(...NEED_KINDS),
  name: TEXT,
  purpose: TEXT,
  write: FLAG,
  optional: FLAG,
};

/** The optional export that each of these hooks implements. */
const OFFERS: Partial<Record<Hook, string>> = {
  instructions: "instructions",
  stop: "stop",
  readResource: "resources",
  getPrompt: "prompts",
  wake: "wake",
  web: "web",
};

/** Throws for a mistake in `declared`, which no compiler has seen if it has no type annotation. */
export function encodeIdentity(definition: Definition, declared: Identity = {}): contract.Identity {
  const {
    name = definition.name,
    scope = "per-binding",
    lifetime = "shared",
    stateless = false,
    autoInitialize,
    needs = [],
  } = declared;
  check("identity", { ...declared, name, scope, lifetime, needs }, IDENTITY);
  const named = needs.map((it) => (it?.kind === "directory" ? { name: it.kind, ...it } : it));
  named.forEach((need, index) => check(`identity.needs[${index}]`, { ...need }, NEED));
  return {
    name,
    version: definition.version,
    description: definition.description,
    scope,
    lifetime,
    stateless,
    autoInitialize,
    configSchema: toOptionalJson(definition.configSchema),
    needs: toJson(named),
    offers: definition.hooks.flatMap((hook) => OFFERS[hook] ?? []),
  };
}

function check(path: string, values: Record<string, unknown>, rules: Record<string, Rule>): void {
  const known = Object.keys(rules);
  const unknown = Object.keys(values).find((key) => !known.includes(key));
  if (unknown) throw new Error(`${path}.${unknown} is not one of ${known.join(", ")}`);
  for (const [key, { expected, accepts }] of Object.entries(rules)) {
    if (accepts(values[key])) continue;
    throw new Error(`${path}.${key} must be ${expected}, not ${JSON.stringify(values[key])}`);
  }
}
