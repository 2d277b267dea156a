// The mock's tools. Each gets its arguments and the call (see `answer` in protocol.mjs).
import { isModern, note, options } from "./options.mjs";
import { askByRetry, elicit, report } from "./talk.mjs";

export const text = (value) => ({ content: [{ type: "text", text: value }] });
const data = (value) => ({ ...text(JSON.stringify(value)), structuredContent: value });
const shout = (line) => new Promise((done) => process.stderr.write(`${line}\n`, done));
const held = [];

export const tools = {
  echo: (args) => text(args.text),
  reply: (result) => result,
  refuse: (error) => Promise.reject(error),
  image: ({ bytes }) => {
    const image = Buffer.alloc(bytes, "abc").toString("base64");
    return { content: [{ type: "image", mimeType: "image/png", data: image }] };
  },
  describe: () => {
    const { pid, argv, env } = process;
    return data({ label: options.label, pid, args: argv.slice(3), cwd: process.cwd(), env });
  },
  hold: (args) => {
    note(`holding ${args.text}`);
    return new Promise((resolve) => held.push(() => resolve(text(args.text))));
  },
  // Newest first, so that answers come in another order than their requests.
  release: () => {
    const all = held.splice(0).reverse();
    all.forEach((release) => release());
    return text(String(all.length));
  },
  chatter: async ({ bytes, lastLine, exit }) => {
    await shout(`${"-".repeat(63)}\n`.repeat(bytes / 64) + lastLine);
    return exit ? process.exit(exit) : text("done");
  },
  hang_up: (_, call) => new Promise(() => call.hangUp()),
  roots: async (_, call) => {
    if (!call.capabilities.roots) return data({ roots: null });
    if (!isModern) return data(await call.ask("roots/list"));
    const { inputResponses, requestState } = call.params;
    if (requestState === "asked") return data(inputResponses.where);
    const inputRequests = { where: { method: "roots/list" } };
    return { resultType: "input_required", inputRequests, requestState: "asked" };
  },
  progress: ({ steps, hold }, call) => {
    for (let step = 1; step <= steps; step++) report(step, steps, call);
    return hold ? tools.hold({ text: hold }) : text("done");
  },
  ask: async (question, call) => {
    if (!isModern) return data(await elicit(question, call));
    const answer = call.params.requestState === "asked" && call.params.inputResponses.who;
    return answer ? data(answer) : askByRetry("who", question);
  },
  // Before MODERN. It does not wait for the answers.
  ask_and_hold: ({ messages }, call) => {
    messages.forEach((message) => elicit({ message }, call));
    return tools.hold({ text: "unanswered" });
  },
  add_tool: ({ name }, call) => {
    options.moreTools.push({ name, inputSchema: { type: "object" } });
    call.announceTools();
    return text("added");
  },
};

const echo = {
  description: "Returns the text.",
  inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  annotations: { readOnlyHint: true },
};

export function listTools() {
  const describe = (name) => ({ name, inputSchema: { type: "object" }, ...{ echo }[name] });
  return [...Object.keys(tools).map(describe), ...options.moreTools];
}

export function callTool({ name, arguments: args }, call) {
  note(`call ${name}`);
  if (Object.hasOwn(tools, name)) return tools[name](args, call);
  if (options.moreTools.some((tool) => tool.name === name)) return text(name);
  throw { code: -32602, message: `Unknown tool: ${name}` };
}
