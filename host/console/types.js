// What the host's JSON routes answer with. This file holds types only.

/** @import { Json, JsonObject } from "./json.js" */

/** @typedef {{ name: string, operator: boolean }} Client */
/** @typedef {"pending" | "completed" | "failed" | "skipped"} Initialization */
/** @typedef {{ bindings: Binding[], reload_error?: string | null }} Status */

/**
 * Only the operator is sent the optional properties.
 * @typedef {object} Binding
 * @property {string} name
 * @property {string | null} description
 * @property {string} level
 * @property {Initialization} initialization
 * @property {boolean} stopped
 * @property {boolean} pages
 * @property {Service | null} service
 * @property {string[]} tools
 * @property {string} [key]
 * @property {string} [component]
 * @property {string | null} [error]
 * @property {string[]} [warnings]
 * @property {number} [resources]
 * @property {number} [prompts]
 * @property {{ client: string, key: string, initialization: Initialization }[]} [sessions]
 * @property {{ method: string, reason: string }[]} [unprojected]
 * @property {Grants} [grants]
 */

/**
 * @typedef {object} Service
 * @property {string} name
 * @property {string} version
 * @property {string} description
 * @property {string} scope
 * @property {string} lifetime
 * @property {boolean} stateless
 * @property {number} concurrency
 */

/**
 * @typedef {object} Grants
 * @property {{ host: string, guest: string, write: boolean }[]} fs
 * @property {string[]} env
 * @property {string[]} http
 * @property {string[]} tcp
 * @property {Upstream[]} mcp
 * @property {{ name: string, source: string, send_to: string[], reveal: boolean }[]} secrets
 * @property {{ programs: string[], confined: boolean, read: string[], cautions: string[] } | null} process
 * @property {string[]} services
 * @property {string[]} public
 * @property {boolean} secret_store
 * @property {boolean} directory
 * @property {string[]} interfaces
 */

/**
 * @typedef {object} Upstream
 * @property {string} name
 * @property {string} target
 * @property {string[] | null} tools
 * @property {boolean | null} confined null unless it is a program
 * @property {string[]} read
 * @property {string[]} cautions
 */

/** @typedef {{ methods: Method[], instructions: string | null }} Surface */

/**
 * @typedef {object} Method
 * @property {string} name
 * @property {string | null} description
 * @property {string | null} tool
 * @property {Json} input_schema
 * @property {Json} output_schema
 * @property {Json} annotations
 */

/**
 * @typedef {object} Reply
 * @property {JsonObject[]} [content]
 * @property {Json} [structuredContent]
 * @property {boolean} [isError]
 * @property {{ kind: string, message: string }} [error]
 */

/** @typedef {{ time: string, client: string, session: string, binding: string, method: string }} Origin */
/** @typedef {Origin & { event: "call", duration_us: number, outcome: string }} CallEvent */
/** @typedef {Origin & { event: "denial", denied: string }} DenialEvent */
/** @typedef {CallEvent | DenialEvent} AuditEvent */
/** @typedef {{ event: "emitted", binding: string, name: string, data: Json }} EmittedEvent */

/**
 * @typedef {AuditEvent
 *   | EmittedEvent
 *   | { event: "changed", binding: string }
 *   | { event: "reload", error: string | null }
 *   | { event: "missed", count: number }} HostEvent
 */

export {};
