// The failure of a call, and how anything thrown becomes one.

import type { Failure } from "./contract.ts";
import { fromOptionalJson, toOptionalJson, type JsonObject } from "./json.ts";

const KINDS = [
  "invalid",
  "not-found",
  "denied",
  "unavailable",
  "timed-out",
  "cancelled",
  "failed",
] as const;

/** What a caller can do about an error. */
export type ErrorKind = (typeof KINDS)[number];

/** Throw one to choose the kind of a failure. The host's functions throw nothing else. */
export class ServiceError extends Error {
  override readonly name = "ServiceError";
  readonly kind: ErrorKind;
  /** Known keys: `content` blocks to show, and `structured` data about the failure. */
  readonly details: JsonObject | undefined;

  constructor(kind: ErrorKind, message: string, details?: JsonObject) {
    super(message);
    this.kind = kind;
    this.details = details;
  }

  /** The arguments or the config are wrong. */
  static invalid(message: string): ServiceError {
    return new ServiceError("invalid", message);
  }

  /** What was asked for does not exist. */
  static notFound(message: string): ServiceError {
    return new ServiceError("not-found", message);
  }

  /** The binding has no grant for it. */
  static denied(message: string): ServiceError {
    return new ServiceError("denied", message);
  }

  /** Anything that no other kind describes. */
  static failed(message: string): ServiceError {
    return new ServiceError("failed", message);
  }

  /** Puts what was being done before the message, and keeps the kind. */
  context(doing: string): ServiceError {
    return new ServiceError(this.kind, `${doing}: ${this.message}`, this.details);
  }
}

export function fromFailure({ kind, message, details }: Failure): ServiceError {
  return new ServiceError(kind, message, fromOptionalJson(details));
}

/** Never throws, whatever it is given. */
export function toFailure(thrown: unknown): Failure {
  let message = "the service threw a value that cannot be shown";
  try {
    const chain = causes(thrown);
    message = chain.map(describe).reduce(joinUnlessQuoted).toWellFormed();
    const typed = chain.find((cause) => cause instanceof ServiceError);
    if (typed && KINDS.includes(typed.kind)) {
      return { kind: typed.kind, message, details: toOptionalJson(typed.details) };
    }
  } catch {
    // A getter or `toJSON` threw in its turn. What was read so far has to do.
  }
  return { kind: "failed", message };
}

/** `instanceof` misses an error from the engine's own realm. */
export function isError(value: unknown): value is Error {
  return value instanceof Error || Object.prototype.toString.call(value) === "[object Error]";
}

function causes(thrown: unknown): unknown[] {
  const chain = [thrown];
  for (let it = thrown; isError(it) && it.cause !== undefined; it = it.cause) {
    if (chain.includes(it.cause)) break;
    chain.push(it.cause);
  }
  return chain;
}

function joinUnlessQuoted(message: string, cause: string): string {
  return message.includes(cause) ? message : `${message}: ${cause}`;
}

function describe(thrown: unknown): string {
  if (isError(thrown)) {
    const nameSaysNothing = thrown.name === "Error" || thrown instanceof ServiceError;
    return nameSaysNothing && thrown.message ? String(thrown.message) : String(thrown);
  }
  if (typeof thrown === "string" && thrown) return thrown;
  const isData = typeof thrown === "object" || typeof thrown === "string";
  return `the service threw ${isData ? JSON.stringify(thrown) : String(thrown)}`;
}
