// Preloaded into the suite, whose servers would otherwise listen on every address.
import dns from "node:dns";
import net from "node:net";

const { listen } = net.Server.prototype;
const { lookup } = dns;

net.Server.prototype.listen = function (port, ...rest) {
  // Scenarios read their port at once, so the address must be found without a wait.
  dns.lookup = (address, _, found) => found(null, [{ address, family: 4 }]);
  try {
    return listen.call(this, port, "127.0.0.1", rest.find((it) => typeof it === "function"));
  } finally {
    dns.lookup = lookup;
  }
};
