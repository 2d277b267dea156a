// Describes one method of a service's class.

import ts from "typescript";

import type { DeclaredMethod } from "../src/definition.ts";
import type { JsonObject } from "../src/json.ts";
import { documentation, readTags } from "./comments.ts";
import { Mistake } from "./mistake.ts";
import { isInSdk } from "./project.ts";
import {
  allowsUndefined,
  described,
  literalOf,
  membersOf,
  objectSchema,
  SchemaWriter,
} from "./schema.ts";

const SENT_AS_CONTENT =
  ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Never | ts.TypeFlags.VoidLike;

/** A public function of the class, with its types as the class sees them. */
export interface Member {
  symbol: ts.Symbol;
  node: ts.MethodDeclaration;
  signature: ts.Signature;
}

export function describeMethod(
  checker: ts.TypeChecker,
  sdk: string,
  member: Member,
): DeclaredMethod {
  const { symbol, node, signature } = member;
  if (signature.typeParameters) throw Mistake.at(node, `${symbol.name} cannot be generic`);
  if (node.asteriskToken) throw Mistake.at(node, `${symbol.name} cannot be a generator`);

  const { name = symbol.name.replace(/^./, (it) => it.toUpperCase()), ...tags } = readTags(node);
  if (!/^[A-Za-z]\w{0,127}$/.test(name)) {
    throw Mistake.at(node, `"${name}" is not a method's name: use ASCII letters, digits and _`);
  }
  const { parameters, inputSchema } = describeParameters(checker, member);
  const outputSchema = describeResult(checker, sdk, member);
  const description = documentation(checker, symbol);
  return {
    listed: { name, description, inputSchema, ...(outputSchema && { outputSchema }), ...tags },
    property: symbol.name,
    parameters,
  };
}

/** The type of a parameter, which must be written down or follow from its default. */
export function typeOfParameter(checker: ts.TypeChecker, parameter: ts.Symbol): ts.Type {
  const node = parameter.valueDeclaration as ts.ParameterDeclaration;
  const type = checker.getTypeOfSymbol(parameter);
  if (type.flags & ts.TypeFlags.Any && !node.type && !ts.getJSDocType(node)) {
    throw Mistake.at(node, `give ${node.name.getText()} a type, from which its schema is made`);
  }
  return type;
}

export function resultOf(checker: ts.TypeChecker, { signature }: Member): ts.Type {
  return checker.getAwaitedType(signature.getReturnType()) ?? signature.getReturnType();
}

function describeParameters(
  checker: ts.TypeChecker,
  { node: method, signature }: Member,
): { parameters: string[]; inputSchema: JsonObject } {
  const writer = new SchemaWriter(checker, "in", method);
  const properties = new Map<string, JsonObject>();
  const required: string[] = [];
  for (const parameter of signature.parameters) {
    const node = parameter.valueDeclaration as ts.ParameterDeclaration;
    if (!ts.isIdentifier(node.name) || node.dotDotDotToken) {
      throw Mistake.at(node, "arguments are passed by name, so write one plain parameter for each");
    }
    // The underscore lets an argument have a reserved word for its name.
    const name = parameter.name.replace(/(?<=.)_$/, "");
    if (properties.has(name)) throw Mistake.at(node, `two parameters are named ${name}`);
    const type = typeOfParameter(checker, parameter);
    const schema = described(writer.member(type, name), documentation(checker, parameter));
    const fallback =
      node.initializer && literalOf(checker, checker.getTypeAtLocation(node.initializer));
    properties.set(name, fallback === undefined ? schema : { ...schema, default: fallback });
    const isOptional =
      node.initializer || checker.isOptionalParameter(node) || allowsUndefined(type);
    if (!isOptional) required.push(name);
  }
  const inputSchema = writer.finish(objectSchema([...properties], required, false));
  return { parameters: [...properties.keys()], inputSchema };
}

/** Text, nothing and `Output` have no schema. */
function describeResult(
  checker: ts.TypeChecker,
  sdk: string,
  member: Member,
): JsonObject | undefined {
  const type = resultOf(checker, member);
  const isOutput = ({ symbol }: ts.Type): boolean =>
    symbol?.name === "Output" &&
    !!symbol.valueDeclaration &&
    isInSdk(symbol.valueDeclaration.getSourceFile(), sdk);
  const isContent = (it: ts.Type): boolean =>
    !!(it.flags & SENT_AS_CONTENT) ||
    checker.isTypeAssignableTo(it, checker.getStringType()) ||
    isOutput(it);

  const members = membersOf(type);
  if (members.every(isContent)) return undefined;
  if (members.some(isOutput)) {
    throw Mistake.at(
      member.node,
      "a method that returns an Output returns data as Output.data(...)",
    );
  }
  const writer = new SchemaWriter(checker, "out", member.node);
  return writer.finish(writer.value(type, "the result"));
}
