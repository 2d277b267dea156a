// Stands in front of a registry, and passes its answers on in the way that its input last named.
import http from "node:http";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";

const { registry } = JSON.parse(process.argv[2]);
const half = (body) => body.subarray(0, body.length >> 1);

function forward(request, authorization = request.headers.authorization) {
  const headers = { ...request.headers, ...(authorization && { authorization }) };
  const url = `http://${registry}${request.url}`;
  return new Promise((done) =>
    request.pipe(http.request(url, { method: request.method, headers }, done)),
  );
}

/** A way in which `send` writes the body of each download whose path has `part`. */
const meddling = (part, send) => async (request, response, authorization) => {
  const answer = await forward(request, authorization);
  const body = await buffer(answer);
  response.writeHead(answer.statusCode, answer.headers);
  if (request.method === "GET" && request.url.includes(part)) send(body, response);
  else response.end(body);
};

const whole = meddling("/", (body, response) => response.end(body));
const cut = (body, response) => response.write(half(body), () => response.destroy());
const alter = (body, response) => response.end(body.fill(7, body.length - 1));

/** As public registries do: the password buys a token, and only the token is accepted. */
async function withTokens(request, response) {
  const { url, headers } = request;
  const [scheme, credentials] = (headers.authorization ?? "").split(" ");
  if (url.startsWith("/token")) {
    const { ok } = await fetch(`http://${registry}/v2/`, { headers });
    response.writeHead(ok ? 200 : 401).end(JSON.stringify(ok ? { token: credentials } : {}));
  } else if (scheme === "Bearer") {
    await whole(request, response, `Basic ${credentials}`);
  } else {
    const challenge = `Bearer realm="http://${headers.host}/token",service="test"`;
    response.writeHead(401, { "www-authenticate": challenge }).end();
  }
}

const ways = {
  well: whole,
  tokens: withTokens,
  unavailable: (_, response) => response.writeHead(503).end("<h1>Back soon</h1>"),
  "cut-blobs": meddling("/blobs/", cut),
  "cut-manifests": meddling("/manifests/", cut),
  "alter-blobs": meddling("/blobs/", alter),
  "stall-blobs": meddling("/blobs/", (body, response) => response.write(half(body))),
  "stall-uploads": (request, response) => request.method === "PUT" || whole(request, response),
  "drop-uploads": (request, response) =>
    request.method === "PUT" ? response.destroy() : whole(request, response),
};

let way = ways.well;
createInterface({ input: process.stdin }).on("line", (line) => (way = ways[line] ?? way));

http
  .createServer((request, response) => {
    console.error(`event: ${request.method} ${request.url}`);
    way(request, response);
  })
  .listen();
