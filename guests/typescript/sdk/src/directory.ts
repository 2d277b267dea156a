// What the host offers, as the calling client may see it. It needs `directory = true`.

import type { JsonText } from "./contract.ts";
import { host } from "./host.ts";

/** One configured use of a service. */
export interface Binding {
  name: string;
  description: string | null;
  /** `configured`, `loaded`, `discovered`, `ready` or `projected`. */
  level: string;
  /** `pending`, `completed`, `failed` or `skipped`, once that is known. */
  initialization: string | null;
  stopped: boolean;
  /** It is `null` until the component has been read. */
  service: Service | null;
  /** Those that the caller may use. */
  tools: Tool[];
}

/** What a service says about itself. */
export interface Service {
  name: string;
  version: string;
  description: string;
  scope: string;
  lifetime: string;
}

/** A method that an agent can call, by `name`. */
export interface Tool {
  name: string;
  method: string;
  description: string;
}

export interface Import {
  bindings(): JsonText;
}

/** In the config's order. It waits some seconds at most for those that are still loading. */
export function bindings(): Binding[] {
  return JSON.parse(host().directory.bindings());
}
