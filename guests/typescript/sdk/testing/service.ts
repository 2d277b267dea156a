// Calls a service as the host does: by name, through JSON, and against its schemas.

import { createRequire } from "node:module";

import * as binding from "../src/binding.ts";
import type { Dispatcher } from "../src/dispatcher.ts";
import { fromFailure, ServiceError, toFailure, type ErrorKind } from "../src/error.ts";
import { fromOptionalJson, toJson, type JsonObject } from "../src/json.ts";
import { decodeMethod, type Method } from "../src/method.ts";
import { decodeOutput, type Output } from "../src/output.ts";

type Enter = <T>(run: () => Promise<T>) => Promise<T>;

interface Validator {
  validate(schema: JsonObject, value: unknown): boolean;
  errors: { instancePath: string; message: string; params: { additionalProperty?: string } }[];
}

// The validator is among the SDK's tools, and so need not be among the project's dependencies.
const requireTool = createRequire(new URL("../../.paddock/tooling/", import.meta.url));
const Ajv: new (options: object) => Validator = requireTool("ajv/dist/2020");
const ajv = new Ajv({
  strict: false,
  ownProperties: true,
  validateFormats: false,
  validateSchema: false,
});

/** An initialized instance. Each function rejects with the `ServiceError` that the host would get. */
export class RunningService<S extends object> {
  readonly #dispatcher: Dispatcher<S>;
  readonly #enter: Enter;

  private constructor(dispatcher: Dispatcher<S>, enter: Enter) {
    this.#dispatcher = dispatcher;
    this.#enter = enter;
  }

  static async start<S extends object>(
    dispatcher: Dispatcher<S>,
    enter: Enter,
  ): Promise<RunningService<S>> {
    const service = new RunningService(dispatcher, enter);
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

function check(
  schema: JsonObject | undefined,
  value: unknown,
  what: string,
  kind: ErrorKind,
): void {
  if (!schema || ajv.validate(schema, value)) return;
  const problems = ajv.errors.map(({ instancePath, message, params }) => {
    const key = params.additionalProperty ? ` (${params.additionalProperty})` : "";
    return `${what}${instancePath} ${message}${key}`;
  });
  throw new ServiceError(kind, problems.join("; "));
}
