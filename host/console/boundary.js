// What a binding can reach: as a few tags, or in full.

import { html } from "./dom.js";
import { counted } from "./format.js";
import { icon } from "./icons.js";
import { tag } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
/** @import { Grants, Upstream } from "./types.js" */
/** @import { Tone } from "./widgets.js" */

/**
 * @typedef {object} Grant
 * @property {string} what
 * @property {[Tone, string]} [mark]
 * @property {(string | false | null)[]} [notes]
 * @property {string[]} [cautions]
 */

/** @typedef {{ title: string, icon: IconName, summary: string, tone?: Tone, grants: Grant[] }} Kind */

const SHOWN_ONLY_IF_GRANTED = ["Public routes", "Host"];

/**
 * @param {Grants} grants
 * @returns {Kind[]}
 */
function kinds(grants) {
  const { fs, http, tcp, mcp, secrets, secret_store, env, ...more } = grants;
  const { process, services, public: routes, directory, interfaces, ...rest } = more;
  const isUnconfined = mcp.some((it) => it.confined === false);
  const secretsTag = secrets.length > 0 ? counted(secrets.length, "secret") : "secret store";
  /** @type {Grant[]} */
  const fromHost = [
    ...(directory
      ? [{ what: "directory", notes: ["Lists the services that its caller may see"] }]
      : []),
    ...interfaces.map((what) => ({ what })),
    // A kind of grant that is newer than this file must never pass for "nothing granted".
    ...Object.entries(rest).flatMap(([what, value]) => {
      const text = JSON.stringify(value);
      return ["null", "false", "[]", "{}"].includes(text) ? [] : { what, notes: [text] };
    }),
  ];
  return [
    {
      title: "Files",
      icon: "files",
      summary: folders(fs),
      grants: fs.map(({ host, guest, write }) => ({
        what: host,
        mark: write ? ["warn", "writable"] : ["plain", "read-only"],
        notes: [guest !== host && `Seen as ${guest}`],
      })),
    },
    {
      title: "Network",
      icon: "network",
      ...reach([...http, ...tcp]),
      grants: [...marked(http, "HTTP"), ...marked(tcp, "TCP")],
    },
    {
      title: "Upstreams",
      icon: "upstreams",
      summary: counted(mcp.length, "upstream") + (isUnconfined ? ", unconfined" : ""),
      tone: isUnconfined ? "bad" : mcp.some((it) => it.cautions.length > 0) ? "warn" : "plain",
      grants: mcp.map(upstream),
    },
    { title: "Programs", icon: "programs", ...programs(process) },
    {
      title: "Services",
      icon: "services",
      summary: `calls ${counted(new Set(services.map((it) => it.split(".")[0])).size, "binding")}`,
      grants: services.map((what) => ({ what })),
    },
    {
      title: "Public routes",
      icon: "page",
      summary: counted(routes.length, "public route"),
      tone: "warn",
      grants: routes.map((what) => ({ what, mark: ["warn", "no token needed"] })),
    },
    {
      title: "Secrets",
      icon: "secrets",
      summary: secretsTag,
      grants: [
        ...secrets.map(secret),
        ...(secret_store
          ? [{ what: "secret-store", notes: ["Lists names and adds secrets"] }]
          : []),
      ],
    },
    {
      title: "Environment",
      icon: "env",
      summary: counted(env.length, "variable"),
      grants: env.map((what) => ({ what })),
    },
    {
      title: "Host",
      icon: "host",
      summary: fromHost.map((it) => it.what).join(", "),
      grants: fromHost,
    },
  ];
}

/** @param {Grants["fs"]} roots */
function folders(roots) {
  const writable = roots.filter((it) => it.write).length;
  if (writable === 0) return counted(roots.length, "read-only folder");
  if (writable === roots.length) return counted(writable, "writable folder");
  return `${counted(roots.length, "folder")}, ${writable} writable`;
}

/**
 * A count would understate a wildcard.
 * @param {string[]} addresses
 * @returns {{ summary: string, tone?: Tone }}
 */
function reach(addresses) {
  const hosts = addresses.map((it) => it.replace(/^\w+:\/\//, ""));
  if (hosts.some((it) => /^\*(?!\.)/.test(it))) return { summary: "any host", tone: "warn" };
  if (hosts.some((it) => it.startsWith("*"))) return { summary: "many hosts" };
  return { summary: counted(hosts.length, "host") };
}

/**
 * @param {string[]} addresses
 * @param {string} protocol
 * @returns {Grant[]}
 */
function marked(addresses, protocol) {
  return addresses.map((what) => ({ what, mark: ["plain", protocol] }));
}

/**
 * @param {Upstream} upstream
 * @returns {Grant}
 */
function upstream({ name, target, tools, confined, read, cautions }) {
  const allowed = tools === null ? "every tool" : tools.join(", ") || "no tool";
  return {
    what: target,
    mark:
      confined === null
        ? ["plain", "remote"]
        : confined
          ? ["good", "confined"]
          : ["bad", "unconfined"],
    notes: [`Named ${name}; allows ${allowed}`, read.length > 0 && `Also reads ${read.join(", ")}`],
    cautions,
  };
}

/**
 * The programs share one boundary, so they are one grant.
 * @param {Grants["process"]} process
 * @returns {Omit<Kind, "title" | "icon">}
 */
function programs(process) {
  if (process === null || process.programs.length === 0) return { summary: "", grants: [] };
  const { programs, confined, read, cautions } = process;
  return {
    summary: counted(programs.length, "program") + (confined ? "" : ", unconfined"),
    tone: !confined ? "bad" : cautions.length > 0 ? "warn" : "plain",
    grants: [
      {
        what: programs.join(", "),
        mark: confined ? ["good", "confined"] : ["bad", "unconfined"],
        notes: [read.length > 0 && `Also reads ${read.join(", ")}`],
        cautions,
      },
    ],
  };
}

/**
 * @param {Grants["secrets"][number]} secret
 * @returns {Grant}
 */
function secret({ name, source, send_to, reveal }) {
  return {
    what: name,
    mark: reveal ? ["warn", "readable"] : ["good", "never revealed"],
    notes: [`From ${source}`, send_to.length > 0 && `Sent to ${send_to.join(", ")}`],
  };
}

/** @param {Grants} grants */
export function boundaryTags(grants) {
  const tags = kinds(grants)
    .filter((kind) => kind.grants.length > 0)
    .map((kind) => tag(kind.tone ?? "plain", icon(kind.icon), kind.summary));
  return html(
    "div",
    "tags",
    ...tags,
    tags.length === 0 && tag("good", icon("shield"), "Nothing granted"),
  );
}

/**
 * @param {Grants} grants
 * @returns {Child}
 */
export function boundaryInFull(grants) {
  const all = kinds(grants);
  if (all.every((kind) => kind.grants.length === 0)) {
    const rest = "It has no files, network, upstreams, programs, services, secrets or environment.";
    const text = html("p", {}, html("strong", {}, "Nothing granted. "), rest);
    return html("div", "sealed", icon("shield"), text);
  }
  const rows = all
    .filter((kind) => kind.grants.length > 0 || !SHOWN_ONLY_IF_GRANTED.includes(kind.title))
    .map((kind) => {
      const granted =
        kind.grants.length > 0 ? kind.grants.map(grantInFull) : [html("dd", "none", "None")];
      return html("div", {}, html("dt", {}, icon(kind.icon), kind.title), ...granted);
    });
  return html("dl", "facts boundary", ...rows);
}

/** @param {Grant} grant */
function grantInFull({ what, mark, notes = [], cautions = [] }) {
  return html(
    "dd",
    {},
    html("div", "grant", html("code", {}, what), mark && tag(...mark)),
    ...notes.map((note) => note && html("p", "hint", note)),
    ...cautions.map((caution) => html("p", "caution", `Caution: ${caution}`)),
  );
}
