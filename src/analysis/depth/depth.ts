// Depth of reasoning, for each group of rows.
import type { GameSpec } from "../../games/registry.js";
import { stream } from "../../math/random.js";
import { InputError } from "../../support/errors.js";
import { canonicalJson } from "../../support/hash.js";
import { usualGroups } from "../factors.js";
import {
  type Cell,
  type Frame,
  findColumn,
  groupsBy,
  namedGroup,
  numberAt,
  type Row,
  requireColumn,
} from "../frame.js";
import type { GameOf } from "../games.js";
import { counted } from "../section.js";
import { type KolmogorovSmirnov, kolmogorovSmirnov } from "../stats/kolmogorov.js";
import { type Estimate, estimate } from "./estimate.js";
import { type Response, responsesOf } from "./responses.js";
import { type DepthGame, depthGame } from "./tasks.js";

export interface DepthOptions {
  column: string;
  by?: string[];
  resamples: number;
  alpha: number;
  seed: number;
  /** Another sample to test each group against: the label of a group, or rows of its own. */
  against?: string | { label: string; frame: Frame };
  /** Whether to fit all groups together as well. */
  pooled: boolean;
}

export const DEPTH_DEFAULTS: DepthOptions = { column: "response", resamples: 1000, alpha: 0.05, seed: 1, pooled: true };

export interface DepthGroup extends Estimate {
  label: string;
  values: Record<string, Cell>;
  ks?: KolmogorovSmirnov;
}

/** The top-level estimate is that of all rows together. It is left out where groups played different games. */
export interface Depth extends Partial<DepthGroup> {
  typeNames: string[];
  alpha: number;
  against?: string;
  by: string[];
  groups: DepthGroup[];
  notes: string[];
}

const FEWEST_RESPONSES = 2;

/** The models describe a first decision. After feedback, play reflects learning as well. */
function initialRows(frame: Frame, stages: number, by: readonly string[], notes: Set<string>): Row[] {
  let rows = frame.rows;
  for (const [name, span] of [
    ["episode", 1],
    ["round", stages],
  ] as const) {
    const column = findColumn(frame, name);
    // Guessing rounds in a file are checked against the number of games later, not dropped here.
    if (column === undefined || by.includes(column) || (span > 1 && !frame.columns.includes("play"))) continue;
    const times = rows.map((row) => numberAt(row, column) ?? Infinity);
    const first = times.reduce((least, time) => Math.min(least, time));
    const initial = rows.filter((_, at) => times[at] < first + span || times[at] === first);
    if (initial.length < rows.length) {
      notes.add(
        span > 1
          ? `Only the first ${span} rounds are used.`
          : `Only ${name} ${first} is used. Group by ${name} to see the later ones.`,
      );
    }
    rows = initial;
  }
  return rows;
}

export function measureDepth(frame: Frame, gameOf: GameOf, options: DepthOptions): Depth {
  const notes = new Set<string>();
  const by = options.by?.map((name) => requireColumn(frame, name)) ?? usualGroups(frame);
  const games = new Map<string, DepthGame>();
  function gameFor(rows: readonly Row[]): DepthGame | undefined {
    const specs = [...new Set(rows.map(gameOf))];
    if (specs.includes(undefined)) throw new InputError("Say which game was played, such as --game beauty-contest.");
    // The estimators ignore the size of the group, the statistic and the variant.
    const relevant = (spec: GameSpec): string =>
      canonicalJson([spec.kind, "p" in spec && spec.p, "games" in spec && spec.games]);
    const [key, ...others] = new Set((specs as GameSpec[]).map(relevant));
    if (!games.has(key)) games.set(key, depthGame(specs[0] as GameSpec));
    return others.length === 0 ? games.get(key) : undefined;
  }
  function sample(from: Frame, game: DepthGame, label: string): Response[][] {
    const rows = initialRows(from, game.stages, by, notes);
    const read = responsesOf({ ...from, rows }, game, options.column);
    for (const note of read.notes) notes.add(label === "all" ? note : `${label}: ${note}`);
    return read.subjects;
  }

  const groups = groupsBy(frame.rows, by).map(({ label, values, rows }) => {
    const game = gameFor(rows);
    if (game === undefined)
      throw new InputError(`The rows of "${label}" are from different games. Separate them with --by or --where.`);
    const subjects = sample({ ...frame, rows }, game, label);
    const responses = subjects.flat().length;
    if (responses < FEWEST_RESPONSES) {
      const whose = by.length > 0 ? `"${label}" has` : "there is";
      throw new InputError(
        `Too few rows: ${whose} ${counted(responses, "response")}, and a fit takes at least ${FEWEST_RESPONSES}.`,
      );
    }
    return { label, values, game, subjects };
  });
  const { against } = options;
  const reference = typeof against === "string" ? namedGroup(groups, against) : undefined;
  function result({ label, values, game, subjects }: (typeof groups)[number]): DepthGroup {
    const { resamples, alpha, seed } = options;
    const fit = estimate(subjects, game.stages > 1, { resamples, alpha, random: stream(seed, "bootstrap", label) });
    const other = typeof against === "object" ? sample(against.frame, game, against.label) : reference?.subjects;
    if (other === undefined || other === subjects) return { ...fit, label, values };
    const [own, theirs] = [subjects, other].map((lists) => lists.flat().map(({ value }) => value));
    return { ...fit, label, values, ks: kolmogorovSmirnov(own, theirs) };
  }

  const results = groups.map(result);
  const { game } = groups[0];
  if (groups.some((group) => group.game.typeNames.join() !== game.typeNames.join())) {
    throw new InputError("These games count their steps differently. Choose one with --where.");
  }
  const everyone = groups.flatMap(({ subjects }) => subjects);
  const together = { label: "all", values: {}, game, subjects: game.stages > 1 ? everyone : [everyone.flat()] };
  const poolable = options.pooled && groups.every((group) => group.game === game);
  const overall =
    groups.length === 1 ? results[0] : poolable ? { ...result(together), ...(reference && { ks: undefined }) } : {};
  return {
    ...overall,
    typeNames: game.typeNames,
    alpha: options.alpha,
    against: typeof against === "object" ? against.label : reference?.label,
    by,
    groups: results,
    notes: [...notes],
  };
}
