// Detects cycles by integrating an unsettled orbit further. Length is counted in the integrator's steps, not in time:
// they are as many in a slow lap as in a fast one, even where each lap takes far longer than the last.
import { mapped, pooledCopy } from "../../support/arrays.js";
import { threadKernel } from "../kernel/paths.js";
import { classifyEndState, rareShare } from "./end-state.js";
import { sharesOf } from "./field.js";
import { followAll } from "./follow.js";
import { type Orbit, paceOf, type Shape } from "./system.js";

/** Steps in each look ahead. Most orbits come to rest in the first two, which are too short to show a cycle. */
const LOOKS = [24, 72, 256, 512, 1024];
const SHORTEST_FOR_CYCLE = 256;
const TOLERANCE = 1e-6;
/** In units of the system's pace. Over a longer time, rounding in the table would pass for selection. */
const HORIZON = 1e12;
/** A log-share has turned once it has come back by this much. */
const TURN = 1e-3;
/** Swings that keep this much of their size from one half of a look to the next are not dying down. */
const KEPT = 0.9;
/** A share has all but vanished below this power of a rare one. */
const VANISHED = 10;

/** Rows of log-shares, `types` numbers to a row, in the parts that the looks gave. */
type Rows = readonly Float64Array[];

/** How often a log-share turns, counted no further than `enough`. */
function turnsOf(parts: Rows, types: number, type: number, enough: number): number {
  let turns = 0;
  let heading = 0;
  let extreme = parts[0][type];
  for (const rows of parts) {
    for (let at = type; at < rows.length && turns < enough; at += types) {
      const change = rows[at] - extreme;
      if (change * heading > 0) extreme = rows[at];
      else if (Math.abs(change) > TURN) {
        if (heading !== 0) turns++;
        heading = change > 0 ? 1 : -1;
        extreme = rows[at];
      }
    }
  }
  return turns;
}

function rangeOf(rows: Float64Array, types: number, type: number): { high: number; swing: number } {
  let low = Infinity;
  let high = -Infinity;
  for (let at = type; at < rows.length; at += types) {
    if (rows[at] < low) low = rows[at];
    if (rows[at] > high) high = rows[at];
  }
  return { high, swing: high - low };
}

/** The types that are common in some row. Few are, and only they need reading on their own. */
function commonTypes(shape: Shape, parts: Rows): number[] {
  const { types } = shape;
  const rare = Math.log(rareShare(shape));
  const kernel = threadKernel();
  const peaks = kernel.allocate(types);
  kernel.doubles.fill(-Infinity, peaks, peaks + types);
  for (const rows of parts) {
    const first = kernel.allocate(rows.length + 1);
    kernel.doubles.set(rows, first);
    kernel.loops.raisePeaks(8 * first, rows.length / types, types, 8 * peaks);
  }
  const common: number[] = [];
  for (let type = 0; type < types; type++) if (kernel.doubles[peaks + type] >= rare) common.push(type);
  kernel.used = peaks;
  return common;
}

/** The types that rise and fall in these rows, if they go on doing so. */
function cyclingTypes(shape: Shape, rows: Float64Array): number[] | undefined {
  const { types } = shape;
  const half = ((rows.length / types) >> 1) * types;
  const [early, late] = [rows.subarray(0, half), rows.subarray(half)];
  const members: number[] = [];
  let lasting = false;
  for (const type of commonTypes(shape, [rows])) {
    const turns = turnsOf([rows], types, type, 4);
    if (turns >= 2) members.push(type);
    if (lasting || turns < 4) continue;
    const [before, after] = [rangeOf(early, types, type), rangeOf(late, types, type)];
    lasting = after.swing >= KEPT * before.swing && after.high >= before.high - 0.1;
  }
  return lasting ? members : undefined;
}

/** How often a type has come back from being vanishingly rare. */
function comebacksOf(shape: Shape, parts: Rows, type: number): number {
  const rare = Math.log(rareShare(shape));
  let comebacks = 0;
  let gone = false;
  for (const rows of parts) {
    for (let at = type; at < rows.length; at += shape.types) {
      if (gone && rows[at] > rare) comebacks++;
      gone = rows[at] < (gone ? rare : VANISHED * rare);
    }
  }
  return comebacks;
}

function rowFromEnd(parts: Rows, types: number, back: number): Float64Array | undefined {
  for (let part = parts.length - 1, left = back * types; part >= 0; left -= parts[part--].length) {
    const first = parts[part].length - left;
    if (first >= 0) return parts[part].subarray(first, first + types);
  }
  return undefined;
}

/**
 * A cycle along the boundary can slow down so sharply that the looks hold only a lap or two. It shows as several types
 * that have come and gone, and a vanishingly rare one that is even now on its way back. Unless a lap
 * has been repeated, that one must have gained more than 1 in its log-share over the last step.
 */
function returningTypes(shape: Shape, parts: Rows, mustRepeat: boolean): number[] | undefined {
  const { types } = shape;
  const rare = Math.log(rareShare(shape));
  const last = rowFromEnd(parts, types, 1);
  const before = rowFromEnd(parts, types, 2);
  if (!last || !before) return undefined;
  const least = mustRepeat ? 0 : 1;
  if (!last.some((log, type) => log < VANISHED * rare && log > before[type] + least)) return undefined;
  const members = commonTypes(shape, parts).filter((type) => turnsOf(parts, types, type, 1) > 0);
  // A chain of invasions that leads to a rest seldom repeats a lap.
  if (mustRepeat && members.filter((type) => comebacksOf(shape, parts, type) >= 2).length < 2) return undefined;
  return members.length >= 3 ? members : undefined;
}

/** For each orbit, given at its end with the time that it ran, the types that cycle from there on, if any do. */
export function findCycles(ends: readonly Orbit[]): (number[] | undefined)[] {
  const cycles = new Array<number[] | undefined>(ends.length).fill(undefined);
  let open = mapped(ends, ({ system, logs }, index) => ({
    system,
    logs,
    time: HORIZON / paceOf(system),
    index,
    seen: [] as Float64Array[],
  }))
    // On a line, a flow cannot turn back.
    .filter(({ system: { shape, discrete } }) => discrete || shape.types - shape.populations.length > 1);
  for (const maxSteps of LOOKS) {
    const goesOn = open.map(() => false);
    followAll(open, { tolerance: TOLERANCE, legs: 1, maxSteps, everyStep: true }, ({ rows, logs, elapsed }, at) => {
      const { system, index, seen } = open[at];
      const { shape } = system;
      if (classifyEndState(system, logs, sharesOf(shape, logs), ends[index].time).outcome !== "unsettled") return;
      if (maxSteps >= SHORTEST_FOR_CYCLE && rows.length > shape.types) cycles[index] = cyclingTypes(shape, rows);
      if (cycles[index]) return;
      const history = (): Rows => [pooledCopy(ends[index].logs), ...seen, rows];
      if (elapsed === 0 && !system.discrete) cycles[index] = returningTypes(shape, history(), false);
      // Steps stay short beside a mix on the boundary, so a cycle that lingers there uses them up before the horizon.
      else if (maxSteps === LOOKS.at(-1)) cycles[index] = returningTypes(shape, history(), true);
      else {
        open[at].logs = logs;
        seen.push(pooledCopy(rows));
        goesOn[at] = true;
      }
    });
    open = open.filter((_, at) => goesOn[at]);
  }
  return cycles;
}
