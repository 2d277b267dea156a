// An error that is the author's to fix, and so is shown without a stack.

import { relative } from "node:path";

import type ts from "typescript";

export class Mistake extends Error {
  /** Names the place in the source. */
  static at(node: ts.Node, message: string): Mistake {
    const file = node.getSourceFile();
    const { line, character } = file.getLineAndCharacterOfPosition(node.getStart());
    return new Mistake(`${relative(".", file.fileName)}:${line + 1}:${character + 1}: ${message}`);
  }
}

export function reportingMistakes(run: () => void): void {
  try {
    run();
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}
