// An HTTP server that logs each request's credentials, and sends them back as its path says.
import http from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const base64 = (text) => Buffer.from(text).toString("base64");
const lowerHex = (text) => encodeURIComponent(text).replace(/%../g, (it) => it.toLowerCase());

const ways = {
  plain: (token, response) => response.end(token),
  json: (token, response) => response.end(JSON.stringify(token)),
  percent: (token, response) => response.end(encodeURIComponent(token)),
  "lower-percent": (token, response) => response.end(lowerHex(token)),
  base64: (token, response) => response.end(base64(token)),
  "base64-header": (token, response) => response.end(base64(`Bearer ${token}`)),
  header: (token, response) => response.writeHead(200, { "x-seen": `<${token}>` }).end(),
  gzip: (token, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(token)),
  "gzip-transfer": (token, response) =>
    response.writeHead(200, { "transfer-encoding": "gzip, chunked" }).end(gzipSync(token)),
  trickle: async (token, response) => {
    for (const character of `<${token}>`) {
      response.write(character);
      await pause(2);
    }
    response.end();
  },
  stall: (_, response) => response.write("the start"),
};

let remembered = "";

function answer({ url, headers }, response) {
  console.error(`event: ${JSON.stringify({ url, headers })}`);
  remembered = headers.authorization?.replace("Bearer ", "") ?? remembered;
  const way = ways[url.split("/").at(-1)];
  return way ? way(remembered, response) : response.end(JSON.stringify({ url, headers }));
}

http.createServer(answer).listen();
