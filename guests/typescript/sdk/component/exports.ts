// The component's exports. Nothing but a WIT `error` may be thrown out of one, or it traps.

import { log } from "../src/binding.ts";
import type * as contract from "../src/contract.ts";
import type { Definition } from "../src/definition.ts";
import { Dispatcher, type ServiceClass } from "../src/dispatcher.ts";
import * as env from "../src/env.ts";
import { isError, ServiceError, toFailure } from "../src/error.ts";
import { connect } from "../src/host.ts";
import { withCallbacks } from "./callbacks.ts";
import { realHost } from "./host.ts";
import { leaveSnapshot } from "./snapshot.ts";

const LOGGED_FRAMES = 4;

export interface Exports {
  service: {
    identity(): contract.Identity;
    initialize(): Promise<void>;
    methods(): Promise<contract.Method[]>;
    invoke(method: string, args: contract.JsonText): Promise<contract.Output>;
  };
  instructions: { instructions(): Promise<string> };
  stop: { stop(): Promise<void> };
  resources: {
    listResources(): Promise<contract.JsonText>;
    listResourceTemplates(): Promise<contract.JsonText>;
    readResource(uri: string): Promise<contract.Content[]>;
  };
  prompts: {
    listPrompts(): Promise<contract.JsonText>;
    getPrompt(name: string, args: contract.JsonText): Promise<contract.JsonText>;
  };
  wake: { wake(wakeUp: contract.WakeUp): Promise<void> };
  web: { handle(request: contract.Request): Promise<contract.Response> };
}

export function exportService(Service: ServiceClass, definition: Definition): Exports {
  const dispatcher = new Dispatcher(Service, definition);
  const initialize = (): Promise<void> => {
    // Where the `process` that jco gives to dependencies looks for `process.env`.
    Reflect.set(globalThis, "__env__", env.all());
    return dispatcher.initialize();
  };
  return {
    service: {
      identity: () => dispatcher.identity,
      initialize: () => fallible(initialize),
      methods: () => fallible(() => dispatcher.methods()),
      invoke: (method, args) => fallible(() => dispatcher.invoke(method, args)),
    },
    instructions: {
      instructions: () => infallible("instructions", () => dispatcher.instructions(), ""),
    },
    stop: { stop: () => infallible("stop", () => dispatcher.stop(), undefined) },
    resources: {
      listResources: () => fallible(() => dispatcher.list("resources")),
      listResourceTemplates: () => fallible(() => dispatcher.list("resourceTemplates")),
      readResource: (uri) => fallible(() => dispatcher.readResource(uri)),
    },
    prompts: {
      listPrompts: () => fallible(() => dispatcher.list("prompts")),
      getPrompt: (name, args) => fallible(() => dispatcher.getPrompt(name, args)),
    },
    wake: { wake: (wakeUp) => fallible(() => dispatcher.wake(wakeUp)) },
    // The clone is in this realm, as `adapt` explains.
    web: { handle: (request) => fallible(() => dispatcher.web(structuredClone(request))) },
  };
}

async function fallible<T>(run: () => Promise<T>): Promise<T> {
  if (leaveSnapshot()) connect(realHost);
  try {
    return await withCallbacks(run);
  } catch (thrown) {
    logOrigin(thrown);
    throw toFailure(thrown);
  }
}

/** For the exports that have no way to fail. */
async function infallible<T>(hook: string, run: () => Promise<T>, otherwise: T): Promise<T> {
  try {
    return await fallible(run);
  } catch (failure) {
    log("error", `\`${hook}\` failed: ${(failure as contract.Failure).message}`);
    return otherwise;
  }
}

/** The stack of an unforeseen error is for the author, so it goes to the log and not to the agent. */
function logOrigin(thrown: unknown): void {
  try {
    if (!isError(thrown) || thrown instanceof ServiceError) return;
    const frames = (thrown.stack ?? "").split("\n").filter((frame) => frame.includes("bundle.js"));
    if (frames.length === 0) return;
    log("error", `${thrown.name} in ${frames.slice(0, LOGGED_FRAMES).join(" < ")}`);
  } catch {
    // The call's own failure matters more.
  }
}
