// The mock's script, from the JSON in its first argument, and its log.

export const MODERN = "2026-07-28";

export const options = {
  transport: "stdio", // or "http"
  revision: "2025-11-25", // the only one that it speaks
  label: "mock", // what `describe` calls it
  instructions: undefined,
  moreTools: [], // listed as they are; each returns its own name
  pageSize: 1000,
  failingLists: 0, // how many listings of its tools fail before one works
  askOnList: false, // before MODERN: asks a question before it lists its tools
  pingError: undefined, // { code, message }
  onDiscover: "refuse", // before MODERN; or "ignore", "exit"
  mute: false, // never answers
  banner: undefined, // stdio: a line printed before any message
  lastWords: undefined, // stdio: prints this to standard error and exits at once
  stubborn: false, // stdio: outlives its input and ignores SIGTERM
  sessions: true, // http, before MODERN
  eventStream: false, // http: answers in a stream rather than as JSON
  token: undefined, // http: the bearer token that it insists on
  tls: undefined, // http: { key, cert }
  ...JSON.parse(process.argv[2]),
};

export const isModern = options.revision === MODERN;

export function note(event) {
  console.error(`event: ${event}`);
}
