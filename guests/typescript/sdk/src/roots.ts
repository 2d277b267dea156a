// The rules for paths and file errors that the real file system and the fake one share.

import { ServiceError, type ErrorKind } from "./error.ts";

/** WASI's error codes. */
const ERRORS: Record<string, [ErrorKind, string]> = {
  "no-entry": ["not-found", "no such file or folder"],
  access: ["denied", "permission denied"],
  "not-permitted": ["denied", "the root is read-only, or the path leaves it"],
  "read-only": ["denied", "the file system is read-only"],
  "is-directory": ["invalid", "it is a folder"],
  "not-directory": ["invalid", "it is not a folder, or is not in one"],
  "name-too-long": ["invalid", "the name is too long"],
  invalid: ["invalid", "the path is not valid"],
  exist: ["failed", "it exists already"],
  "not-empty": ["failed", "the folder is not empty"],
};

export function fileError(code: string): ServiceError {
  const [kind, message] = ERRORS[code] ?? ["failed", code.replaceAll("-", " ")];
  return new ServiceError(kind, message);
}

/** Finds the innermost root that holds a path, and the path within it. `..` is left to the host. */
export function locate<Root>(
  roots: Iterable<[guestPath: string, Root]>,
  path: string,
): [root: Root, within: string] {
  const parts = split(path);
  const [found] = Array.from(roots, ([guestPath, root]) => ({ prefix: split(guestPath), root }))
    .filter(({ prefix }) => prefix.every((part, index) => part === parts[index]))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  // The host knows these words, and adds the line of config that would grant the path.
  if (!found) throw ServiceError.denied("no such file in the binding's roots");
  return [found.root, parts.slice(found.prefix.length).join("/") || "."];
}

function split(path: string): string[] {
  return path.split("/").filter((part) => part !== "" && part !== ".");
}
