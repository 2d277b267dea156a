// Writes the JSON Schema of a type as the compiler resolved it, so that inferred, generic and JSDoc
// types need no case of their own. A type that JSON cannot carry is refused, never approximated.

import ts from "typescript";

import type { Json, JsonObject } from "../src/json.ts";
import { documentation } from "./comments.ts";
import { Mistake } from "./mistake.ts";

/** What is sent to the service, or what it returns. */
export type Direction = "in" | "out";

/** A generic type can expand for ever without meeting itself. */
const DEEPEST = 48;
const NOTHING = ts.TypeFlags.Undefined | ts.TypeFlags.Void;

/** Writes one schema document, in parts. */
export class SchemaWriter {
  readonly #checker: ts.TypeChecker;
  readonly #direction: Direction;
  readonly #open = new Set<ts.Type>();
  /** The types that contain themselves, and their keys in `$defs`. */
  readonly #recursive = new Map<ts.Type, string>();
  readonly #defs: JsonObject = {};
  readonly #node: ts.Node;

  /** Mistakes are reported at `node`. */
  constructor(checker: ts.TypeChecker, direction: Direction, node: ts.Node) {
    this.#checker = checker;
    this.#direction = direction;
    this.#node = node;
  }

  /** Adds the definitions that the parts refer to. */
  finish(root: JsonObject): JsonObject {
    return this.#recursive.size > 0 ? { ...root, $defs: this.#defs } : root;
  }

  /** The schema of a value that is there. `path` names it in a mistake. */
  value(type: ts.Type, path: string): JsonObject {
    // JSON.stringify writes `null` for an `undefined` that it cannot leave out.
    return this.#alternatives(type, path, this.#direction === "out");
  }

  /** The schema of a property or parameter, where `undefined` is being left out. */
  member(type: ts.Type, path: string): JsonObject {
    return this.#alternatives(type, path, false);
  }

  #alternatives(type: ts.Type, path: string, undefinedIsNull: boolean): JsonObject {
    if (isAnyJson(type)) return {};
    const members = membersOf(type).filter((it) => undefinedIsNull || !(it.flags & NOTHING));
    const schemas = members.map((member) => this.#guarded(member, path));
    const literals = [...new Set(schemas.filter(isLiteral).map((it) => it.const as Json))];
    const choices = [...groupLiterals(literals), ...schemas.filter((it) => !isLiteral(it))];
    const [only] = choices;
    if (!only) return { not: {} };
    return choices.length === 1 ? only : { anyOf: choices };
  }

  #guarded(type: ts.Type, path: string): JsonObject {
    if (this.#open.size > DEEPEST) throw this.#refuse(type, path.slice(0, 60), "it has no end");
    if (this.#open.has(type) && !this.#recursive.has(type)) {
      this.#recursive.set(type, `type${this.#recursive.size + 1}`);
    }
    if (!this.#recursive.has(type)) {
      this.#open.add(type);
      const schema = this.#single(type, path);
      this.#open.delete(type);
      const key = this.#recursive.get(type);
      if (!key) return schema;
      this.#defs[key] = schema;
      // The top of a config or a result must say what type it is.
      if (this.#open.size === 0) return schema;
    }
    return { $ref: `#/$defs/${this.#recursive.get(type)}` };
  }

  #single(type: ts.Type, path: string): JsonObject {
    const { flags } = type;
    const literal = literalOf(this.#checker, type);
    if (literal !== undefined) return { const: literal };
    if (flags & (NOTHING | ts.TypeFlags.Null)) return { const: null };
    if (flags & ts.TypeFlags.StringLike) return { type: "string" };
    if (flags & ts.TypeFlags.NumberLike) return { type: "number" };
    if (flags & ts.TypeFlags.NonPrimitive) return { type: "object" };
    if (flags & ts.TypeFlags.Never) return { not: {} };
    if (flags & ts.TypeFlags.BigIntLike)
      throw this.#refuse(type, path, "use a string or an Integer");
    if (type.isIntersection()) return this.#intersection(type, path);
    if (!(flags & ts.TypeFlags.Object)) throw this.#refuse(type, path, "use plain data");
    if (this.#checker.isTupleType(type)) return this.#tuple(type as ts.TupleTypeReference, path);
    if (!this.#checker.isArrayType(type)) return this.#object(type, path);
    const [item] = this.#checker.getTypeArguments(type as ts.TypeReference) as [ts.Type];
    return { type: "array", items: this.value(item, `${path}[]`) };
  }

  /** Either objects merged, or a primitive or an array with `Checked` keywords or a brand on it. */
  #intersection(type: ts.IntersectionType, path: string): JsonObject {
    const base = type.types.find(
      (it) => !(it.flags & ts.TypeFlags.Object) || this.#checker.isArrayLikeType(it),
    );
    if (!base || base.flags & ts.TypeFlags.NonPrimitive) return this.#object(type, path);
    const schema = this.#single(base, path);
    for (const marker of type.types.filter((it) => it.symbol?.name === "SchemaKeywords")) {
      const [keywords] = this.#checker.getTypeArguments(marker as ts.TypeReference) as [ts.Type];
      for (const keyword of keywords.getProperties()) {
        const value = literalOf(this.#checker, this.#checker.getTypeOfSymbol(keyword));
        if (value === undefined) throw this.#refuse(type, path, `give \`${keyword.name}\` a value`);
        schema[keyword.name] = value;
      }
    }
    return schema;
  }

  #tuple(type: ts.TupleTypeReference, path: string): JsonObject {
    const { fixedLength, minLength, elementFlags } = type.target;
    if (elementFlags.length > fixedLength + 1) throw this.#refuse(type, path, "put `...` last");
    const items = this.#checker
      .getTypeArguments(type)
      .slice(0, elementFlags.length)
      .map((item, index) => this.value(item, `${path}[${index}]`));
    const rest = items[fixedLength];
    return {
      type: "array",
      ...(fixedLength > 0 && { prefixItems: items.slice(0, fixedLength) }),
      minItems: minLength,
      ...(rest ? { items: rest } : { maxItems: fixedLength }),
    };
  }

  #object(type: ts.Type, path: string): JsonObject {
    const checker = this.#checker;
    const toJSON = type.getProperty("toJSON");
    const [converter] = toJSON ? checker.getTypeOfSymbol(toJSON).getCallSignatures() : [];
    if (converter && this.#direction === "out") return this.value(converter.getReturnType(), path);
    if (isCallable(type) || type.getProperties().some(isBehaviour)) {
      throw this.#refuse(type, path, "use objects, arrays, strings, numbers, booleans and null");
    }

    const properties: [string, JsonObject][] = [];
    const required: string[] = [];
    for (const property of type.getProperties()) {
      const inner = checker.getTypeOfSymbol(property);
      const schema = this.member(inner, `${path}.${property.name}`);
      properties.push([property.name, described(schema, documentation(checker, property))]);
      // An `unknown` that is returned may be `undefined`, and so be left out.
      const mayVanish = this.#direction === "out" && isAnyJson(inner);
      const isOptional = property.flags & ts.SymbolFlags.Optional || allowsUndefined(inner);
      if (!isOptional && !mayVanish) required.push(property.name);
    }
    const [index] = checker.getIndexInfosOfType(type);
    // A returned object may hold more than its type shows.
    const closed = this.#direction === "in" ? false : undefined;
    const others = index ? this.member(index.type, `${path}[key]`) : closed;
    return objectSchema(properties, required, others);
  }

  #refuse(type: ts.Type, path: string, fix: string): Mistake {
    const name = this.#checker.typeToString(type);
    return Mistake.at(this.#node, `${path} has the type ${name}, which JSON cannot carry: ${fix}`);
  }
}

export function objectSchema(
  properties: [string, JsonObject][],
  required: string[],
  others: JsonObject | false | undefined,
): JsonObject {
  const allowsAll = others === undefined || (others && Object.keys(others).length === 0);
  return {
    type: "object",
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required }),
    ...(!allowsAll && { additionalProperties: others }),
  };
}

export function described(schema: JsonObject, description: string): JsonObject {
  return description ? { description, ...schema } : schema;
}

export function membersOf(type: ts.Type): ts.Type[] {
  return type.isUnion() ? type.types : [type];
}

export function allowsUndefined(type: ts.Type): boolean {
  return membersOf(type).some((member) => member.flags & NOTHING);
}

export function isCallable(type: ts.Type): boolean {
  return type.getCallSignatures().length + type.getConstructSignatures().length > 0;
}

/** The value of a type that has only one. */
export function literalOf(checker: ts.TypeChecker, type: ts.Type): Json | undefined {
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  if (type.flags & ts.TypeFlags.BooleanLiteral) return checker.typeToString(type) === "true";
  return undefined;
}

function isAnyJson(type: ts.Type): boolean {
  if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return true;
  const declaration = type.aliasSymbol?.name === "Json" && type.aliasSymbol.declarations?.[0];
  return !!declaration && declaration.getSourceFile().fileName.endsWith("/src/json.ts");
}

/** What parsing JSON would not make, and writing it would lose. */
function isBehaviour(property: ts.Symbol): boolean {
  const isOfClass = property.valueDeclaration && ts.isClassLike(property.valueDeclaration.parent);
  const isHidden = /^(#|__@)/.test(property.name);
  const isAccessor = isOfClass && property.flags & ts.SymbolFlags.Accessor;
  return !!(isHidden || isAccessor || property.flags & ts.SymbolFlags.Method);
}

function isLiteral(schema: JsonObject): boolean {
  return "const" in schema;
}

/** One schema for the literals of each JSON type. */
function groupLiterals(literals: Json[]): JsonObject[] {
  const groups = ["string", "number", "boolean"].flatMap((type): JsonObject[] => {
    const values = literals.filter((value) => typeof value === type);
    if (type === "boolean" && values.length === 2) return [{ type }];
    return values.length > 0 ? [{ type, enum: values }] : [];
  });
  return literals.includes(null) ? [...groups, { type: "null" }] : groups;
}
