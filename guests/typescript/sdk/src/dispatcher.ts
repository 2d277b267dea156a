// Runs the contract's functions on one instance of a service's class.

import * as binding from "./binding.ts";
import type * as contract from "./contract.ts";
import type { DeclaredMethod, Definition } from "./definition.ts";
import { ServiceError } from "./error.ts";
import { encodeIdentity, type Identity } from "./identity.ts";
import { toText, type JsonObject } from "./json.ts";
import { encodeMethod, type Method } from "./method.ts";
import { encodeOutput, Output } from "./output.ts";

export type ServiceClass<S extends object = object> = new () => S;

interface Hooks {
  initialize?(config: unknown): unknown;
  instructions?(): string | Promise<string>;
  stop?(): unknown;
  dynamicMethods?(declared: Method[]): Method[] | Promise<Method[]>;
  invokeDynamic?(method: string, args: JsonObject): unknown;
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
    const dynamic = this.#having("invokeDynamic");
    if (!dynamic) throw ServiceError.notFound(`there is no method \`${name}\``);
    return encodeOutput(Output.from(await dynamic.invokeDynamic(name, args)));
  }

  async instructions(): Promise<string> {
    const text = await this.#having("instructions")?.instructions();
    return toText(text ?? "", "what `instructions` returns");
  }

  async stop(): Promise<void> {
    await this.#having("stop")?.stop();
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
