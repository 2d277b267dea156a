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

const INSTEAD: Record<string, string> = {
  fs: "`files` from #paddock",
  http: "`fetch`, or `http` from #paddock",
  https: "`fetch`, or `http` from #paddock",
  process: "`env` from #paddock",
  zlib: "`CompressionStream`",
};

export function bundlerOptions(project: string, observer: Observer): RolldownOptions {
  return {
    external: [/^paddock:service\//],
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
  return {
    name: "paddock",

    async resolveId(id, importer, options) {
      if (!importer || !isAuthors(importer) || !isBuiltin(id)) return null;
      const name = id.replace(/^node:|\/.*/g, "");
      if (PORTABLE.includes(name)) return null;
      // A package may be installed under that name, or its `browser` field may replace the module.
      if (id !== "process" && !id.startsWith("node:")) {
        const manifestsSay = await this.resolve(id, importer, { ...options, skipSelf: true });
        if (manifestsSay && !manifestsSay.external && !manifestsSay.id.includes("jco")) return manifestsSay;
      }
      const dependency = packageOf(importer);
      const fix = dependency ? "a package that also runs in browsers" : INSTEAD[name];
      const who = dependency ? `the dependency ${dependency}` : relative(project, importer);
      problems.add(`${who} needs node:${name}, which a service does not have${fix ? `; use ${fix}` : ""}`);
      return { id, external: true };
    },

    onLog(_level, log) {
      if (log.code === "UNRESOLVED_IMPORT" && log.id && isAuthors(log.id)) {
        problems.add(`${relative(project, log.id)} imports ${log.exporter}, which is not installed`);
      }
    },

    buildEnd(error) {
      if (error && problems.size === 0) problems.add(stripVTControlCharacters(error.message));
      const files = [...this.getModuleIds()].filter(isAuthors);
      observer.finished({ files, problems: [...problems] });
      if (problems.size > 0) this.error([...problems].join("\n"));
    },

    generateBundle(_options, bundle) {
      for (const file of Object.values(bundle)) if (file.type === "chunk") observer.bundled(file.code);
    },
  };
}

/** As opposed to the modules that jco brings. */
function isAuthors(id: string): boolean {
  return isAbsolute(id) && !/[\\/]\.paddock[\\/]tooling[\\/]/.test(id);
}

function packageOf(path: string): string | undefined {
  return /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path.replaceAll("\\", "/"))?.[1];
}
