// What a test imports from "#paddock/testing".

export type { LogLine } from "./binding.ts";
export { FakeHost, type Setup } from "./host.ts";
export type { FakeRequest, FakeResponse } from "./http.ts";
export type { FakeUpstream } from "./mcp.ts";
export type { Run } from "./process.ts";
export type { RunningService } from "./service.ts";
export type { Question } from "./user.ts";
