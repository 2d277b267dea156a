// Serves the mock as streamable HTTP.
import { randomUUID } from "node:crypto";
import http from "node:http";
import https from "node:https";
import { json } from "node:stream/consumers";

import { isModern, note, options } from "./options.mjs";
import { encode, receive } from "./protocol.mjs";

const SESSION = "mcp-session-id";
const keepsSessions = options.sessions && !isModern;
const sessions = new Set();

async function post(request, response) {
  const message = await json(request);
  if (keepsSessions && message.method === "initialize") {
    const session = randomUUID();
    sessions.add(session);
    response.setHeader(SESSION, session);
  } else if (keepsSessions && !sessions.has(request.headers[SESSION])) {
    return response.writeHead(request.headers[SESSION] ? 404 : 400).end();
  }
  if (isModern && message.method === "initialize") return response.writeHead(400).end();

  // Without a handshake, a client cancels by closing the request.
  response.on("close", () => isModern && !response.writableEnded && note("cancelled"));
  const send = (event) => {
    if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(`data: ${encode(event)}\n\n`);
  };
  const answer = await receive(message, { send, hangUp: () => request.socket.destroy() });
  if (!answer) return response.writeHead(202).end();
  if (options.eventStream || response.headersSent) {
    send(answer);
    return response.end();
  }
  return response.writeHead(200, { "content-type": "application/json" }).end(encode(answer));
}

function route(request, response) {
  if (options.token && request.headers.authorization !== `Bearer ${options.token}`) {
    return response.writeHead(401).end();
  }
  if (request.method === "POST") return post(request, response);
  if (request.method !== "DELETE") return response.writeHead(405).end();
  if (sessions.delete(request.headers[SESSION])) note("session deleted");
  return response.end();
}

const server = options.tls ? https.createServer(options.tls, route) : http.createServer(route);
server.keepAliveTimeout = 0;
server.listen();
