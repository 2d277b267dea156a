// Plays the agent: starts `paddock serve` as any MCP client does, and makes three calls.
import { resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const here = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
const say = (/** @type {string} */ text) => process.stdout.write(`${text}\n`);

const client = new Client({ name: "demo", version: "1" });
await client.connect(
  new StdioClientTransport({
    command: resolve(process.argv[2]),
    args: ["--config", here("paddock.toml"), "serve"],
    env: { PATH: process.env.PATH ?? "", PADDOCK_HOME: here(".home"), PADDOCK_LOG: "error" },
  }),
);

say("\nThe agent sees the tools of demo/paddock.toml:");
for (const tool of (await client.listTools()).tools) say(`  ${tool.name}`);

const calls = [
  {
    title: "Allowed: the wiki searches the one folder that it was granted.",
    name: "WikiService_ToSearchWiki",
    arguments: { query: "roll back" },
  },
  {
    title: "Through the bridge: a wrapper calls the reference filesystem server.",
    name: "McpService_Project_ToReadTextFile",
    arguments: { path: "plan.txt" },
  },
  {
    title: "Denied: that server can write files, and this binding may not ask it to.",
    name: "McpService_Project_ToCallTool",
    arguments: { name: "write_file", arguments: { path: "plan.txt", content: "" } },
    fails: true,
  },
];
for (const { title, fails = false, ...call } of calls) {
  const result = await client.callTool(call);
  say(`\n${title}\n  > ${call.name} ${JSON.stringify(call.arguments)}`);
  for (const block of result.content) say(`  < ${block.text.trim()}`);
  if (Boolean(result.isError) !== fails) process.exitCode = 1;
}
await client.close();
