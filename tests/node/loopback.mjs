// Preloaded into every test server: keeps it on loopback and ties its life to the test's.
import net from "node:net";
import { createInterface } from "node:readline";

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (...args) {
  this.once("listening", () => console.error(`\nloopback port: ${this.address().port}.`));
  const callback = args.find((it) => typeof it === "function");
  return listen.call(this, Number(process.env.PORT), "127.0.0.1", callback);
};

// A test that reads its own line back has also read all that was logged before it.
createInterface({ input: process.stdin })
  .on("line", (line) => console.error(line))
  .on("close", () => process.exit());
