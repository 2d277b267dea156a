// Light or dark: the system's choice, unless the toggle has picked the other.

import { button, fill } from "./dom.js";
import { icon } from "./icons.js";

const KEY = "paddock-theme";
const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");

export const themeToggle = button("quiet square", () => {
  const wantsDark = !isDark();
  if (wantsDark === system.matches) delete root.dataset.theme;
  else root.dataset.theme = wantsDark ? "dark" : "light";
  withStorage((storage) => storage.setItem(KEY, root.dataset.theme ?? ""));
  label();
});

function isDark() {
  return root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
}

function label() {
  themeToggle.title = `Switch to the ${isDark() ? "light" : "dark"} theme`;
  themeToggle.setAttribute("aria-label", themeToggle.title);
  fill(themeToggle, icon(isDark() ? "sun" : "moon"));
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // With storage blocked, the choice lasts until the page is loaded again.
  }
}

withStorage((storage) => {
  const saved = storage.getItem(KEY);
  if (saved) root.dataset.theme = saved;
});
system.addEventListener("change", label);
label();
