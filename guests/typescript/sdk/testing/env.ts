// The fake environment, which has none of the test's own variables.

import type { Import } from "../src/env.ts";

export interface EnvSetup {
  env?: Record<string, string>;
}

export class FakeEnv implements Import {
  readonly #variables: Record<string, string>;

  constructor({ env = {} }: EnvSetup) {
    this.#variables = env;
  }

  getEnvironment(): [string, string][] {
    return Object.entries(this.#variables);
  }
}
