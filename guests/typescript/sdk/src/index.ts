// What a service imports from "#paddock".

export * as binding from "./binding.ts";
export * as directory from "./directory.ts";
export * as env from "./env.ts";
export * as files from "./files.ts";
export * as http from "./http.ts";
export * as mcp from "./mcp.ts";
export * as process from "./process.ts";
export * as secretStore from "./secret-store.ts";
export * as secrets from "./secrets.ts";
export * as services from "./services.ts";
export * as store from "./store.ts";
export * as timers from "./timers.ts";
export * as user from "./user.ts";

export { ServiceError, type ErrorKind } from "./error.ts";
export type { Identity, Need } from "./identity.ts";
export type { Checked, Integer, Json, JsonObject } from "./json.ts";
export type { Hints, Method } from "./method.ts";
export type { ListedResource, Message, Prompt, ResourceTemplate } from "./offers.ts";
export { Output, type Content } from "./output.ts";
export { escapeHtml } from "./web.ts";
