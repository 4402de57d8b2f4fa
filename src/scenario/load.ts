// From what the user wrote to a checked scenario. Every complaint leaves here with its file, line and key.
import { z } from "zod";
import { inlineTable, tableSchema } from "../evidence/given.js";
import { withNumbers } from "../input/number.js";
import { DemeError, InputError, type KeyPath } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { readDesign, type WrittenAxis } from "./design.js";
import { isUnder, keyText, pathOf, valueAt, withValue } from "./keys.js";
import { Problems, parseAt } from "./problems.js";
import {
  type Origin,
  originOf,
  SECTIONS,
  type SectionName,
  scenarioShape,
  settingShape,
  studyShape,
} from "./schema.js";
import { type ScenarioData, type Setting, settingsOf } from "./setting.js";
import { type Keys, type Source, withOverrides, withTypeFiles } from "./source.js";
import { type Params, paramsOf, paramsText, pointCount } from "./sweep.js";

export interface Scenario {
  name: string;
  baseDir: string;
  /** Every key as written, with overrides applied and files of types and payoffs read in. */
  written: Keys;
  data: ScenarioData;
  points: number;
  trajectories: { samples: number; keep: boolean };
  settingAt(index: number): Setting;
  /** Adds to an error the file, line and key that it is about, and the params of the point at `index`. */
  locate(error: unknown, index?: number): unknown;
}

/** Trajectories are stored for sweeps up to this size. */
const KEPT_POINTS = 2_000;
const SHOWN_PROBLEMS = 10;

interface SweptKey extends WrittenAxis {
  path: KeyPath;
}

function located(error: unknown, source: Source, axes: readonly SweptKey[] = [], params: Params = {}): unknown {
  const point = Object.keys(params).length > 0 ? ` (At the point ${paramsText(params)}.)` : "";
  if (!(error instanceof DemeError)) return error;
  if (!(error instanceof InputError) || error.key === undefined)
    return Object.assign(error, { message: error.message + point });
  const problems = error instanceof Problems ? error.all : [error];
  const lines = problems.slice(0, SHOWN_PROBLEMS).map(({ key = [], message }) => {
    // A swept value stands in the sweep, whatever its own section says.
    const axis = axes.find(
      ({ path }) => isUnder(key, path) || (key.length > 1 && isUnder(path, key) && !valueAt(source.keys, key)),
    );
    const place = source.place(axis ? [...axis.at, ...key.slice(axis.path.length)] : key);
    return `${place}: ${message}${key[0] === "sweep" ? "" : point}`;
  });
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more.`);
  return new InputError([...new Set(lines)].join("\n"));
}

/** Runs every check, and then throws all that they found. */
function checkAll(checks: (() => unknown)[]): void {
  const found = checks.flatMap((check) => {
    try {
      check();
      return [];
    } catch (error) {
      if (error instanceof Problems) return error.all;
      if (error instanceof InputError && error.key) return [error];
      throw error;
    }
  });
  if (found.length > 0) throw new Problems(found);
}

function requireKnown(name: string, known: readonly string[], at: KeyPath): void {
  if (!known.includes(name)) throw new InputError(`unknown key. ${suggest(name, known)}`, at);
}

function requireUsed(name: string, origin: Origin, at: KeyPath): void {
  if (!(name in settingShape) || SECTIONS[origin].includes(name as SectionName)) return;
  throw new InputError(`has no effect when payoffs come from \`${origin}\`. Remove it.`, at);
}

function sweptKeys(axes: readonly WrittenAxis[], keys: Keys, origin: Origin): SweptKey[] {
  const swept: SweptKey[] = [];
  for (const axis of axes) {
    const path = pathOf(axis.key, keys, axis.at);
    const section = String(path[0]);
    if (section in scenarioShape && !(section in settingShape)) {
      throw new InputError(`${section} holds for the whole run, so it cannot be swept.`, axis.at);
    }
    requireKnown(section, Object.keys(settingShape), axis.at);
    requireUsed(section, origin, axis.at);
    if (section === "table" && /file$/i.test(keyText(path))) {
      throw new InputError("a table's file is read once. Sweep table.matrix, or one of its cells.", axis.at);
    }
    const rival = swept.find((other) => isUnder(other.path, path) && other.path.length === path.length);
    if (rival) throw new InputError(`is the same key as ${rival.key}. Sweep it once.`, axis.at);
    const outer = swept.find((other) => isUnder(other.path, path));
    if (outer) throw new InputError(`would overwrite ${outer.key}. Put it before that key.`, axis.at);
    swept.push({ ...axis, path });
  }
  return swept;
}

/** A list's values as params show them: numerals such as `0.50` as numbers, unless the key takes text. */
function plainValues({ values, path }: SweptKey, first: Keys): SweptKey["values"] {
  if (!Array.isArray(values)) return values;
  const schema = settingShape[path[0] as SectionName] as z.ZodType;
  return values.map((value) => {
    if (typeof value !== "string") return withNumbers(value);
    const parsed = valueAt(schema.safeParse(withValue(first[path[0]], path.slice(1), value)).data, path.slice(1));
    const single = Array.isArray(parsed) && parsed.length === 1 ? parsed[0] : parsed;
    return typeof single === "number" || typeof single === "boolean" ? single : value;
  });
}

export function loadScenario(given: Source, overrides: Iterable<readonly [string, unknown]> = []): Scenario {
  let source = given;
  let axes: SweptKey[] = [];
  try {
    source = withOverrides(withTypeFiles(source), overrides);
    // A key with nothing after it, as when its lines are commented out, is a key left out.
    const written = Object.fromEntries(Object.entries(source.keys).filter(([, value]) => value !== null));
    checkAll(Object.keys(written).map((name) => () => requireKnown(name, Object.keys(scenarioShape), [name])));
    const origin = originOf(written);
    checkAll(Object.keys(written).map((name) => () => requireUsed(name, origin, [name])));
    if (origin === "table" && valueAt(written, ["table", "file"]) !== undefined) {
      written.table = inlineTable(parseAt(tableSchema, written.table, ["table"]), source.baseDir);
    }
    const study = parseAt(z.object(studyShape), written, []);
    const drafted = readDesign(written, parseAt(settingShape.seed, written.seed, ["seed"]));
    axes = sweptKeys(drafted.axes, written, origin);

    const opening = paramsOf(drafted)(0);
    const first = axes.reduce((all, { key, path }) => withValue(all, path, opening[key] ?? undefined) as Keys, written);
    checkAll(SECTIONS[origin].map((name) => () => parseAt(settingShape[name] as z.ZodType, first[name], [name])));

    const design = { ...drafted, axes: axes.map((axis) => ({ key: axis.key, values: plainValues(axis, first) })) };
    const keys = Object.fromEntries(
      SECTIONS[origin].flatMap((name) => (name in written ? [[name, written[name]]] : [])),
    );
    const data = { origin, keys, design };
    const points = pointCount(design);
    const paramsAt = paramsOf(design);
    return {
      name: study.name ?? source.fallbackName,
      baseDir: source.baseDir,
      written,
      data,
      points,
      trajectories: { samples: study.trajectories.samples, keep: study.trajectories.keep ?? points <= KEPT_POINTS },
      settingAt: settingsOf(data),
      locate: (error, index) => located(error, source, axes, index === undefined ? undefined : paramsAt(index)),
    };
  } catch (error) {
    throw located(error, source, axes);
  }
}
