// The trials that each of two equal groups needs for a two-sided test to find an effect.
import jStat from "jstat";
import { normalQuantile, studentQuantile } from "./distributions.js";

export interface PowerGoal {
  alpha: number;
  power: number;
}

/** Past this, an effect is as good as none. */
const MOST_TRIALS = 1e9;

const withinReach = (trials: number): number | null => (trials <= MOST_TRIALS ? Math.max(2, Math.ceil(trials)) : null);

/** For a t test and Cohen's `d`, by the noncentral t distribution. Null if there is no effect to find. */
export function trialsForMeans(d: number, { alpha, power }: PowerGoal): number | null {
  const critical = normalQuantile(1 - alpha / 2);
  const knownVariance = 2 * ((critical + normalQuantile(power)) / d) ** 2;
  // Guenther's correction is right to a small fraction of a trial at this size, where the series below is not.
  if (knownVariance > 2000) return withinReach(knownVariance + critical ** 2 / 4);
  for (let trials = Math.max(2, Math.floor(0.9 * knownVariance)); ; trials++) {
    const df = 2 * trials - 2;
    const bound = studentQuantile(1 - alpha / 2, df);
    const shift = Math.abs(d) * Math.sqrt(trials / 2);
    const missed = jStat.noncentralt.cdf(bound, df, shift) - jStat.noncentralt.cdf(-bound, df, shift);
    if (!(missed > 1 - power)) return trials;
  }
}

/** For the pooled z test, by the normal approximation. Null if there is no effect to find. */
export function trialsForProportions(a: number, b: number, { alpha, power }: PowerGoal): number | null {
  const pooled = (a + b) / 2;
  const underNull = normalQuantile(1 - alpha / 2) * Math.sqrt(2 * pooled * (1 - pooled));
  const underEffect = normalQuantile(power) * Math.sqrt(a * (1 - a) + b * (1 - b));
  return withinReach(((underNull + underEffect) / (a - b)) ** 2);
}
