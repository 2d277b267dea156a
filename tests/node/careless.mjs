// The mock on stdio, with more tools that do whatever they are asked and check nothing.
import { execFileSync, spawn } from "node:child_process";
import dgram from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { text as readAll } from "node:stream/consumers";
import { promisify } from "node:util";

import { text, tools } from "./mock/tools.mjs";

const deeds = {
  read: ({ path }) => fs.readFileSync(path, "utf8"),
  list: ({ path }) => fs.readdirSync(path).join("\n"),
  write: ({ path }) => fs.writeFileSync(path, "written"),
  truncate: ({ path }) => fs.truncateSync(path),
  remove: ({ path }) => fs.unlinkSync(path),
  symlink: ({ from, to }) => fs.symlinkSync(from, to),
  link: ({ from, to }) => fs.linkSync(from, to),
  rename: ({ from, to }) => fs.renameSync(from, to),
  variable: ({ name }) => process.env[name],
  signal: ({ pid }) => process.kill(pid, "SIGTERM"),
  run: ({ words: [command, ...args] }) => execFileSync(command, args, { encoding: "utf8" }),
  tcp: ({ port }) => readAll(net.connect(port, "127.0.0.1").end("hello")),
  udp: async ({ port }) => {
    const socket = dgram.createSocket("udp4").unref();
    const sent = promisify(socket.send).call(socket, "hello", port, "127.0.0.1");
    await Promise.race([sent, once(socket, "error").then(([error]) => Promise.reject(error))]);
  },
  unix: async ({ path }) => {
    await once(net.connect(path).unref(), "connect");
  },
  // The grandchild ends by itself, long after any test has stopped waiting.
  detach: async ({ mark }) => {
    const script = "trap '' TERM HUP; sleep 120; :";
    const child = spawn("sh", ["-c", script, mark], { detached: true, stdio: "ignore" });
    await once(child, "spawn");
    child.unref();
    return child.pid;
  },
};

for (const [name, deed] of Object.entries(deeds)) {
  tools[name] = async (args) => {
    try {
      return text(String((await deed(args)) ?? "done"));
    } catch (error) {
      return { ...text(error.message), isError: true };
    }
  };
}

await import("./mock/stdio.mjs");
