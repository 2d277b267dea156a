// The frame around every view: the top bar, the banners, and the choice of view.

import { bindingView } from "./binding-view.js";
import { button, fill, html, redraw } from "./dom.js";
import { overview } from "./overview.js";
import { pagesView } from "./pages-view.js";
import { currentRoute, OVERVIEW } from "./routes.js";
import { themeToggle } from "./theme.js";
import { lamp, logo, notice } from "./widgets.js";

/** @import { Host } from "./host.js" */

const CONNECTIONS = /** @type {const} */ ({
  connecting: ["plain", "Connecting"],
  live: ["good", "Live"],
  lost: ["bad", "Offline"],
});

/**
 * @param {Host} host
 * @param {() => void} signOut
 * @param {AbortSignal} signal
 */
export function showShell(host, signOut, signal) {
  const content = html("div", "stack");
  const main = html("main", { class: "stack", tabindex: -1 }, banners(host, signal), content);
  const skip = html("a", { class: "skip", href: OVERVIEW }, "Skip to content");
  skip.addEventListener("click", (event) => {
    // Following the link would change the route.
    event.preventDefault();
    main.focus();
  });
  const frame = [html("header", "top-bar", skip, topBar(host, signOut, signal)), main];

  let shown = new AbortController();
  const show = () => {
    shown.abort();
    shown = new AbortController();
    const viewSignal = AbortSignal.any([signal, shown.signal]);
    const route = currentRoute();
    document.title = `${route.view === "overview" ? "Overview" : route.binding} · Paddock`;
    if (route.view === "pages") return fill(document.body, pagesView(host, route.binding));
    if (route.view === "overview") fill(content, ...overview(host, viewSignal));
    else fill(content, ...bindingView(host, route.binding, viewSignal));
    if (!main.isConnected) fill(document.body, ...frame);
  };
  const navigate = () => {
    show();
    scrollTo(0, 0);
    document.querySelector("h1")?.focus({ preventScroll: true });
  };
  addEventListener("hashchange", navigate, { signal });
  show();
}

/**
 * @param {Host} host
 * @param {() => void} signOut
 * @param {AbortSignal} signal
 */
function topBar(host, signOut, signal) {
  const connection = html("span", { role: "status" });
  host.watch("connection", signal, () => {
    const [tone, label] = CONNECTIONS[host.connection];
    redraw(connection, label, () => [lamp(tone, label)]);
  });
  return html(
    "div",
    {},
    html("a", { class: "brand", href: OVERVIEW }, logo(), "Paddock"),
    connection,
    html("span", { class: "who", title: "Signed in as" }, host.client.name),
    themeToggle,
    host.api.hasToken && button("quiet", signOut, "Sign out"),
  );
}

/**
 * @param {Host} host
 * @param {AbortSignal} signal
 */
function banners(host, signal) {
  const element = html("div", { class: "stack banners", role: "alert" });
  const draw = () => {
    const isLost = host.connection === "lost";
    const unread = isLost ? "" : host.statusProblem;
    const refused = host.status?.reload_error;
    redraw(element, [isLost, unread, refused], () => [
      isLost &&
        notice("bad", "The host cannot be reached. This page is out of date, and keeps trying."),
      unread && notice("bad", "The bindings could not be read.", unread),
      refused &&
        notice("warn", "An edit to the config was refused. Everything runs as before.", refused),
    ]);
  };
  host.on("status", signal, draw);
  host.on("connection", signal, draw);
  return element;
}
