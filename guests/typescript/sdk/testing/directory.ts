// The fake directory.

import type { Binding, Import } from "../src/directory.ts";
import { ServiceError } from "../src/error.ts";
import { toJson } from "../src/json.ts";

const UNREAD: Omit<Binding, "name"> = {
  description: null,
  level: "configured",
  initialization: null,
  stopped: false,
  service: null,
  tools: [],
};

export interface DirectorySetup {
  /** Grants the directory, on a host that has these bindings. */
  directory?: (Pick<Binding, "name"> & Partial<Binding>)[];
}

export class FakeDirectory implements Import {
  readonly #bindings: DirectorySetup["directory"];

  constructor({ directory }: DirectorySetup) {
    this.#bindings = directory;
  }

  bindings(): string {
    if (!this.#bindings) throw ServiceError.denied("the fake host has no `directory`");
    return toJson(this.#bindings.map((binding) => ({ ...UNREAD, ...binding })));
  }
}
