// A host for tests that run under Node. What its setup does not grant is denied.

import { readFileSync } from "node:fs";

import type { Definition } from "../src/definition.ts";
import { Dispatcher, type ServiceClass } from "../src/dispatcher.ts";
import { connect, type Host } from "../src/host.ts";
import { FakeBinding, type BindingSetup } from "./binding.ts";
import { FakeDirectory, type DirectorySetup } from "./directory.ts";
import { FakeEnv, type EnvSetup } from "./env.ts";
import { FakeFiles, type FilesSetup } from "./files.ts";
import { FakeHttp, type HttpSetup } from "./http.ts";
import { FakeMcp, type McpSetup } from "./mcp.ts";
import { FakeProcess, type ProcessSetup } from "./process.ts";
import { FakeSecrets, FakeSecretStore, type SecretsSetup } from "./secrets.ts";
import { RunningService } from "./service.ts";
import { FakeServices, type ServicesSetup } from "./services.ts";
import { FakeStore, type StoreSetup } from "./store.ts";
import { FakeTimers } from "./timers.ts";
import { FakeUser, type UserSetup } from "./user.ts";

export type Setup = BindingSetup &
  DirectorySetup &
  EnvSetup &
  FilesSetup &
  HttpSetup &
  McpSetup &
  ProcessSetup &
  SecretsSetup &
  ServicesSetup &
  StoreSetup &
  UserSetup;

export class FakeHost implements Host {
  readonly binding: FakeBinding;
  readonly directory: FakeDirectory;
  readonly env: FakeEnv;
  readonly files: FakeFiles;
  readonly http: FakeHttp;
  readonly mcp: FakeMcp;
  readonly process: FakeProcess;
  readonly secrets: FakeSecrets;
  readonly secretStore: FakeSecretStore;
  readonly services: FakeServices;
  readonly store: FakeStore;
  readonly timers = new FakeTimers();
  readonly user: FakeUser;

  /** From here on, the SDK's functions and the global `fetch` reach this host. */
  constructor(setup: Setup = {}) {
    this.binding = new FakeBinding(setup);
    this.directory = new FakeDirectory(setup);
    this.env = new FakeEnv(setup);
    this.files = new FakeFiles(setup);
    this.http = new FakeHttp(setup);
    this.mcp = new FakeMcp(setup);
    this.process = new FakeProcess(setup);
    this.secrets = new FakeSecrets(setup);
    this.secretStore = new FakeSecretStore(setup);
    this.services = new FakeServices(setup);
    this.store = new FakeStore(setup);
    this.user = new FakeUser(setup);
    this.#connect();
  }

  /** Checks the config, and initializes a new instance of the project's service. */
  start<S extends object>(
    Service: ServiceClass<S>,
    definition: Definition = projectDefinition(),
  ): Promise<RunningService<S>> {
    return RunningService.start(new Dispatcher(Service, definition), this.timers, (run) => {
      this.#connect();
      return this.binding.capturingConsole(run);
    });
  }

  #connect(): void {
    connect(this);
    globalThis.fetch = (input, init) => this.http.fetch(new Request(input, init));
  }
}

function projectDefinition(): Definition {
  const path = process.env.PADDOCK_DEFINITION;
  if (!path)
    throw new Error("run the tests with `npm test`, which reads the service's types first");
  return JSON.parse(readFileSync(path, "utf8"));
}
