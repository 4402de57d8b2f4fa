// Runs a script of dist/bundle/ from the bytecode that the build stored beside it. Node 20 has no such cache of its own.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { packagePath } from "./package.js";

/**
 * The file that holds this script's bytecode for the very executable that is running. V8 tells neither one source from
 * another of its length, nor one build of Node from another with the same V8, whose bytecode crashes it.
 */
export function bytecodeFileOf(source: string): string {
  const { size, mtimeMs } = statSync(process.execPath);
  const nameAndHash = source.slice("// ".length, source.indexOf("\n"));
  return `${nameAndHash}-${process.version}-${size}-${Math.floor(mtimeMs / 1000)}.bin`;
}

function bytecodeOf(source: string): Buffer | undefined {
  try {
    return readFileSync(packagePath(`dist/bundle/${bytecodeFileOf(source)}`));
  } catch {
    return undefined;
  }
}

/** Where the bytecode is missing, or is for other flags, V8 compiles the source. */
export function compileBundle(name: string): Script {
  const filename = packagePath(`dist/bundle/${name}.js`);
  const source = readFileSync(filename, "latin1");
  return new Script(source, { filename, cachedData: bytecodeOf(source) });
}

/** Gives the script's exports. scripts/assets/bundle.mjs wraps it in a function of these arguments. */
export function runBundle<Exports>(name: "command" | "worker" | "render"): Exports {
  const url = pathToFileURL(packagePath(`dist/bundle/${name}.js`)).href;
  const bundle = { exports: {} as Exports };
  const importPackage = (specifier: string): Promise<unknown> => import(specifier);
  compileBundle(name).runInThisContext()(bundle, createRequire(url), url, importPackage);
  return bundle.exports;
}
