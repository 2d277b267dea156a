// Finds the service's class, and sorts its members into hooks, methods and helpers.

import { relative } from "node:path";

import ts from "typescript";

import type { DeclaredMethod, Definition, Hook } from "../src/definition.ts";
import type { JsonObject } from "../src/json.ts";
import { documentation } from "./comments.ts";
import { describeForms } from "./forms.ts";
import { describeMethod, resultOf, typeOfParameter, type Member } from "./method.ts";
import { Mistake } from "./mistake.ts";
import type { Project } from "./project.ts";
import { isCallable, SchemaWriter } from "./schema.ts";

/** The parameters that each hook is called with. */
const HOOKS: Record<Hook, string[]> = {
  initialize: ["config"],
  instructions: [],
  stop: [],
  dynamicMethods: ["declared"],
  invokeDynamic: ["method", "args"],
  resources: [],
  resourceTemplates: [],
  readResource: ["uri"],
  prompts: [],
  getPrompt: ["name", "args"],
  wake: ["wakeUp"],
  web: ["request"],
};

/** The hooks that are of no use without another. */
const COMPANIONS: Partial<Record<Hook, Hook>> = {
  invokeDynamic: "dynamicMethods",
  resources: "readResource",
  resourceTemplates: "readResource",
  prompts: "getPrompt",
  getPrompt: "prompts",
};

const LISTS: Hook[] = ["dynamicMethods", "resources", "resourceTemplates", "prompts"];

/** The language calls these, so they are not meant as tools. */
const CONVERSIONS = ["toString", "toJSON", "toLocaleString", "valueOf"];

export function describeService(project: Project): Definition {
  const { program, main, manifest, sdk } = project;
  const checker = program.getTypeChecker();
  const { symbol, node } = findClass(checker, main);
  const members = publicFunctions(checker, symbol, node);
  const hooks = members.filter((it) => isHook(it.symbol.name));
  hooks.forEach((hook) => checkHook(checker, hook, hooks));

  const methods = new Map<string, DeclaredMethod>();
  for (const member of members.filter((it) => !hooks.includes(it))) {
    const method = describeMethod(checker, sdk, member);
    const { name } = method.listed;
    if (methods.has(name)) throw Mistake.at(member.node, `two methods are named ${name}`);
    methods.set(name, method);
  }
  return {
    name: node.name?.text ?? "",
    version: String(manifest.version ?? "0.0.0"),
    description: documentation(checker, symbol) || String(manifest.description ?? ""),
    configSchema: describeConfig(
      checker,
      hooks.find((it) => it.symbol.name === "initialize"),
    ),
    hooks: hooks.map((it) => it.symbol.name as Hook),
    methods: [...methods.values()],
    forms: describeForms(project),
  };
}

function findClass(
  checker: ts.TypeChecker,
  main: ts.SourceFile,
): { symbol: ts.Symbol; node: ts.ClassLikeDeclaration } {
  const module = checker.getSymbolAtLocation(main);
  const exported = module && checker.tryGetMemberInModuleExports("default", module);
  const type = exported && checker.getTypeOfSymbol(exported);
  const node = type?.symbol?.valueDeclaration;
  const constructors = type?.getConstructSignatures() ?? [];
  if (!type || !node || !ts.isClassLike(node) || constructors.length === 0) {
    const file = relative(".", main.fileName);
    throw new Mistake(
      `${file} must export the service: \`export default class NameService { ... }\``,
    );
  }
  if (node.typeParameters || hasModifier(node, ts.ModifierFlags.Abstract)) {
    throw Mistake.at(node, "a service's class is neither generic nor abstract");
  }
  const needsArguments = ({ parameters }: ts.Signature): boolean =>
    parameters.some(
      (it) => !checker.isOptionalParameter(it.valueDeclaration as ts.ParameterDeclaration),
    );
  if (constructors.every(needsArguments)) {
    throw Mistake.at(node, "the constructor gets no arguments; `initialize` gets the config");
  }
  return { symbol: type.symbol, node };
}

/** Inherited ones too. What looks like a method or a hook, and would not be one, is a mistake. */
function publicFunctions(
  checker: ts.TypeChecker,
  service: ts.Symbol,
  declaration: ts.ClassLikeDeclaration,
): Member[] {
  for (const node of declaration.members.filter((it) => hasModifier(it, ts.ModifierFlags.Static))) {
    const name = node.name?.getText() ?? "";
    if (isPublic(name, node) && looksLikeMethod(name))
      throw Mistake.at(node, `${name} cannot be static`);
  }
  const properties = checker.getDeclaredTypeOfSymbol(service).getProperties();
  return properties.flatMap((symbol) => {
    const { name, valueDeclaration: node } = symbol;
    if (!node || !isPublic(name, node)) return [];
    const type = checker.getTypeOfSymbol(symbol);
    if (!ts.isMethodDeclaration(node)) {
      if (name === "identity") throw Mistake.at(node, "write `static identity`");
      if (!isHook(name) && !(looksLikeMethod(name) && isCallable(type))) return [];
      throw Mistake.at(
        node,
        `write ${name} as a method, \`${name}(...) { ... }\`, or make it private`,
      );
    }
    const [signature, overload] = type.getCallSignatures();
    if (!signature || overload) throw Mistake.at(node, `${name} must have exactly one signature`);
    return [{ symbol, node, signature }];
  });
}

function checkHook(checker: ts.TypeChecker, hook: Member, all: Member[]): void {
  const name = hook.symbol.name as Hook;
  if (hook.signature.parameters.length > HOOKS[name].length) {
    throw Mistake.at(hook.node, `this hook is called as ${name}(${HOOKS[name].join(", ")})`);
  }
  const result = resultOf(checker, hook);
  if (name === "instructions" && !checker.isTypeAssignableTo(result, checker.getStringType())) {
    throw Mistake.at(hook.node, "instructions must return a string");
  }
  if (LISTS.includes(name) && !checker.isArrayLikeType(result)) {
    throw Mistake.at(hook.node, `${name} must return an array`);
  }
  const companion = COMPANIONS[name];
  if (companion && !all.some((it) => it.symbol.name === companion)) {
    throw Mistake.at(hook.node, `the hook ${name} needs ${companion} beside it`);
  }
}

function describeConfig(checker: ts.TypeChecker, initialize?: Member): JsonObject | undefined {
  const [parameter] = initialize?.signature.parameters ?? [];
  if (!initialize || !parameter) return undefined;
  const writer = new SchemaWriter(checker, "in", initialize.node);
  const schema = writer.member(typeOfParameter(checker, parameter), "the config");
  if (schema.type && schema.type !== "object") {
    throw Mistake.at(initialize.node, "the config is a table, so its type must be an object");
  }
  return writer.finish(schema);
}

function isHook(name: string): boolean {
  return Object.hasOwn(HOOKS, name);
}

function looksLikeMethod(name: string): boolean {
  return /^to[A-Z]/.test(name) || isHook(name);
}

function isPublic(name: string, node: ts.Declaration): boolean {
  const isHidden = hasModifier(node, ts.ModifierFlags.NonPublicAccessibilityModifier);
  return !isHidden && !/^[#_]/.test(name) && !CONVERSIONS.includes(name);
}

function hasModifier(node: ts.Declaration, flags: ts.ModifierFlags): boolean {
  return (ts.getCombinedModifierFlags(node) & flags) !== 0;
}
