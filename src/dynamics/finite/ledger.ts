// What the runs of a simulation add up to. It is plain data, so that it can be saved between slices.
import { indices } from "../../math/subsets.js";
import { type SimulationSpec, totalRuns } from "./spec.js";
import { emptyTally, record, type Tally, zeros } from "./tally.js";

/** The runs are cut into at least this many batches, whose spread gives an error even for a single run. */
const BATCHES = 20;

export interface Ledger {
  /** The mean shares of batches and of whole runs. */
  batches: Tally;
  runs: Tally;
  /** For each run, the mean share in its second half less that in its first. */
  trends: Tally;
  /** The shares at each run's last step. */
  ends: Tally;
  /** The step at which a run first held one type alone, by that type. */
  fixations: Tally;
  /** The squared counts, summed over types, averaged steps and runs. */
  squares: number;
  /** Counts at the sample times, summed over runs, row by row. */
  samples: number[];
  /** The counts of the run under way, summed over the steps of its first and second half. */
  halves: [number[], number[]];
}

export function emptyLedger(types: number, samples: number): Ledger {
  return {
    batches: emptyTally(types),
    runs: emptyTally(types),
    trends: emptyTally(types),
    ends: emptyTally(types),
    fixations: emptyTally(types),
    squares: 0,
    samples: zeros(types * samples),
    halves: [zeros(types), zeros(types)],
  };
}

/** Batch b holds the states after steps `edges[b - 1]` up to, but without, `edges[b]`. Batch 0 is the burn-in. */
export function batchEdges(spec: SimulationSpec): number[] {
  const span = spec.steps - spec.burnIn;
  const batches = Math.min(span, 2 * Math.ceil(BATCHES / 2 / totalRuns(spec)));
  return indices(batches + 1).map((batch) => spec.burnIn + 1 + Math.round(span * (batch / batches)));
}

/** The steps after which a trajectory has a row: evenly spread, with both ends. */
export function sampleSteps(steps: number, samples: number | undefined): number[] {
  if (!samples) return [];
  const legs = Math.max(1, Math.min(steps, samples - 1));
  return indices(legs + 1).map((row) => Math.round(steps * (row / legs)));
}

function lastOfFirstHalf(edges: readonly number[]): number {
  return Math.floor((edges.length - 1) / 2);
}

/** `sums` holds each type's counts summed over the batch, and then the squared counts. */
export function closeBatch(ledger: Ledger, sums: Float64Array, edges: number[], batch: number, size: number): void {
  const half = ledger.halves[batch > lastOfFirstHalf(edges) ? 1 : 0];
  for (let type = 0; type < half.length; type++) {
    record(ledger.batches, type, sums[type] / (size * (edges[batch] - edges[batch - 1])));
    half[type] += sums[type];
  }
  ledger.squares += sums[half.length];
}

export function closeRun(ledger: Ledger, counts: Int32Array, edges: number[], size: number): void {
  const [early, late] = ledger.halves;
  const middle = edges[lastOfFirstHalf(edges)];
  const [earlySteps, lateSteps] = [middle - edges[0], edges[edges.length - 1] - middle];
  for (let type = 0; type < counts.length; type++) {
    record(ledger.runs, type, (early[type] + late[type]) / (size * (earlySteps + lateSteps)));
    record(ledger.trends, type, earlySteps > 0 ? (late[type] / lateSteps - early[type] / earlySteps) / size : 0);
    record(ledger.ends, type, counts[type] / size);
    early[type] = 0;
    late[type] = 0;
  }
}
