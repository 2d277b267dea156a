// The real host: the component's imports.

import * as binding from "paddock:service/binding@0.1.0";
import * as directory from "paddock:service/directory@0.1.0";
import * as http from "paddock:service/http@0.1.0";
import * as mcp from "paddock:service/mcp@0.1.0";
import * as process from "paddock:service/process@0.1.0";
import * as secretStore from "paddock:service/secret-store@0.1.0";
import * as secrets from "paddock:service/secrets@0.1.0";
import * as services from "paddock:service/services@0.1.0";
import * as store from "paddock:service/store@0.1.0";
import * as timers from "paddock:service/timers@0.1.0";
import * as user from "paddock:service/user@0.1.0";
import * as env from "wasi:cli/environment@0.2.12";

import type { Failure } from "../src/contract.ts";
import { fromFailure } from "../src/error.ts";
import type { Host } from "../src/host.ts";
import { fileError } from "../src/roots.ts";
import { files } from "./files.ts";

export const realHost: Host = {
  binding: adapt<Host["binding"], Failure>(binding, fromFailure),
  directory: adapt<Host["directory"], Failure>(directory, fromFailure),
  env,
  files: adapt(files, fileError),
  http: adapt<Host["http"], Failure>(http, fromFailure),
  mcp: adapt<Host["mcp"], Failure>(mcp, fromFailure),
  process: adapt<Host["process"], Failure>(process, fromFailure),
  secrets: adapt<Host["secrets"], Failure>(secrets, fromFailure),
  secretStore: adapt<Host["secretStore"], Failure>(secretStore, fromFailure),
  services: adapt<Host["services"], Failure>(services, fromFailure),
  store: adapt<Host["store"], Failure>(store, fromFailure),
  timers: adapt<Host["timers"], Failure>(timers, fromFailure),
  user: adapt<Host["user"], Failure>(user, fromFailure),
};

/**
 * The engine throws the `err` of a WIT result as an error's `payload`, which this converts. It also
 * makes its values in a realm of its own, where `instanceof Uint8Array` is false, so they are cloned.
 */
function adapt<T extends object, Payload>(functions: T, convert: (err: Payload) => Error): T {
  const wrap =
    (call: (...args: unknown[]) => unknown) =>
    (...args: unknown[]): unknown => {
      try {
        return structuredClone(call(...args));
      } catch (error) {
        const { payload } = error as { payload?: Payload };
        throw payload === undefined ? error : convert(payload);
      }
    };
  const wrapped = Object.entries(functions).map(([name, call]) => [name, wrap(call)]);
  return Object.fromEntries(wrapped) as T;
}
