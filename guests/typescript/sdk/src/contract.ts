// The records of the WIT as the engine passes them. A `string` that holds JSON says so.

import type { ErrorKind } from "./error.ts";

export type JsonText = string;

export interface Identity {
  name: string;
  version: string;
  description: string;
  scope: string;
  autoInitialize?: boolean;
  lifetime: string;
  stateless: boolean;
  configSchema?: JsonText;
  needs: JsonText;
  offers: string[];
}

export interface Method {
  name: string;
  description: string;
  inputSchema: JsonText;
  outputSchema?: JsonText;
  annotations?: JsonText;
  extra?: JsonText;
}

export type ResourceBody = { tag: "text"; val: string } | { tag: "blob"; val: Uint8Array };

export type Content =
  | { tag: "text"; val: string }
  | { tag: "image" | "audio"; val: { mimeType: string; data: Uint8Array } }
  | { tag: "resource"; val: { uri: string; mimeType?: string; body: ResourceBody } }
  | { tag: "block"; val: JsonText };

export interface Output {
  content: Content[];
  structured?: JsonText;
  extra?: JsonText;
}

export interface Request {
  method: string;
  url: string;
  headers: [string, string][];
  body: Uint8Array;
}

export interface Response {
  status: number;
  headers: [string, string][];
  body: Uint8Array;
}

export interface Timer {
  name: string;
  payload: JsonText;
  due: bigint;
  cron?: { line: string; zone: string };
}

export interface WakeUp {
  name: string;
  payload: JsonText;
  due: bigint;
  attempt: number;
  missed: boolean;
}

export interface Command {
  program: string;
  args: string[];
  cwd?: string;
  label: string;
  keep: boolean;
  timeoutMs?: bigint;
}

export interface Status {
  id: string;
  label: string;
  started: bigint;
  ending?: { tag: "exited" | "signalled" | "timed-out"; val?: number };
  stdoutBytes: bigint;
  stderrBytes: bigint;
}

export interface Chunk {
  start: bigint;
  data: Uint8Array;
  last: boolean;
}

export interface Failure {
  kind: ErrorKind;
  message: string;
  details?: JsonText;
}
