// Calls a service as the host does: by name, through JSON, and against its schemas.

import * as binding from "../src/binding.ts";
import type { Dispatcher } from "../src/dispatcher.ts";
import { fromFailure, ServiceError, toFailure } from "../src/error.ts";
import { fromOptionalJson, toJson, type JsonObject } from "../src/json.ts";
import { decodeMethod, type Method } from "../src/method.ts";
import type { ListedResource, Prompt, ResourceTemplate } from "../src/offers.ts";
import { decodeContent, decodeOutput, type Content, type Output } from "../src/output.ts";
import { check } from "./schemas.ts";
import type { FakeTimers } from "./timers.ts";

type Enter = <T>(run: () => Promise<T>) => Promise<T>;

/** An initialized instance. Each function rejects with the `ServiceError` that the host would get. */
export class RunningService<S extends object> {
  readonly #dispatcher: Dispatcher<S>;
  readonly #timers: FakeTimers;
  readonly #enter: Enter;

  private constructor(dispatcher: Dispatcher<S>, timers: FakeTimers, enter: Enter) {
    this.#dispatcher = dispatcher;
    this.#timers = timers;
    this.#enter = enter;
  }

  static async start<S extends object>(
    dispatcher: Dispatcher<S>,
    timers: FakeTimers,
    enter: Enter,
  ): Promise<RunningService<S>> {
    const service = new RunningService(dispatcher, timers, enter);
    await service.#run(() => {
      const schema = fromOptionalJson<JsonObject>(dispatcher.identity.configSchema);
      check(schema, binding.config(), "config", "invalid");
      return dispatcher.initialize();
    });
    return service;
  }

  /** The object itself, for calling its functions directly. */
  get instance(): S {
    return this.#dispatcher.instance;
  }

  /** Calls a method, such as `ToGreet`, with its arguments by name. */
  async call(name: string, args: object = {}): Promise<Output> {
    const method = (await this.methods()).find((it) => it.name === name);
    if (!method) throw ServiceError.notFound(`there is no method \`${name}\``);
    const json = toJson(args);
    check(method.inputSchema, JSON.parse(json), "arguments", "invalid");
    const output = decodeOutput(await this.#run(() => this.#dispatcher.invoke(name, json)));
    check(method.outputSchema, output.structured, "result", "failed");
    return output;
  }

  async methods(): Promise<Method[]> {
    return (await this.#run(() => this.#dispatcher.methods())).map(decodeMethod);
  }

  instructions(): Promise<string> {
    return this.#run(() => this.#dispatcher.instructions());
  }

  async resources(): Promise<ListedResource[]> {
    return JSON.parse(await this.#run(() => this.#dispatcher.list("resources")));
  }

  async resourceTemplates(): Promise<ResourceTemplate[]> {
    return JSON.parse(await this.#run(() => this.#dispatcher.list("resourceTemplates")));
  }

  /** Reads a resource, by the service's own URI for it. */
  async readResource(uri: string): Promise<Content[]> {
    return (await this.#run(() => this.#dispatcher.readResource(uri))).map(decodeContent);
  }

  async prompts(): Promise<Prompt[]> {
    return JSON.parse(await this.#run(() => this.#dispatcher.list("prompts")));
  }

  /** Fills a listed prompt, and returns MCP's form of it, which has its `messages`. */
  async getPrompt(name: string, args: Record<string, string> = {}): Promise<JsonObject> {
    const prompt = (await this.prompts()).find((it) => it.name === name);
    if (!prompt) throw ServiceError.notFound(`there is no prompt \`${name}\``);
    const required = (prompt.arguments ?? []).filter((it) => it.required).map((it) => it.name);
    check({ required }, args, "arguments", "invalid");
    return JSON.parse(await this.#run(() => this.#dispatcher.getPrompt(name, toJson(args))));
  }

  /** Sends the web module a request as `fetch` would, for a URL such as `/a?b=c`. */
  async web(url: string, init?: RequestInit): Promise<Response> {
    const sent = new Request("http://test.invalid", init);
    const bytes = new Uint8Array(await sent.arrayBuffer());
    const request = { method: sent.method, url, headers: [...sent.headers], body: bytes };
    const { status, headers, body } = await this.#run(() => this.#dispatcher.web(request));
    return new Response(body.length > 0 ? body : null, { status, headers });
  }

  /** Fires a timer now, whenever it is due. It is spent if that succeeds, unless it is a cron's. */
  wake(timer: string, { missed = false } = {}): Promise<void> {
    return this.#run(() => this.#timers.fire(timer, missed, (it) => this.#dispatcher.wake(it)));
  }

  stop(): Promise<void> {
    return this.#run(() => this.#dispatcher.stop());
  }

  async #run<T>(run: () => Promise<T>): Promise<T> {
    try {
      return await this.#enter(run);
    } catch (cause) {
      // The cause keeps the original stack, for the runner to show.
      throw Object.assign(fromFailure(toFailure(cause)), { cause });
    }
  }
}
