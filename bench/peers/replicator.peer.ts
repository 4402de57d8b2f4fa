// The replicator from many starts. Errors are the largest over all starts and shares, against numba at 1e-13.
import { arrangements, compositions, membersOf } from "../../src/table/compositions.js";
import { groupsOf, type PayoffTable, rowsOf } from "../../src/table/table.js";
import { bestSeconds, figure } from "../measure.js";
import { ACCURACY, benchStarts, endsOf, largestError, TIME, TOLERANCES, tune } from "../starts.js";
import { fourPlayer, nineTypes, thirtyTypes } from "../tables.js";
import type { Python, Row } from "./row.js";

interface Timing {
  method: string;
  seconds: number;
  starts: number;
  error: number;
}

interface Case {
  name: string;
  table: PayoffTable;
  count: number;
  /** The libraries are timed on this many of the starts. */
  libraryStarts: number;
  targets: Record<string, number>;
}

const CASES: Case[] = [
  {
    name: "nineTypes",
    table: nineTypes,
    count: 10_000,
    libraryStarts: 100,
    targets: { Nashpy: 100, EGTtools: 100, NumPy: 1.5, numba: 1.5 },
  },
  {
    name: "thirtyTypes",
    table: thirtyTypes,
    count: 10_000,
    libraryStarts: 100,
    targets: { Nashpy: 20, EGTtools: 20, NumPy: 1.3, numba: 1.3 },
  },
  { name: "fourPlayer", table: fourPlayer, count: 1_000, libraryStarts: 3, targets: { EGTtools: 1_000, numba: 1 } },
];

function inputOf({ table, libraryStarts }: Case, starts: Float64Array): unknown {
  const coPlayers = [...compositions(table.types, table.groupSize - 1)];
  const rows = rowsOf(table.payoffs, coPlayers.length);
  const groups = groupsOf(table);
  return {
    groupSize: table.groupSize,
    weights: rows.map((row) => row.map((payoff, column) => payoff * arrangements(coPlayers[column]))),
    members: coPlayers.map(membersOf),
    payoffsByGroup: rows.map((_, type) => groups.map((group) => group.payoffs[type] ?? 0)),
    starts: rowsOf(starts, table.types),
    libraryStarts,
    time: TIME,
    accuracy: ACCURACY,
    tolerances: TOLERANCES,
  };
}

function compare(python: Python, work: Case): Row[] {
  const { name, table, count, targets } = work;
  const starts = benchStarts(table.types, count);
  const { exact, timings } = python<{ exact: number[]; timings: Record<string, Timing> }>(
    "replicator_peers.py",
    inputOf(work, starts),
  );
  const solve = (tolerance?: number): Float64Array => endsOf(table, starts, TIME, tolerance);
  const { tolerance, error } = tune(solve, exact);
  const demeSeconds = bestSeconds(() => solve(tolerance), 3);
  const label = `${figure(count)} starts, ${name}`;
  const rows = Object.entries(timings).map(([peer, timing]): Row => {
    // A library's rounding may tip it just past the accuracy that it was tuned to. Far past, its equation is another.
    if (!(timing.error <= 10 * ACCURACY)) throw new Error(`${label}: ${peer} is off by ${timing.error}.`);
    const scaled = timing.starts < count ? `; scaled from ${timing.starts} starts` : "";
    return {
      work: label,
      peer: `${peer}, ${timing.method}`,
      peerSeconds: (timing.seconds * count) / timing.starts,
      demeSeconds,
      target: targets[peer],
      note: `errors ${timing.error.toExponential(0)} and ${error.toExponential(0)}${scaled}`,
    };
  });
  const fastest = rows.reduce((best, row) => (row.peerSeconds < best.peerSeconds ? row : best));
  const checked: Row = {
    work: `${label}, self-checked`,
    peer: fastest.peer,
    peerSeconds: fastest.peerSeconds,
    demeSeconds: bestSeconds(() => solve(), 3),
    note: `deme's default, with no tolerance given: error ${largestError(solve(), exact).toExponential(0)}`,
  };
  return [...rows, checked];
}

export default function replicatorAgainstPeers(python: Python): Row[] {
  return CASES.flatMap((work) => compare(python, work));
}
