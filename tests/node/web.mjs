// An HTTP or HTTPS server that logs each request and answers with a description of it.
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";

const { tls } = JSON.parse(process.argv[2]);

async function answer(request, response) {
  const { method, url, headers, socket } = request;
  console.error(`event: ${method} ${url}`);
  const query = new URL(url, "http://localhost").searchParams;
  if (query.has("hang")) return;
  if (query.has("redirect")) {
    response.writeHead(307, { location: query.get("redirect") }).end();
    return;
  }
  const body = await text(request);
  response.writeHead(Number(query.get("status") ?? 200), { "content-type": "application/json" });
  response.end(JSON.stringify({ method, url, headers, body, connection: socket.remotePort }));
}

const server = tls ? https.createServer(tls, answer) : http.createServer(answer);
server.keepAliveTimeout = 0;
server.listen();
