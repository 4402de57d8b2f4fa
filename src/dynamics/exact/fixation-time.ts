import { lnAdd } from "../../math/logs.js";

/**
 * The mean number of Fermi steps, null ones included, that one mutant needs to take over, given that it does.
 * It is the sum over k of the time spent with k mutants, 1 / (up(k) x (1 / below(k) + 1 / above(k))), where `below`
 * and `above` are the sums in the fixation probability before and from k, relative to its k-th term.
 */
export function fixationSteps(gaps: Float64Array): number {
  const size = gaps.length + 1;
  const lnAbove = new Float64Array(size);
  for (let k = size - 2; k >= 1; k--) lnAbove[k] = lnAdd(0, lnAbove[k + 1] - gaps[k]);
  let lnBelow = Number.NEGATIVE_INFINITY;
  let steps = 0;
  for (let k = 1; k < size; k++) {
    // The gap is folded in by hand, since adding and then removing a huge one would cost the result's digits.
    const lnBefore = lnAdd(0, lnBelow);
    const gap = gaps[k - 1];
    const lnEscape = lnAdd(-lnBefore - lnAdd(0, gap), -lnAbove[k] - lnAdd(0, -gap));
    steps += (Math.exp(-lnEscape) * size * (size - 1)) / (k * (size - k));
    lnBelow = lnBefore + gap;
  }
  return steps;
}
