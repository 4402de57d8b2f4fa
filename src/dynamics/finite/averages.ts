// A simulation's averages over the population. They are taken at evenly spaced steps, since taking them at every event
// would cost more than the event, and then corrected by how far the shares at those steps are from the true time average.
import { extent } from "../../math/sums.js";
import { type Averager, meanAverages } from "../averages.js";
import type { Averages } from "../dynamic.js";
import { type SimulationSpec, totalRuns } from "./spec.js";

/** How many steps are looked at: in all the runs together, and at least in each. */
const MOMENTS = { all: 1024, least: 16 };

/** Sums over the runs so far, as plain data. `shares` and `end` are summed over the moments too. */
export interface AverageSums extends Required<Averages> {
  shares: number[];
}

export const emptySums = (): AverageSums => ({ startShares: [], start: [], end: [], path: [], shares: [] });

export const momentsOf = (spec: SimulationSpec): number =>
  Math.min(spec.steps - spec.burnIn, Math.max(MOMENTS.least, Math.ceil(MOMENTS.all / totalRuns(spec))));

/** The step of a run's `moment`-th look, or infinity past its last. Runs are staggered, so that they fill each other's gaps. */
export function momentStep(spec: SimulationSpec, run: number, moment: number, moments = momentsOf(spec)): number {
  if (moment >= moments) return Number.POSITIVE_INFINITY;
  const part = (moment + (run + 0.5) / totalRuns(spec)) / moments;
  return Math.min(spec.steps, spec.burnIn + 1 + Math.floor(part * (spec.steps - spec.burnIn)));
}

export function averagesOfRuns(
  sums: AverageSums,
  spec: SimulationSpec,
  shares: readonly number[],
  averager: Averager,
  tables: readonly Float64Array[],
  moments = momentsOf(spec),
): Averages {
  const runs = totalRuns(spec);
  const looks = runs * moments;
  const correction = averager.apart(shares.map((share, type) => share - sums.shares[type] / looks));
  return {
    ...meanAverages(sums, runs),
    end: tables.map((table, k) => {
      const [least, most] = extent(table);
      return Math.min(most, Math.max(least, sums.end[k] / looks + correction[k]));
    }),
  };
}
