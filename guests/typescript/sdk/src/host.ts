// The one place where the SDK reaches the host: the real one in a component, a fake in a test.

import type * as binding from "./binding.ts";
import type * as directory from "./directory.ts";
import type * as env from "./env.ts";
import type * as files from "./files.ts";
import type * as http from "./http.ts";
import type * as mcp from "./mcp.ts";
import type * as process from "./process.ts";
import type * as secretStore from "./secret-store.ts";
import type * as secrets from "./secrets.ts";
import type * as services from "./services.ts";
import type * as store from "./store.ts";
import type * as timers from "./timers.ts";
import type * as user from "./user.ts";

/** A function here fails by throwing a `ServiceError`. */
export interface Host {
  binding: binding.Import;
  directory: directory.Import;
  env: env.Import;
  files: files.Import;
  http: http.Import;
  mcp: mcp.Import;
  process: process.Import;
  secrets: secrets.Import;
  secretStore: secretStore.Import;
  services: services.Import;
  store: store.Import;
  timers: timers.Import;
  user: user.Import;
}

let current: Host | undefined;

export function connect(to: Host): void {
  current = to;
}

export function host(): Host {
  if (current) return current;
  throw new Error(
    "there is no host yet: top-level code runs at build time, so move this into `initialize` " +
      "or a method. In a test, make a FakeHost first.",
  );
}
