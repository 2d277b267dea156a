// The console's addresses, which live after the `#`.

/** @typedef {{ view: "overview" } | { view: "bindings" | "pages", binding: string }} Route */

export const OVERVIEW = "#/";

/** @param {string} binding */
export function bindingAddress(binding) {
  return `#/bindings/${binding}`;
}

/** @param {string} binding */
export function pagesAddress(binding) {
  return `#/pages/${binding}`;
}

/** @returns {Route} */
export function currentRoute() {
  const [, view, binding] = /^#\/(\w+)\/([\w-]+)\/?$/.exec(location.hash) ?? [];
  return view === "bindings" || view === "pages" ? { view, binding } : { view: "overview" };
}
