// Serves the mock on standard input and output.
import { createInterface } from "node:readline";

import { options } from "./options.mjs";
import { encode, receive } from "./protocol.mjs";

const send = (message) => console.log(encode(message));
const exit = () => process.exit(3);

if (options.lastWords) {
  console.error(options.lastWords);
  exit();
}
if (options.banner) console.log(options.banner);
if (options.stubborn) {
  process.on("SIGTERM", () => {});
  // Longer than any test waits, and still an end if the host fails to bring one.
  setTimeout(exit, 120_000);
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const response = await receive(JSON.parse(line), { send, hangUp: exit });
  if (response) send(response);
});
