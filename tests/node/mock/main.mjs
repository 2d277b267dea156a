// A scriptable MCP server, written on the wire format so that it can break the rules.
import { options } from "./options.mjs";

await import(`./${options.transport}.mjs`);
