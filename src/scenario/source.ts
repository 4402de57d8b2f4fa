// A scenario as the user gave it, and the way back from any key to its file and line.
import { basename, dirname, extname, resolve } from "node:path";
import { resolvePath, shownPath } from "../input/paths.js";
import { readTextFile } from "../input/text.js";
import { readYaml } from "../input/yaml.js";
import { InputError, type KeyPath } from "../support/errors.js";
import { LIMITS } from "../support/limits.js";
import { isRange } from "./design.js";
import { isMap, isUnder, keyText, pathOf, withValue } from "./keys.js";

export type Keys = Record<string, unknown>;

export interface Source {
  keys: Keys;
  /** The folder that the scenario's paths start from. */
  baseDir: string;
  /** The name to use if the scenario gives none. */
  fallbackName: string;
  /** Where a key was written, ready to stand before a message: `study.yaml:7: game.R`. */
  place(key: KeyPath): string;
}

function documentOf(path: string): { value: unknown; place: Source["place"] } {
  const file = shownPath(path);
  const { value, lineOf } = readYaml(readTextFile(path, LIMITS.scenarioBytes), file);
  return { value, place: (key) => [`${file}:${lineOf(key) ?? 1}`, keyText(key)].filter(Boolean).join(": ") };
}

/** A scenario from a YAML or JSON file, or from an object, whose paths then start from `baseDir`. */
export function readSource(scenario: string | object, baseDir: string = process.cwd()): Source {
  if (typeof scenario !== "string") {
    if (!isMap(scenario)) throw new InputError("A scenario is the path of a file, or an object of scenario keys.");
    return { keys: scenario, baseDir, fallbackName: "scenario", place: (key) => keyText(key) || "scenario" };
  }
  const path = resolve(scenario);
  const { value, place } = documentOf(path);
  if (!isMap(value)) {
    const found = value === null ? "this file is empty" : "this file is not a map of keys and values";
    throw new InputError(`${place([])}: ${found}. \`deme init\` writes a scenario to start from.`);
  }
  return { keys: value, baseDir: dirname(path), fallbackName: basename(path, extname(path)), place };
}

/** Reads `KEY=VALUE`, whose value is YAML. */
export function parseOverride(text: string): [key: string, value: unknown] {
  const at = text.indexOf("=");
  if (at <= 0) throw new InputError(`--set ${text}: write KEY=VALUE, such as --set horizon.continuation=0.9.`);
  const key = text.slice(0, at).trim();
  return [key, readYaml(text.slice(at + 1), `--set ${key}`).value];
}

/** A sweep without the axes that would overwrite `fixed`, however their keys are spelt or nested. */
function unswept(sweep: Keys, fixed: KeyPath, keys: Keys, prefix = ""): Keys {
  return Object.fromEntries(
    Object.entries(sweep).flatMap(([name, value]) => {
      const key = prefix + name;
      if (!isMap(value) || isRange(value))
        return isUnder(pathOf(key, keys, ["sweep", key]), fixed) ? [] : [[name, value]];
      const inner = unswept(value, fixed, keys, `${key}.`);
      return Object.keys(inner).length > 0 ? [[name, inner]] : [];
    }),
  );
}

/** Replaces keys of a scenario. Null removes one. A key that is set is no longer swept. */
export function withOverrides(source: Source, overrides: Iterable<readonly [string, unknown]>): Source {
  let { keys, place } = source;
  for (const [key, value] of overrides) {
    const path = pathOf(key, keys);
    keys = withValue(keys, path, value ?? undefined) as Keys;
    if (isMap(keys.sweep) && path[0] !== "sweep") keys.sweep = unswept(keys.sweep, path, keys);
    const before = place;
    place = (at) => (isUnder(at, path) || (at.length > 1 && isUnder(path, at)) ? `--set ${keyText(at)}` : before(at));
  }
  return { ...source, keys: withoutUndefined(keys), place };
}

/** Plain JSON, which also keeps later changes to the caller's object out of the run. */
function withoutUndefined(keys: Keys): Keys {
  const plain = (key: string, value: unknown): unknown => {
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    if (value instanceof Float64Array) return Array.from(value);
    if (typeof value === "function") throw new InputError(`${key}: a scenario holds data, not functions.`);
    return value;
  };
  return JSON.parse(JSON.stringify(keys, plain));
}

/** Puts the entries of each `{ file: ... }` among the types in its place. */
export function withTypeFiles(source: Source): Source {
  const { types } = source.keys;
  if (!Array.isArray(types)) return source;
  const entries = types.flatMap((entry: unknown, index) => {
    if (!isMap(entry) || typeof entry.file !== "string" || Object.keys(entry).length > 1) {
      return [{ entry, place: (rest: KeyPath) => source.place(["types", index, ...rest]) }];
    }
    const { value, place } = documentOf(resolvePath(entry.file, source.baseDir));
    if (!Array.isArray(value)) throw new InputError(`${place([])}: a file of types must be a list of type entries.`);
    return value.map((inner: unknown, i) => ({ entry: inner, place: (rest: KeyPath) => place([i, ...rest]) }));
  });
  return {
    ...source,
    keys: { ...source.keys, types: entries.map(({ entry }) => entry) },
    place: (key) => (key[0] === "types" && entries[Number(key[1])]?.place(key.slice(2))) || source.place(key),
  };
}
