// Finds each `user.ask<Form>("name", ...)`, and writes its form's schema while the type is known.

import { isDeepStrictEqual } from "node:util";

import ts from "typescript";

import type { JsonObject } from "../src/json.ts";
import { Mistake } from "./mistake.ts";
import { isInSdk, type Project } from "./project.ts";
import { literalOf, SchemaWriter } from "./schema.ts";

export function describeForms({ program, sdk }: Project): Record<string, JsonObject> {
  const checker = program.getTypeChecker();
  const forms = new Map<string, JsonObject>();
  const visit = (node: ts.Node): void => {
    if (ts.isCallExpression(node) && isAsk(checker, sdk, node)) {
      const [name, form] = describeForm(checker, node);
      if (forms.has(name) && !isDeepStrictEqual(forms.get(name), form)) {
        throw Mistake.at(node, `two questions are named ${name}, and their forms differ`);
      }
      forms.set(name, form);
    }
    ts.forEachChild(node, visit);
  };
  const files = program.getSourceFiles();
  files.filter((it) => !it.isDeclarationFile && !isInSdk(it, sdk)).forEach(visit);
  return Object.fromEntries(forms);
}

function isAsk(checker: ts.TypeChecker, sdk: string, call: ts.CallExpression): boolean {
  const declaration = checker.getResolvedSignature(call)?.declaration;
  if (!declaration || !ts.isFunctionDeclaration(declaration)) return false;
  return declaration.name?.text === "ask" && isInSdk(declaration.getSourceFile(), sdk);
}

function describeForm(checker: ts.TypeChecker, call: ts.CallExpression): [string, JsonObject] {
  const [[typeNode], [nameNode]] = [call.typeArguments ?? [], call.arguments];
  const name = nameNode && literalOf(checker, checker.getTypeAtLocation(nameNode));
  if (!typeNode || typeof name !== "string") {
    throw Mistake.at(
      call,
      'write `user.ask<Form>("name", ...)`, with a type and a literal name, or use `user.askForm`',
    );
  }
  const writer = new SchemaWriter(checker, "in", call);
  const form = writer.finish(writer.value(checker.getTypeFromTypeNode(typeNode), "the form"));
  if (form.type !== "object") throw Mistake.at(call, "a form's type must be an object");
  // A form lists its fields even when it has none, as one that only asks for a yes or a no.
  return [name, { ...form, properties: form.properties ?? {} }];
}
