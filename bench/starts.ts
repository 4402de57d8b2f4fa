// The replicator benchmarks' common ground: their starts, deme's ends, and what counts as accurate.
import { findEnds } from "../src/dynamics/replicator/ends.js";
import { logsOf, sharesOf } from "../src/dynamics/replicator/field.js";
import { systemOf } from "../src/dynamics/replicator/system.js";
import { dirichlet, stream } from "../src/math/random.js";
import type { Payoffs } from "../src/table/table.js";

export const TIME = 100;
export const ACCURACY = 1e-6;
/** From loose to tight, in half decades. Each contender runs at the first that is accurate for every start. */
export const TOLERANCES: readonly number[] = Array.from({ length: 15 }, (_, rung) => 10 ** (-5 - rung / 2));

/** Starts drawn uniformly from the simplex, a row for each. */
export function benchStarts(types: number, count: number): Float64Array {
  const random = stream("bench starts", types);
  const starts = new Float64Array(count * types);
  for (let row = 0; row < count; row++) starts.set(dirichlet(random, new Array(types).fill(1)), row * types);
  return starts;
}

export function largestError(shares: Float64Array, exact: ArrayLike<number>): number {
  return shares.reduce((most, share, at) => Math.max(most, Math.abs(share - exact[at])), 0);
}

/** The loosest tolerance at which `solve` is accurate, and its error there. */
export function tune(
  solve: (tolerance: number) => Float64Array,
  exact: ArrayLike<number>,
): { tolerance: number; error: number } {
  for (const tolerance of TOLERANCES) {
    const error = largestError(solve(tolerance), exact);
    if (error <= ACCURACY) return { tolerance, error };
  }
  throw new Error(`No tolerance gave an error of at most ${ACCURACY}.`);
}

/** The shares after `time` of plain selection from each start. Both hold a row of shares for each start. */
export function endsOf(payoffs: Payoffs, starts: Float64Array, time: number, tolerance?: number): Float64Array {
  const system = systemOf(payoffs);
  const { shape } = system;
  const orbits = Array.from({ length: starts.length / shape.types }, (_, row) => ({
    system,
    logs: logsOf(shape, starts.subarray(row * shape.types, (row + 1) * shape.types)),
    time,
  }));
  const shares = new Float64Array(starts.length);
  findEnds(orbits, tolerance).forEach((end, row) => {
    shares.set(sharesOf(shape, end.logs), row * shape.types);
  });
  return shares;
}
