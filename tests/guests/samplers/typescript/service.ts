import { binding, directory, files, http, mcp, secrets, ServiceError, user } from "#paddock";
import type { Identity, Integer, JsonObject, Output } from "#paddock";
import type { ListedResource, Prompt, ResourceTemplate } from "#paddock";

import { Lasting } from "./lasting.ts";

const TOTAL = "count://total";

interface Config {
  /** What a greeting starts with. The default is "Hello". */
  greeting?: string;
}

interface Amount {
  by: Integer;
  reason?: string;
}

/** Shows what a service can do. */
export default class SamplerService extends Lasting {
  static identity: Identity = {
    needs: [
      { kind: "root", name: "/data", purpose: "Files to sample", write: true, optional: true },
      { kind: "directory", purpose: "To list the bindings", optional: true },
      { kind: "program", name: "sh", purpose: "To run scripts", optional: true },
      { kind: "service", name: "T.ToCount", purpose: "To count elsewhere", optional: true },
      { kind: "public", name: "/count", purpose: "To show the total to anyone", optional: true },
    ],
  };

  #count = 0;
  #greeting = "Hello";

  initialize(config: Config): void {
    this.#greeting = config.greeting ?? this.#greeting;
  }

  instructions(): string {
    return "Sample freely.";
  }

  resources(): ListedResource[] {
    return [{ uri: TOTAL, name: "total", mimeType: "text/plain" }];
  }

  resourceTemplates(): ResourceTemplate[] {
    return [{ uriTemplate: "count://{name}", name: "counts" }];
  }

  readResource(uri: string): string | undefined {
    return uri === TOTAL ? String(this.#count) : undefined;
  }

  prompts(): Prompt[] {
    const name = { name: "name", description: "Whom to greet.", required: true };
    return [{ name: "greet", description: "Greets someone.", arguments: [name] }];
  }

  getPrompt(_name: string, args: { name: string }): string {
    return this.toGreet(args.name);
  }

  async web(request: Request): Promise<Response | undefined> {
    const url = new URL(request.url);
    if (url.pathname !== "/count") return undefined;
    if (request.method !== "POST") return Response.json(this.#count);
    this.#count += Number((await request.formData()).get("by"));
    return Response.redirect(url.href, 303);
  }

  /**
   * Adds to the count and returns the running total.
   * @param by How much to add.
   */
  toCount(by: Integer = 1): Integer {
    return (this.#count += by);
  }

  /**
   * Greets someone with the configured greeting.
   * @param name Who to greet.
   */
  toGreet(name: string): string {
    return `${this.#greeting}, ${name}!`;
  }

  /**
   * Returns a text with its length in UTF-8.
   * @param text What to measure.
   */
  toMeasure(text: string): { bytes: Integer; text: string } {
    return { bytes: new TextEncoder().encode(text).length, text };
  }

  /**
   * Writes a file as UTF-8.
   * @param path The file to write.
   * @param text Its new contents.
   */
  toWrite(path: string, text: string): void {
    files.write(path, text);
  }

  /**
   * Returns a file's text.
   * @param path The file to read.
   */
  toRead(path: string): string {
    return files.readText(path);
  }

  /**
   * Makes an HTTP request.
   * @param url Where to send it.
   * @param body What to POST. Without one, the request is a GET.
   */
  toFetch(url: string, body?: string): { status: Integer; body: string } {
    const response = body === undefined ? http.get(url) : http.post(url, { body });
    return { status: response.status, body: response.text() };
  }

  /**
   * Calls a tool of the upstream named `server`.
   * @param tool The tool's name.
   * @param arguments_ Its arguments.
   */
  toRelay(tool: string, arguments_: JsonObject): Output {
    return mcp.upstream("server").callTool(tool, arguments_);
  }

  /**
   * Returns the value of a secret.
   * @param name The secret's name.
   */
  toReveal(name: string): string {
    return secrets.reveal(name);
  }

  /**
   * Fails with a `not-found` error.
   * @param message The error's message.
   */
  toFail(message: string): void {
    throw ServiceError.notFound(message);
  }

  /**
   * Throws an ordinary exception.
   * @param message The exception's message.
   */
  toThrow(message: string): void {
    throw new Error(message);
  }

  /** Returns random hex digits. */
  toRoll(): string {
    return Array.from({ length: 32 }, () => Math.floor(Math.random() * 16).toString(16)).join("");
  }

  /**
   * Prints a message, and logs it as a warning.
   * @param message What to say.
   */
  toLog(message: string): void {
    console.log(message);
    binding.log("warn", message);
  }

  /**
   * Asks how much to add to the count, and returns what the person did.
   * @param message The question.
   */
  toAsk(message: string): string {
    const { action, value } = user.ask<Amount>("amount", message);
    this.#count += value?.by ?? 0;
    return action;
  }

  /**
   * Reports progress, sends an event, and says that the total has changed.
   * @param message What to say.
   * @alias announce
   */
  toAnnounce(message: string): void {
    binding.progress(0.5, 2, message);
    binding.progress(2);
    binding.emit("announced", message);
    binding.resourceUpdated(TOTAL);
  }

  /** Returns the names of the host's bindings, a line for each. */
  toListBindings(): string {
    const lines = directory.bindings().map((it) => `${it.name}\n`);
    return lines.join("");
  }

  /** Sets the count to 0. */
  reset(): void {
    this.#count = 0;
  }
}
