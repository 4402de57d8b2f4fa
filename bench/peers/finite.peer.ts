// Finite populations against EGTtools, by the fastest of its ways to do each piece of work.
import { type PayoffTable, rowsOf } from "../../src/table/table.js";
import { jobOf, POPULATION, randomTable } from "../finite.js";
import { bestSeconds } from "../measure.js";
import { largestError } from "../starts.js";
import { nineTypes } from "../tables.js";
import type { Python, Row } from "./row.js";

interface Case {
  work: string;
  table: PayoffTable;
  keys: Record<string, unknown>;
  target?: number;
  repeats: number;
  /** The most that a share may differ: sampling error, or the chances below 1e-7 that EGTtools drops. */
  within: number;
}

const { size } = POPULATION;
const CASES: Case[] = [
  {
    work: "2 million Fermi steps, size 100, nineTypes, mutation 0.001",
    table: nineTypes,
    keys: { dynamics: "fermi", ...POPULATION, start: { random: 20 }, runs: 1, steps: 1e5 },
    target: 60,
    repeats: 10,
    within: 0.3,
  },
  {
    // This population forgets its start quickly, so here the two sides' averages can be held close.
    work: "400,000 Fermi steps, the same at selection 0.5 and mutation 0.1",
    table: nineTypes,
    keys: { dynamics: "fermi", size, selection: 0.5, mutation: 0.1, start: { random: 20 }, runs: 1, steps: 2e4 },
    repeats: 10,
    within: 0.045,
  },
  ...[0.1, 1].map((selection) => ({
    work: `Fixation and stationary distribution, 100 types, size 100, selection ${selection}`,
    table: randomTable(100),
    keys: { dynamics: "small-mutation", size, selection },
    target: 300,
    repeats: 50,
    within: 1e-6,
  })),
];

export default function finiteAgainstPeers(python: Python): Row[] {
  return CASES.map(({ work, table, keys, target, repeats, within }) => {
    const input = { ...keys, matrix: rowsOf(table.payoffs, table.types) };
    const peer = python<{ seconds: Record<string, number>; shares: number[] }>("finite_peers.py", input);
    const job = jobOf(table, keys);
    const gap = largestError(job().shares, peer.shares);
    if (!(gap <= within)) throw new Error(`${work}: the shares differ from EGTtools' by ${gap}.`);
    const [[method, peerSeconds]] = Object.entries(peer.seconds).sort(([, a], [, b]) => a - b);
    return {
      work,
      peer: `EGTtools, ${method}`,
      peerSeconds,
      demeSeconds: bestSeconds(job, repeats),
      target,
      note: `shares differ by ${gap.toExponential(0)}`,
    };
  });
}
