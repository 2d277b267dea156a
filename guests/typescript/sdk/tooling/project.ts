// Loads a project's source into the TypeScript compiler, and checks its types.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";

import ts from "typescript";

import { Mistake } from "./mistake.ts";

export interface Manifest {
  main?: unknown;
  version?: unknown;
  description?: unknown;
  imports?: object;
}

export interface Project {
  manifest: Manifest;
  program: ts.Program;
  /** The file whose default export is the service. */
  main: ts.SourceFile;
  /** The SDK's folder, as an absolute path. */
  sdk: string;
  /** The tsconfig files that were read. */
  configs: string[];
}

/** Schemas would be wrong without the first. The rest say that the build, not `tsc`, emits. */
const REQUIRED: ts.CompilerOptions = {
  strictNullChecks: true,
  noEmit: true,
  allowImportingTsExtensions: true,
  composite: false,
  incremental: false,
  rootDir: undefined,
};

const NO_INPUTS_FOUND = 18003;

export function loadProject(folder: string, sdkFolder: string): Project {
  const sdk = realpathSync(sdkFolder);
  const text = readFileSync(join(folder, "package.json"), "utf8");
  const manifest: Manifest = JSON.parse(text.replace(/^\uFEFF/, ""));
  if (typeof manifest.main !== "string" || !existsSync(resolve(folder, manifest.main))) {
    throw new Mistake('"main" in package.json must name the file that exports the service');
  }
  const path = resolve(folder, manifest.main);
  const own = resolve(folder, "tsconfig.json");
  const { options, ambient, configs } = readConfig(
    existsSync(own) ? own : join(sdk, "tsconfig.base.json"),
  );
  const program = ts.createProgram([path, ...ambient], { ...options, ...REQUIRED });
  checkTypes(program, manifest, sdk);
  const main = program.getSourceFile(path);
  if (!main) throw new Mistake(`${manifest.main} is neither TypeScript nor JavaScript`);
  return { manifest, program, main, sdk, configs };
}

/** Whether a file is part of the SDK. */
export function isInSdk(file: ts.SourceFile, sdk: string): boolean {
  return !relative(sdk, realpathSync(file.fileName)).startsWith("..");
}

interface Config {
  options: ts.CompilerOptions;
  /** The project's own `.d.ts` files, which nothing imports. */
  ambient: string[];
  configs: string[];
}

function readConfig(path: string): Config {
  const configs: string[] = [];
  const parsed = ts.getParsedCommandLineOfConfigFile(path, undefined, {
    ...ts.sys,
    readFile: (name) => (configs.push(name), ts.sys.readFile(name)),
    onUnRecoverableConfigFileDiagnostic: (diagnostic) => reject([diagnostic]),
  }) as ts.ParsedCommandLine;
  reject(ts.getConfigFileParsingDiagnostics(parsed).filter((it) => it.code !== NO_INPUTS_FOUND));
  const ambient = parsed.fileNames.filter((name) => name.endsWith(".d.ts"));
  return { options: parsed.options, ambient, configs };
}

/** The SDK's files are left out, since the project's options may be stricter than its own. */
function checkTypes(program: ts.Program, manifest: Manifest, sdk: string): void {
  const files = program.getSourceFiles().filter((it) => !it.isDeclarationFile && !isInSdk(it, sdk));
  reject([...program.getOptionsDiagnostics(), ...program.getGlobalDiagnostics()]);
  reject(files.flatMap((file) => program.getSyntacticDiagnostics(file)));
  const problems = files.flatMap((file) => program.getSemanticDiagnostics(file));
  const lacksSdk = problems.some((it) => String(it.messageText).includes("module '#paddock'"));
  if (lacksSdk && !(manifest.imports && "#paddock" in manifest.imports)) {
    throw new Mistake(
      'add to package.json: "imports": { "#paddock": "./paddock-sdk/src/index.ts" }',
    );
  }
  reject(problems);
}

function reject(diagnostics: readonly ts.Diagnostic[]): void {
  if (diagnostics.length === 0) return;
  const format = process.stderr.isTTY
    ? ts.formatDiagnosticsWithColorAndContext
    : ts.formatDiagnostics;
  const text = format(diagnostics, {
    getCurrentDirectory: () => process.cwd(),
    getCanonicalFileName: (name) => name,
    getNewLine: () => "\n",
  });
  throw new Mistake(`the project does not compile\n${text.trimEnd()}`);
}
