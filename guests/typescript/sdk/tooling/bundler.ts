// How a service and its dependencies become one module, and which imports cannot be part of it.

import { isBuiltin } from "node:module";
import { isAbsolute, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";

import type { Plugin, RolldownOptions } from "rolldown";

export interface Report {
  files: string[];
  problems: string[];
}

export interface Observer {
  bundled(code: string): void;
  finished(report: Report): void;
}

/** The Node modules that jco provides in plain JavaScript. The rest would need Node as the host. */
const PORTABLE = [
  "assert",
  "async_hooks",
  "buffer",
  "crypto",
  "events",
  "path",
  "querystring",
  "stream",
  "string_decoder",
  "timers",
  "url",
  "util",
];

const WIT_IMPORT = /^(paddock|wasi):/;
const JCO_ADAPTER = "\0jco-node-builtin:";

const INSTEAD: Record<string, string> = {
  fs: "`files` from #paddock",
  http: "`fetch`, or `http` from #paddock",
  https: "`fetch`, or `http` from #paddock",
  process: "`env` from #paddock",
  zlib: "`CompressionStream`",
};

export function bundlerOptions(project: string, observer: Observer): RolldownOptions {
  return {
    external: [WIT_IMPORT],
    logLevel: "silent",
    plugins: [checkImports(project, observer)],
    // The engine has the web's APIs and no DOM, as a worker does.
    resolve: {
      conditionNames: ["worker", "browser", "module"],
      mainFields: ["browser", "module", "main"],
      aliasFields: [["browser"]],
    },
    transform: { target: "es2024" },
    // These comments would put the paths of the builder's files in the component.
    experimental: { attachDebugInfo: "none" },
  };
}

function checkImports(project: string, observer: Observer): Plugin {
  const problems = new Set<string>();
  const finish = (ids: string[]): void => {
    observer.finished({ files: ids.filter(isAuthors), problems: [...problems] });
  };
  return {
    name: "paddock",

    async resolveId(id, importer, options) {
      if (!importer || !isAuthors(importer) || !isBuiltin(id)) return null;
      const name = id.replace(/^node:|\/.*/g, "");
      if (PORTABLE.includes(name)) return null;
      // A package may be installed under that name, or a `browser` field may replace the module.
      const other = await this.resolve(id, importer, { ...options, skipSelf: true });
      if (other && !other.external && !other.id.startsWith(JCO_ADAPTER)) return other;
      problems.add(explainBuiltin(name, relative(project, importer)));
      return { id, external: true };
    },

    buildEnd(error) {
      if (!error) return;
      if (problems.size === 0) problems.add(stripVTControlCharacters(error.message));
      finish([]);
    },

    generateBundle(_options, bundle) {
      const ids = [...this.getModuleIds()];
      for (const chunk of Object.values(bundle).filter((file) => file.type === "chunk")) {
        observer.bundled(chunk.code);
        // The bundler only warns of what it cannot find, and leaves the import in.
        for (const id of chunk.imports.filter((it) => !WIT_IMPORT.test(it) && !isBuiltin(it))) {
          const importer = ids.find((it) => this.getModuleInfo(it)?.importedIds.includes(id));
          const who = importer ? relative(project, importer) : "the service";
          problems.add(`${who} imports ${id}, which is not installed`);
        }
      }
      finish(ids);
      if (problems.size > 0) this.error([...problems].join("\n"));
    },
  };
}

function explainBuiltin(name: string, importer: string): string {
  const dependency = packageOf(importer);
  const who = dependency ? `the dependency ${dependency}` : importer;
  const fix = dependency ? "a package that also runs in browsers" : INSTEAD[name];
  return `${who} needs node:${name}, which a service does not have${fix ? `; use ${fix}` : ""}`;
}

/** As opposed to the modules that jco brings. */
function isAuthors(id: string): boolean {
  return isAbsolute(id) && !/[\\/]\.paddock[\\/]tooling[\\/]/.test(id);
}

function packageOf(path: string): string | undefined {
  return /.*\bnode_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path.replaceAll("\\", "/"))?.[1];
}
