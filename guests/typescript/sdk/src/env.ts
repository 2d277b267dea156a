// The variables under the binding's `env`. The host's own are never among them.

import { host } from "./host.ts";

export interface Import {
  getEnvironment(): [name: string, value: string][];
}

export function get(name: string): string | undefined {
  return new Map(host().env.getEnvironment()).get(name);
}

export function all(): Record<string, string> {
  return Object.fromEntries(host().env.getEnvironment());
}
