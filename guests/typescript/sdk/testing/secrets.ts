// The fake secrets of a binding, and the fake store.

import { ServiceError } from "../src/error.ts";
import type * as secretStore from "../src/secret-store.ts";
import type * as secrets from "../src/secrets.ts";

const LARGEST_VALUE_BYTES = 64 << 10;

export interface SecretsSetup {
  /** The secrets that may be revealed. `undefined` is one whose value is not set. */
  secrets?: Record<string, string | undefined>;
  /** Grants the store, with these values in it. */
  secretStore?: Record<string, string>;
}

export class FakeSecrets implements secrets.Import {
  readonly #values: Map<string, string | undefined>;

  constructor({ secrets = {} }: SecretsSetup) {
    this.#values = new Map(Object.entries(secrets));
  }

  names(): string[] {
    return [...this.#values.keys()];
  }

  reveal(name: string): string {
    const value = this.#values.get(name);
    if (value !== undefined) return value;
    if (this.#values.has(name)) throw new ServiceError("unavailable", `${name} is not set`);
    throw ServiceError.denied(`the secret ${name} is not among the fake host's \`secrets\``);
  }
}

export class FakeSecretStore implements secretStore.Import {
  readonly values: Map<string, string>;
  readonly #isGranted: boolean;

  constructor({ secretStore }: SecretsSetup) {
    this.values = new Map(Object.entries(secretStore ?? {}));
    this.#isGranted = secretStore !== undefined;
  }

  names(): string[] {
    if (!this.#isGranted) throw ServiceError.denied("the fake host has no `secretStore`");
    return [...this.values.keys()].sort();
  }

  add(name: string, value: string): void {
    if (this.names().includes(name)) throw ServiceError.invalid(`${name} is set already`);
    if (!/^[\w-]{1,64}$/.test(name)) {
      throw ServiceError.invalid("a name is 1 to 64 ASCII letters, digits, `_` and `-`");
    }
    if (value === "" || Buffer.byteLength(value) > LARGEST_VALUE_BYTES) {
      throw ServiceError.invalid("a value is neither empty nor over 64 KiB");
    }
    this.values.set(name, value);
  }
}
