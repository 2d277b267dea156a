// The client that the suite tests: Paddock's bridge, bound to the scenario's server. This only asks
// it to use all that the server offers, so every message that the suite sees is the host's own.
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const SAMPLES = { string: "a", number: 2, integer: 3, boolean: true, array: [], object: {} };
const { PADDOCK_BIN, PADDOCK_HOME, MCP_CONFORMANCE_CONTEXT = "{}" } = process.env;

async function writeConfig(url) {
  if (url.hostname !== "localhost") throw new Error(`${url} is not one of the suite's servers`);
  url.hostname = "127.0.0.1";
  const path = join(await mkdtemp(join(PADDOCK_HOME, "scenario-")), "paddock.toml");
  const lines = [
    "[bindings.Suite]",
    'component = "builtin:mcp"',
    'config = { expose = ["*"] }',
    `mcp.server = { url = "${url}", timeout = "10s" }`,
  ];
  await writeFile(path, lines.join("\n"));
  return path;
}

function sampleCall({ name, inputSchema: { required = [], properties } }) {
  const sample = (key) => [key, SAMPLES[properties[key].type] ?? "a"];
  return { name, arguments: Object.fromEntries(required.map(sample)) };
}

// Many scenarios' servers lack a method, so it is for the suite to say what a failure means.
async function bridge(method, args = {}) {
  const result = await client.callTool({ name: `McpService_Suite_${method}`, arguments: args });
  console.log(method, JSON.stringify(args), JSON.stringify(result.content));
  return result.structuredContent ?? {};
}

const args = ["--config", await writeConfig(new URL(process.argv[2])), "serve"];
const client = new Client({ name: "driver", version: "1.0.0" }, { capabilities: { elicitation: {} } });
// Nothing is filled in, since that is the host's job.
client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: {} }));
await client.connect(new StdioClientTransport({ command: PADDOCK_BIN, args, env: { PADDOCK_HOME } }));

const { tools = [] } = await bridge("ToListServerTools");
const { toolCalls = tools.map(sampleCall) } = JSON.parse(MCP_CONFORMANCE_CONTEXT);
for (const call of toolCalls) await bridge("ToCallTool", call);
const { resources = [] } = await bridge("ToListResources");
for (const { uri } of resources) await bridge("ToReadResource", { uri });
const { prompts = [] } = await bridge("ToListPrompts");
for (const { name } of prompts) await bridge("ToGetPrompt", { name });
await client.close();
