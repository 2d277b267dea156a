// Whole-file operations on `wasi:filesystem`.

import { getDirectories } from "wasi:filesystem/preopens@0.2.12";

import type { Entry, Import, Info, Kind } from "../src/files.ts";
import { fileError, locate } from "../src/roots.ts";

const CHUNK_BYTES = 1 << 20;
const FOLLOW = { symlinkFollow: true };
const KINDS: Record<string, Kind> = {
  "regular-file": "file",
  directory: "folder",
  "symbolic-link": "link",
};

type Flags = Record<string, boolean>;

interface Stat {
  type: string;
  size: bigint;
  dataModificationTimestamp?: { seconds: bigint; nanoseconds: number };
}

interface Descriptor extends Disposable {
  openAt(links: Flags, path: string, how: Flags, access: Flags): Descriptor;
  statAt(links: Flags, path: string): Stat;
  createDirectoryAt(path: string): void;
  removeDirectoryAt(path: string): void;
  unlinkFileAt(path: string): void;
  renameAt(path: string, into: Descriptor, to: string): void;
  stat(): Stat;
  read(length: bigint, offset: bigint): [bytes: Uint8Array, isEnd: boolean];
  write(bytes: Uint8Array, offset: bigint): bigint;
  readDirectory(): Disposable & { readDirectoryEntry(): { name: string; type: string } | null };
}

let opened: Map<string, Descriptor> | undefined;

/** The roots stay open. There are none before `initialize`, so that answer is not kept. */
function openRoots(): Map<string, Descriptor> {
  if (opened?.size) return opened;
  const directories: [Descriptor, string][] = getDirectories();
  return (opened = new Map(directories.map(([root, guestPath]) => [guestPath, root])));
}

function open(path: string, how: Flags, access: Flags): Descriptor {
  const [root, within] = locate(openRoots(), path);
  return root.openAt(FOLLOW, within, how, access);
}

export const files: Import = {
  roots: (): string[] => [...openRoots().keys()],

  read(path: string): Uint8Array {
    using file = open(path, {}, { read: true });
    if (file.stat().type === "directory") throw fileError("is-directory");
    const chunks: [offset: number, bytes: Uint8Array][] = [];
    let length = 0;
    for (;;) {
      const [bytes, isEnd] = file.read(BigInt(CHUNK_BYTES), BigInt(length));
      chunks.push([length, bytes]);
      length += bytes.length;
      if (isEnd) break;
    }
    const whole = new Uint8Array(length);
    for (const [offset, bytes] of chunks) whole.set(bytes, offset);
    return whole;
  },

  write(path: string, bytes: Uint8Array, mode: "replace" | "append"): void {
    using file = open(path, { create: true, truncate: mode === "replace" }, { write: true });
    const start = mode === "append" ? file.stat().size : 0n;
    for (let done = 0; done < bytes.length;) {
      done += Number(file.write(bytes.subarray(done, done + CHUNK_BYTES), start + BigInt(done)));
    }
  },

  list(path: string): Entry[] {
    using folder = open(path, { directory: true }, { read: true });
    using stream = folder.readDirectory();
    const entries: Entry[] = [];
    for (let it = stream.readDirectoryEntry(); it; it = stream.readDirectoryEntry()) {
      entries.push({ name: it.name, kind: KINDS[it.type] ?? "other" });
    }
    return entries;
  },

  info(path: string): Info {
    const [root, within] = locate(openRoots(), path);
    const { type, size, dataModificationTimestamp: time } = root.statAt(FOLLOW, within);
    const modified = time && new Date(Number(time.seconds) * 1e3 + time.nanoseconds / 1e6);
    return { kind: KINDS[type] ?? "other", size: Number(size), modified: modified ?? undefined };
  },

  makeFolder(path: string): void {
    const [root, within] = locate(openRoots(), path);
    root.createDirectoryAt(within);
  },

  remove(path: string): void {
    const [root, within] = locate(openRoots(), path);
    if (root.statAt({}, within).type === "directory") root.removeDirectoryAt(within);
    else root.unlinkFileAt(within);
  },

  rename(from: string, to: string): void {
    const [root, within] = locate(openRoots(), from);
    root.renameAt(within, ...locate(openRoots(), to));
  },
};
