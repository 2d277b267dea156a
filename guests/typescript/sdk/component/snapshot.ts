// Top-level code runs once, in the build, and every instance starts from the memory that it leaves.
//
// The engine keeps no random seed: it asks the host for each value. The build has no host, and the
// engine would trap without a word, so this says what went wrong instead.

let isBuilding = true;

/** Says that this is a running instance. It is true the first time only. */
export function leaveSnapshot(): boolean {
  const wasBuilding = isBuilding;
  isBuilding = false;
  return wasBuilding;
}

/** The wrapper stays for good, because libraries keep references to these functions. */
function whileBuilding(owner: object, name: string, instead: () => unknown): void {
  const original = Reflect.get(owner, name).bind(owner);
  const value = (...args: unknown[]): unknown => (isBuilding ? instead() : original(...args));
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

function refuse(name: string): () => never {
  return () => {
    throw new Error(
      `${name}() was called by top-level code, which runs at build time, so every instance would ` +
        "share the value. Call it in a field or a method; if a dependency calls it, load that " +
        "with `await import(...)` in a method.",
    );
  };
}

whileBuilding(Math, "random", refuse("Math.random"));
whileBuilding(crypto, "getRandomValues", refuse("crypto.getRandomValues"));
whileBuilding(crypto, "randomUUID", refuse("crypto.randomUUID"));
whileBuilding(performance, "now", () => 0);
