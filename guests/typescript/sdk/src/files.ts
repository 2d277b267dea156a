// Files in the binding's roots, by their guest paths. Each function blocks.

import { ServiceError } from "./error.ts";
import { host } from "./host.ts";

export type Kind = "file" | "folder" | "link" | "other";

export interface Entry {
  name: string;
  kind: Kind;
}

export interface Info {
  kind: Kind;
  /** In bytes. */
  size: number;
  modified?: Date;
}

export interface Import {
  roots(): string[];
  read(path: string): Uint8Array;
  write(path: string, bytes: Uint8Array, mode: "replace" | "append"): void;
  list(path: string): Entry[];
  info(path: string): Info;
  makeFolder(path: string): void;
  remove(path: string): void;
  rename(from: string, to: string): void;
}

/** The guest paths of the binding's roots. */
export function roots(): string[] {
  return host().files.roots();
}

export function readBytes(path: string): Uint8Array {
  return attempt(`read ${path}`, () => host().files.read(path));
}

/** Reads UTF-8, without its byte-order mark if it has one. */
export function readText(path: string): string {
  const bytes = readBytes(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw ServiceError.failed(`cannot read ${path}: it is not UTF-8 text`);
  }
}

/** Creates or replaces a file, in a folder that exists. */
export function write(path: string, data: string | Uint8Array): void {
  attempt(`write ${path}`, () => host().files.write(path, toBytes(data), "replace"));
}

/** Adds to the end of a file, which is created if it is missing. */
export function append(path: string, data: string | Uint8Array): void {
  attempt(`write ${path}`, () => host().files.write(path, toBytes(data), "append"));
}

/** What a folder holds, sorted by name. */
export function list(path: string): Entry[] {
  const entries = attempt(`list ${path}`, () => host().files.list(path));
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Describes a file or folder, following links. It is `undefined` if there is none. */
export function info(path: string): Info | undefined {
  try {
    return attempt(`look at ${path}`, () => host().files.info(path));
  } catch (error) {
    if (error instanceof ServiceError && error.kind === "not-found") return undefined;
    throw error;
  }
}

/** Creates a folder and any above it that are missing. It may exist already. */
export function makeFolder(path: string): void {
  if (info(path)?.kind === "folder") return;
  const parent = path.replace(/\/?[^/]*\/*$/, "");
  if (parent) makeFolder(parent);
  attempt(`create ${path}`, () => host().files.makeFolder(path));
}

/** Removes a file, a link or an empty folder. */
export function remove(path: string): void {
  attempt(`remove ${path}`, () => host().files.remove(path));
}

/** Moves a file or folder. A file at `to` is replaced. */
export function rename(from: string, to: string): void {
  attempt(`move ${from} to ${to}`, () => host().files.rename(from, to));
}

function toBytes(data: string | Uint8Array): Uint8Array {
  if (typeof data === "string") return new TextEncoder().encode(data);
  if (data instanceof Uint8Array) return data;
  throw new TypeError("a file's contents must be a string or a Uint8Array");
}

function attempt<T>(action: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    throw error instanceof ServiceError ? error.context(`cannot ${action}`) : error;
  }
}
