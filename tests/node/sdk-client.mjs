// Starts the command in its arguments with the official SDK's client, and makes the requests that
// arrive on standard input through it, so that the SDK checks every answer.
import { createInterface } from "node:readline";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "sdk-client", version: "1.0.0" });
const write = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

const methods = {
  async initialize() {
    await client.connect(new StdioClientTransport({ command, args, env: process.env }));
    return { serverInfo: client.getServerVersion(), instructions: client.getInstructions() };
  },
  ping: () => client.ping(),
  "tools/list": () => client.listTools(),
  "tools/call": (params) => client.callTool(params),
};

client.setNotificationHandler(ToolListChangedNotificationSchema, write);
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  methods[method](params).then(
    (result) => write({ id, result }),
    ({ code, message }) => write({ id, error: { code, message } }),
  );
}
await client.close();
