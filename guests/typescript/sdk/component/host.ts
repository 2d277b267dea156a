// The real host: the component's imports.

import * as binding from "paddock:service/binding@0.1.0";
import * as http from "paddock:service/http@0.1.0";
import * as mcp from "paddock:service/mcp@0.1.0";
import * as secretStore from "paddock:service/secret-store@0.1.0";
import * as secrets from "paddock:service/secrets@0.1.0";
import * as env from "wasi:cli/environment@0.2.12";

import type { Failure } from "../src/contract.ts";
import { fromFailure } from "../src/error.ts";
import type { Host } from "../src/host.ts";
import { fileError } from "../src/roots.ts";
import { files } from "./files.ts";

export const realHost: Host = {
  binding,
  env,
  files: throwing(files, fileError),
  http: throwing<Host["http"], Failure>(http, fromFailure),
  mcp: throwing<Host["mcp"], Failure>(mcp, fromFailure),
  secrets: throwing<Host["secrets"], Failure>(secrets, fromFailure),
  secretStore: throwing<Host["secretStore"], Failure>(secretStore, fromFailure),
};

/** The engine throws the `err` of a WIT result as an error's `payload`. This throws it converted. */
function throwing<T extends object, Payload>(functions: T, convert: (err: Payload) => Error): T {
  const wrap =
    (call: (...args: unknown[]) => unknown) =>
    (...args: unknown[]): unknown => {
      try {
        return call(...args);
      } catch (error) {
        throw error instanceof Error && "payload" in error
          ? convert(error.payload as Payload)
          : error;
      }
    };
  const wrapped = Object.entries(functions).map(([name, call]) => [name, wrap(call)]);
  return Object.fromEntries(wrapped) as T;
}
