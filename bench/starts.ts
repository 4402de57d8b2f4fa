// The replicator benchmarks' common ground: their starts, and what counts as accurate.
import { dirichlet, stream } from "../src/math/random.js";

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
