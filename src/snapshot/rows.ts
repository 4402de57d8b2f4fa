// A snapshot's recorded play, in the form that analyses and exports take.
import type { Frame, Row } from "../analysis/frame.js";
import { frameOfRows, type RecordedPlay, rowsByMatch } from "../analysis/recorded.js";
import type { Grain } from "../analysis/rows.js";
import { type GameSpec, gameSchema } from "../games/registry.js";
import { pathOf, valueAt, withValue } from "../scenario/keys.js";
import { lengthOf } from "../scenario/sweep.js";
import { canonicalJson } from "../support/hash.js";
import { requireWithin } from "../support/limits.js";
import type { Params, Snapshot } from "./format.js";

/** Analyses hold their rows in memory, at about half a kilobyte each. Exports do not. */
const MOST_ROWS = 3_000_000;

const UNWEIGHTED =
  "Every round that was played counts once here. The run's own payoffs and measures weigh a round by its chance of " +
  "being reached, so they can differ.";

const NOT_PLAYED = /^(evolve|draws|tokenPrice|equilibria)\b/;

/**
 * A set of matches is stored with all the params of the first point that uses it. Those that only change scoring or
 * evolution are the same for every set, and beside a match they would claim a condition that it was not played under.
 */
function playedKeys({ manifest: { plays, design } }: Snapshot): string[] {
  const differs = (key: string): boolean => new Set(plays.map(({ params }) => canonicalJson(params[key]))).size > 1;
  const single = (key: string): boolean =>
    !design.hypercube && design.axes.some((axis) => axis.key === key && lengthOf(axis) === 1);
  const isPlayed = (key: string): boolean => /^game\b/.test(key) || differs(key) || single(key);
  return Object.keys(plays[0]?.params ?? {}).filter((key) => !NOT_PLAYED.test(key) && isPlayed(key));
}

function gameAt(scenario: Record<string, unknown>, params: Params): GameSpec | undefined {
  const swept = Object.entries(params)
    .filter(([key]) => /^game\b/.test(key))
    .reduce<unknown>((root, [key, value]) => withValue(root, pathOf(key, root), value), scenario);
  return gameSchema.safeParse(valueAt(swept, ["game"])).data;
}

export function recordedPlay(snapshot: Snapshot): RecordedPlay {
  const { types, columnTypes = [], plays, scenario } = snapshot.manifest;
  const keys = playedKeys(snapshot);
  const discounted =
    valueAt(scenario, ["game"]) !== undefined &&
    (valueAt(scenario, ["horizon", "continuation"]) ?? plays[0]?.params["horizon.continuation"]) !== undefined;
  return {
    types: [...types, ...columnTypes],
    notes: discounted ? [UNWEIGHTED] : [],
    plays: plays
      .filter(({ matches }) => matches > 0)
      .map(({ id, params }) => ({
        id,
        params: Object.fromEntries(keys.map((key) => [key, params[key]])),
        game: gameAt(scenario, params),
        matches: () => snapshot.matches(id),
      })),
  };
}

export async function frameOf(study: RecordedPlay, grain: Grain, text: boolean): Promise<Frame> {
  const rows: Row[] = [];
  for await (const more of rowsByMatch(study, grain, text)) {
    for (const row of more) rows.push(row);
    requireWithin(rows.length, MOST_ROWS, `or more rows of ${grain} to analyse (\`deme export\` takes any number)`);
  }
  return frameOfRows(study, grain, text, rows);
}

/** What to tell whoever reads a snapshot that is not finished. */
export function incompleteNote({ manifest }: Snapshot): string | undefined {
  if (manifest.complete) return undefined;
  return "The snapshot is incomplete: its run is under way or stopped early. Only what is finished is used.";
}
