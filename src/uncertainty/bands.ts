// Credible bands on trajectories: for each type's share, and for the summed shares of groups of types.
import type { Trajectory } from "../dynamics/evolution.js";
import type { PathKernel } from "../dynamics/kernel/paths.js";
import { Spread } from "./intervals.js";
import type { Band, PosteriorSummary } from "./summary.js";

export class Bands {
  private readonly spread: Spread;

  constructor(
    kernel: PathKernel,
    private readonly times: Float64Array,
    private readonly types: number,
    private readonly groups: readonly (readonly number[])[],
    draws: number,
  ) {
    this.spread = new Spread(kernel, times.length * types, draws, { quantiles: [0.5], series: types, groups });
  }

  add({ shares }: Trajectory): void {
    this.spread.add(shares);
  }

  /** Each band is widened to hold the estimate, if that has the same times. */
  result(estimate: Trajectory | undefined, withMedians: boolean): NonNullable<PosteriorSummary["trajectory"]> {
    const { times, types, groups, spread } = this;
    const shares = estimate && times.every((time, row) => time === estimate.times[row]) ? estimate.shares : undefined;
    const { low, high } = spread.interval(shares && this.withSums(shares));
    const median = withMedians ? spread.median() : undefined;
    const bandOf = (first: number, count: number): Band => {
      const part = (values: Float64Array): Float64Array =>
        values.slice(first * times.length, (first + count) * times.length);
      return { low: part(low), high: part(high), ...(median && { median: part(median) }) };
    };
    const bands = groups.map((members, group) => ({ members: [...members], ...bandOf(types + group, 1) }));
    return { times, ...bandOf(0, types), ...(groups.length > 0 && { groups: bands }) };
  }

  private withSums(shares: Float64Array): Float64Array {
    const values = new Float64Array(shares.length + this.groups.length * this.times.length);
    values.set(shares);
    let at = shares.length;
    for (const members of this.groups) {
      for (let first = 0; first < shares.length; first += this.types, at++) {
        for (let i = 0; i < members.length; i++) values[at] += shares[first + members[i]];
      }
    }
    return values;
  }
}
