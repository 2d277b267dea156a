// Line icons on a 16-unit grid. Each goes beside a label, so they are hidden from screen readers.

import { svg } from "./dom.js";

const PATHS = {
  alert: "M8 2.2 14.3 13.3H1.7ZM8 6.5v3M8 11.4v.1",
  back: "M13 8H3M7 4 3 8l4 4",
  close: "M4 4l8 8M12 4l-8 8",
  env: "M2 3h12v10H2ZM4.7 6.2 6.7 8l-2 1.8M8.5 10h2.8",
  files: "M2 3.5h4.2l1.4 1.7H14v7.3H2Z",
  host: "M2.5 2.5h4.3v4.3H2.5ZM9.2 2.5h4.3v4.3H9.2ZM2.5 9.2h4.3v4.3H2.5ZM9.2 9.2h4.3v4.3H9.2Z",
  moon: "M13.5 9.6A5.8 5.8 0 1 1 6.4 2.5a4.9 4.9 0 0 0 7.1 7.1Z",
  network:
    "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM2 8h12M8 2c-3.2 3.3-3.2 8.7 0 12M8 2c3.2 3.3 3.2 8.7 0 12",
  page: "M2 3h12v10H2ZM2 6h12",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M4.5 3v10l8-5Z",
  plus: "M8 3.5v9M3.5 8h9",
  programs: "M2.5 4 6.5 8l-4 4M8.5 12h5",
  restart: "M13.3 9.3A5.4 5.4 0 1 1 12.6 5M13 2v3.3H9.7",
  secrets: "M5 8a3 3 0 1 0 0 6 3 3 0 0 0 0-6ZM7.2 8.8l6-6M11.2 4.8l2 2",
  services: "M2.5 5h11M10.8 2.3 13.5 5l-2.7 2.7M13.5 11h-11M5.2 8.3 2.5 11l2.7 2.7",
  shield: "M8 1.8 13.2 3.6V8c0 3-2.2 5.1-5.2 6.2C5 13.1 2.8 11 2.8 8V3.6ZM5.8 8l1.6 1.6 2.9-3.1",
  stop: "M4 4h8v8H4Z",
  sun: "M8 5.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4ZM8 1.5v1.2M8 13.3v1.2M1.5 8h1.2M13.3 8h1.2M3.4 3.4l.9.9M11.7 11.7l.9.9M3.4 12.6l.9-.9M11.7 4.3l.9-.9",
  upstreams: "M5.8 2v3M10.2 2v3M3.8 5h8.4v2.5a4.2 4.2 0 0 1-8.4 0ZM8 11.7v2.6",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
