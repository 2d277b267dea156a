// Runs the contract's functions on one instance of a service's class.

import * as binding from "./binding.ts";
import type * as contract from "./contract.ts";
import type { DeclaredMethod, Definition } from "./definition.ts";
import { ServiceError } from "./error.ts";
import { declareForms } from "./forms.ts";
import { encodeIdentity, type Identity } from "./identity.ts";
import { toText, type JsonObject } from "./json.ts";
import { encodeMethod, type Method } from "./method.ts";
import { toDate } from "./numbers.ts";
import * as offers from "./offers.ts";
import { encodeOutput, Output } from "./output.ts";
import type { WakeUp } from "./timers.ts";
import { decodeRequest, encodeResponse } from "./web.ts";

export type ServiceClass<S extends object = object> = new () => S;

/** `undefined` is for what the service does not have. */
type Found<T> = T | undefined | Promise<T | undefined>;

interface Hooks {
  initialize?(config: unknown): unknown;
  instructions?(): string | Promise<string>;
  stop?(): unknown;
  dynamicMethods?(declared: Method[]): Method[] | Promise<Method[]>;
  invokeDynamic?(method: string, args: JsonObject): unknown;
  resources?(): unknown;
  resourceTemplates?(): unknown;
  readResource?(uri: string): Found<offers.ResourceContents>;
  prompts?(): unknown;
  getPrompt?(name: string, args: JsonObject): Found<offers.FilledPrompt>;
  wake?(wakeUp: WakeUp): unknown;
  web?(request: Request): Found<Response>;
}

export class Dispatcher<S extends object = object> {
  readonly identity: contract.Identity;
  readonly #Service: ServiceClass<S>;
  readonly #declared: Map<string, DeclaredMethod>;
  readonly #defined: Definition["hooks"];
  #instance: S | undefined;

  constructor(Service: ServiceClass<S>, definition: Definition) {
    this.identity = encodeIdentity(definition, (Service as { identity?: Identity }).identity);
    this.#Service = Service;
    this.#declared = new Map(definition.methods.map((method) => [method.listed.name, method]));
    this.#defined = definition.hooks;
    declareForms(definition.forms);
  }

  /** Made on first use, so that its fields are not part of the snapshot that the build takes. */
  get instance(): S {
    return (this.#instance ??= new this.#Service());
  }

  async initialize(): Promise<void> {
    await this.#having("initialize")?.initialize(binding.config());
  }

  async methods(): Promise<contract.Method[]> {
    const declared = [...this.#declared.values()].map((method) => method.listed);
    const dynamic = this.#having("dynamicMethods");
    const listed = dynamic ? await dynamic.dynamicMethods(structuredClone(declared)) : declared;
    return Array.from(listed, encodeMethod);
  }

  async invoke(name: string, json: contract.JsonText): Promise<contract.Output> {
    const args: JsonObject = JSON.parse(json);
    const method = this.#declared.get(name);
    if (method) return encodeOutput(await this.#invokeDeclared(method, args));
    const dynamic = this.#having("invokeDynamic") ?? missing(`method \`${name}\``);
    return encodeOutput(Output.from(await dynamic.invokeDynamic(name, args)));
  }

  async instructions(): Promise<string> {
    const text = await this.#having("instructions")?.instructions();
    return toText(text ?? "", "what `instructions` returns");
  }

  async stop(): Promise<void> {
    await this.#having("stop")?.stop();
  }

  async list(hook: "resources" | "resourceTemplates" | "prompts"): Promise<contract.JsonText> {
    const service = this.#having(hook);
    return offers.encodeListing(hook, service ? await service[hook]() : []);
  }

  async readResource(uri: string): Promise<contract.Content[]> {
    const read = await this.#having("readResource")?.readResource(uri);
    return offers.encodeContents(read ?? missing(`resource \`${uri}\``));
  }

  async getPrompt(name: string, json: contract.JsonText): Promise<contract.JsonText> {
    const filled = await this.#having("getPrompt")?.getPrompt(name, JSON.parse(json));
    return offers.encodePrompt(filled ?? missing(`prompt \`${name}\``));
  }

  async wake({ name, payload, due, attempt, missed }: contract.WakeUp): Promise<void> {
    const service = this.#having("wake") ?? missing("hook `wake`");
    await service.wake({ name, payload: JSON.parse(payload), due: toDate(due), attempt, missed });
  }

  async web(request: contract.Request): Promise<contract.Response> {
    const response = await this.#having("web")?.web(decodeRequest(request));
    return encodeResponse(response ?? missing("such page"));
  }

  async #invokeDeclared(method: DeclaredMethod, args: JsonObject): Promise<Output> {
    const { instance } = this;
    const values = method.parameters.map((it) => (Object.hasOwn(args, it) ? args[it] : undefined));
    const run = Reflect.get(instance, method.property) as (...values: unknown[]) => unknown;
    const returned = await run.apply(instance, values);
    return method.listed.outputSchema ? Output.data(returned) : Output.from(returned);
  }

  #having(hook: keyof Hooks): Required<Hooks> | undefined {
    const { instance } = this;
    return this.#defined.includes(hook) ? (instance as Required<Hooks>) : undefined;
  }
}

function missing(what: string): never {
  throw ServiceError.notFound(`there is no ${what}`);
}
