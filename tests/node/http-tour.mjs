// Uses the talker through the official client, version 1 or 2, and prints what it saw.
const [url, token, version] = process.argv.slice(2);
const info = { name: "http-tour", version: "1.0.0" };
const capabilities = { elicitation: { form: {} } };

// Where the two differ.
const sdk = await {
  async v1() {
    const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
    const http = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
    const types = await import("@modelcontextprotocol/sdk/types.js");
    return {
      Transport: http.StreamableHTTPClientTransport,
      create: () => new Client(info, { capabilities }),
      question: types.ElicitRequestSchema,
      notice: types.PromptListChangedNotificationSchema,
      call: (client, params, options) => client.callTool(params, undefined, options),
      listen: () => {},
    };
  },
  async v2() {
    const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
    return {
      Transport: StreamableHTTPClientTransport,
      create: () => new Client(info, { capabilities, versionNegotiation: { mode: "auto" } }),
      question: "elicitation/create",
      notice: "notifications/prompts/list_changed",
      call: (client, params, options) => client.callTool(params, options),
      listen: (client) => client.listen({ promptsListChanged: true }),
    };
  },
}[version]();

async function connect(token) {
  const [client, headers] = [sdk.create(), { authorization: `Bearer ${token}` }];
  await client.connect(new sdk.Transport(new URL(url), { requestInit: { headers } }));
  return client;
}

const client = await connect(token);
const call = (method, args, options) =>
  sdk.call(client, { name: `TalkerService_T_${method}`, arguments: args }, options);
const seen = { revision: client.transport.protocolVersion, progress: [], questions: [] };

seen.tools = (await client.listTools()).tools.map((tool) => tool.name);
seen.count = (await call("ToCount", {})).content[0].text;
const onprogress = ({ message }) => seen.progress.push(message);
// The client drops a report that it reads together with the result.
await call("ToReportProgress", { steps: 2, ms: 200 }, { onprogress });

client.setRequestHandler(sdk.question, ({ params }) => {
  seen.questions.push(params.message);
  return { action: "accept", content: { name: "Ada", size: "large" } };
});
seen.ordered_for = (await call("ToTakeOrder", {})).structuredContent.name;

const [{ uri }] = (await client.listResources()).resources;
seen.resource = (await client.readResource({ uri })).contents[0].text;
const [{ name }] = (await client.listPrompts()).prompts;
const { messages } = await client.getPrompt({ name, arguments: { name: "Ada" } });
seen.prompt = messages[0].content.text;

const notice = new Promise((heard) => client.setNotificationHandler(sdk.notice, heard));
await sdk.listen(client);
await call("ToAddPrompt", { name: "new" });
await notice;
seen.prompts_after_notice = (await client.listPrompts()).prompts.map((prompt) => prompt.name);
await client.close();

seen.refusal = await connect("not-the-token").then(
  (admitted) => admitted.close(),
  (error) => `${error.status ?? error.code} ${error}`,
);
console.log(JSON.stringify(seen));
