// Fake roots, held in memory.

import { posix } from "node:path";

import type { Entry, Import, Info } from "../src/files.ts";
import { fileError, locate } from "../src/roots.ts";

export interface FilesSetup {
  /** Each root by its guest path, with its files by their paths within it. */
  roots?: Record<string, { write?: boolean; files?: Record<string, string | Uint8Array> }>;
}

/** A folder has no bytes. */
interface Item {
  bytes?: Uint8Array;
  modified: Date;
}

export class FakeFiles implements Import {
  readonly #roots = new Map<string, { path: string; write: boolean }>();
  readonly #items = new Map<string, Item>();

  constructor({ roots = {} }: FilesSetup) {
    for (const [guestPath, { write = false, files = {} }] of Object.entries(roots)) {
      const root = posix.resolve("/", guestPath);
      this.#roots.set(root, { path: root, write });
      this.#put(root);
      for (const [name, data] of Object.entries(files)) {
        const path = posix.join(root, name);
        this.#put(path, Uint8Array.from(Buffer.from(data)));
        for (let it = posix.dirname(path); !this.#items.has(it); it = posix.dirname(it))
          this.#put(it);
      }
    }
  }

  roots(): string[] {
    return [...this.#roots.keys()];
  }

  read(path: string): Uint8Array {
    const { bytes } = this.#get(this.#resolve(path, "read"));
    if (!bytes) throw fileError("is-directory");
    return bytes.slice();
  }

  write(path: string, bytes: Uint8Array, mode: "replace" | "append"): void {
    const file = this.#resolve(path, "write");
    const before = this.#items.has(file) ? this.read(file) : new Uint8Array();
    this.#requireFolder(posix.dirname(file));
    this.#put(file, Uint8Array.from(mode === "append" ? Buffer.concat([before, bytes]) : bytes));
  }

  list(path: string): Entry[] {
    const folder = this.#resolve(path, "read");
    this.#requireFolder(folder);
    return [...this.#items.keys()]
      .filter((it) => it !== folder && posix.dirname(it) === folder)
      .map((it) => ({ name: posix.basename(it), kind: this.info(it).kind }));
  }

  info(path: string): Info {
    const { bytes, modified } = this.#get(this.#resolve(path, "read"));
    return { kind: bytes ? "file" : "folder", size: bytes?.length ?? 0, modified };
  }

  makeFolder(path: string): void {
    const folder = this.#resolve(path, "write");
    if (this.#items.has(folder)) throw fileError("exist");
    this.#requireFolder(posix.dirname(folder));
    this.#put(folder);
  }

  remove(path: string): void {
    const target = this.#resolve(path, "write");
    if (!this.#get(target).bytes && this.list(target).length > 0) throw fileError("not-empty");
    if (this.#roots.has(target)) throw fileError("invalid");
    this.#items.delete(target);
  }

  rename(from: string, to: string): void {
    const [source, target] = [this.#resolve(from, "write"), this.#resolve(to, "write")];
    const isFile = this.#get(source).bytes !== undefined;
    if (source === target) return;
    if (target.startsWith(`${source}/`)) throw fileError("invalid");
    this.#requireFolder(posix.dirname(target));
    const replaced = this.#items.get(target);
    if (replaced && isFile !== (replaced.bytes !== undefined)) {
      throw fileError(isFile ? "is-directory" : "not-directory");
    }
    if (replaced) this.remove(target);
    for (const [path, item] of [...this.#items]) {
      if (path !== source && !path.startsWith(`${source}/`)) continue;
      this.#items.delete(path);
      this.#items.set(target + path.slice(source.length), item);
    }
  }

  #resolve(path: string, access: "read" | "write"): string {
    const [root, within] = locate(this.#roots, path);
    const leavesRoot = posix.normalize(within).split("/")[0] === "..";
    if (leavesRoot || (access === "write" && !root.write)) throw fileError("not-permitted");
    return posix.resolve(root.path, within);
  }

  #get(path: string): Item {
    const item = this.#items.get(path);
    if (!item) throw fileError("no-entry");
    return item;
  }

  #put(path: string, bytes?: Uint8Array): void {
    this.#items.set(path, { bytes, modified: new Date() });
  }

  #requireFolder(path: string): void {
    if (this.#get(path).bytes) throw fileError("not-directory");
  }
}
