// Converts counts, durations and times to the contract's integers, which the engine would wrap.

import { ServiceError } from "./error.ts";

const U32_MAX = 2 ** 32 - 1;

export function toU32(value: number, what: string): number {
  return Math.min(whole(value, what), U32_MAX);
}

export function toU64(value: number, what: string): bigint {
  return BigInt(Math.min(whole(value, what), Number.MAX_SAFE_INTEGER));
}

/** Milliseconds since 1970, or 0 for an earlier time. */
export function fromDate(time: Date): bigint {
  const milliseconds = time.getTime();
  if (Number.isNaN(milliseconds)) throw ServiceError.invalid("the time is an invalid Date");
  return BigInt(Math.max(milliseconds, 0));
}

export function toDate(milliseconds: bigint): Date {
  return new Date(Number(milliseconds));
}

function whole(value: number, what: string): number {
  if (typeof value === "number" && value >= 0) return Math.ceil(value);
  throw ServiceError.invalid(`${what} must be a number that is 0 or more, not ${value}`);
}
