// Calls the methods of other bindings that `services` grants, each named `Binding.Method`.

import type * as contract from "./contract.ts";
import { host } from "./host.ts";
import { toJson, toText } from "./json.ts";
import { decodeMethod, type Method } from "./method.ts";
import { toU32 } from "./numbers.ts";
import { decodeOutput, type Output } from "./output.ts";

export interface Import {
  methods(): contract.Method[];
  call(method: string, args: contract.JsonText, timeoutMs?: number): contract.Output;
}

export interface Options {
  /** It is `timed-out` after this long, and in any case a little before this call's deadline. */
  timeoutMs?: number;
}

/** The granted methods of the bindings that are working. */
export function methods(): Method[] {
  return host().services.methods().map(decodeMethod);
}

/** Calls a method and blocks until it ends. Its error is thrown. */
export function call(method: string, args: object = {}, { timeoutMs }: Options = {}): Output {
  const within = timeoutMs === undefined ? undefined : toU32(timeoutMs, "`timeoutMs`");
  return decodeOutput(host().services.call(toText(method, "`method`"), toJson(args), within));
}
