// The mock's side of MCP, apart from any transport.
import { isModern, note, options } from "./options.mjs";
import { elicit } from "./talk.mjs";
import { callTool, listTools } from "./tools.mjs";

const META = "io.modelcontextprotocol/";
const TOOLS_CHANGED = "notifications/tools/list_changed";
const serverInfo = { name: "mock", version: "1.0.0" };
const about = { capabilities: { tools: { listChanged: true } }, instructions: options.instructions };
const uncached = isModern ? { ttlMs: 0, cacheScope: "private" } : {};
const never = new Promise(() => {});
const questions = new Map();
const subscribers = [];
let clientCapabilities = {};

const common = {
  "tools/call": callTool,
  "tools/list": async ({ cursor }, call) => {
    if (options.askOnList) await elicit({ message: "May I list?" }, call);
    if (options.failingLists-- > 0) throw { message: "No list today" };
    const [all, start] = [listTools(), Number(cursor ?? 0)];
    const end = start + options.pageSize;
    const nextCursor = end < all.length ? String(end) : undefined;
    return { tools: all.slice(start, end), nextCursor, ...uncached };
  },
};

const old = {
  ...common,
  initialize: ({ capabilities }) => {
    note("handshake");
    clientCapabilities = capabilities;
    return { protocolVersion: options.revision, serverInfo, ...about };
  },
  ping: () => (options.pingError ? Promise.reject(options.pingError) : {}),
  ...{
    ignore: { "server/discover": () => never },
    exit: { "server/discover": () => process.exit(1) },
  }[options.onDiscover],
};

const modern = {
  ...common,
  "server/discover": () => {
    const _meta = { [`${META}serverInfo`]: serverInfo };
    return { supportedVersions: [options.revision], ...about, ...uncached, _meta };
  },
  "subscriptions/listen": ({ notifications }, { id, send }) => {
    const _meta = { [`${META}subscriptionId`]: id };
    send({ method: "notifications/subscriptions/acknowledged", params: { notifications, _meta } });
    subscribers.push(() => send({ method: TOOLS_CHANGED, params: { _meta } }));
    note("subscribed");
    return never;
  },
};

async function answer({ id, method, params = {} }, { send, hangUp }) {
  const handler = (isModern ? modern : old)[method];
  if (!handler) throw { code: -32601, message: `Method not found: ${method}` };
  if (isModern && params._meta?.[`${META}protocolVersion`] !== options.revision) {
    throw { code: -32602, message: "The request does not name its revision" };
  }
  const result = await handler(params, {
    id,
    params,
    send,
    hangUp,
    capabilities: isModern ? params._meta[`${META}clientCapabilities`] : clientCapabilities,
    announceTools: () =>
      isModern ? subscribers.forEach((tell) => tell()) : send({ method: TOOLS_CHANGED }),
    ask: (method, params) =>
      new Promise((resolve) => {
        const id = `question-${questions.size}`;
        questions.set(id, resolve);
        send({ id, method, params });
      }),
  });
  return isModern ? { resultType: "complete", ...result } : result;
}

// Resolves to the response, if the message is a request. `channel.send` goes out before it.
export async function receive(message, channel) {
  const { id, method } = message;
  if (options.mute) return never;
  if (method === "notifications/cancelled") note("cancelled");
  if (method === undefined) questions.get(id)(message.result ?? { action: "error" });
  if (method === undefined || id === undefined) return undefined;
  return answer(message, channel).then(
    (result) => ({ id, result }),
    ({ code = -32603, message }) => ({ id, error: { code, message } }),
  );
}

export function encode(message) {
  return JSON.stringify({ jsonrpc: "2.0", ...message });
}
