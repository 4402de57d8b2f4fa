// Credible bands on trajectories: for each type's share, and for the summed shares of groups of types.
import { range } from "d3-array";
import type { Trajectory } from "../dynamics/evolution.js";
import type { PathKernel } from "../dynamics/kernel/paths.js";
import { roomFor, Spread } from "./intervals.js";
import type { Band, PosteriorSummary } from "./summary.js";
import { sideBySide, type WideSpread, wideSpread } from "./wide-spread.js";

export class Bands {
  private readonly spread: WideSpread;
  /** Whether the spread works the groups' sums out itself, which is quicker. */
  private readonly sumsGroups: boolean;

  constructor(
    kernel: PathKernel,
    private readonly times: Float64Array,
    private readonly types: number,
    private readonly groups: readonly (readonly number[])[],
    draws: number,
  ) {
    const moments = times.length;
    const quantiles = [0.5];
    this.sumsGroups = roomFor(moments * (types + groups.length), draws) >= draws;
    if (this.sumsGroups) {
      this.spread = new Spread(kernel, moments * types, draws, { quantiles, series: types, groups });
      return;
    }
    // Too many to keep every draw. On its own a group may still do so, and then has the median of them all.
    const ofTypes = wideSpread(kernel, moments * types, draws, { quantiles, series: types });
    const ofGroups = groups.map(() => wideSpread(kernel, moments, draws, { quantiles }));
    const ends = range(groups.length + 1).map((group) => moments * (types + group));
    this.spread = sideBySide([ofTypes, ...ofGroups], [0, ...ends]);
  }

  add({ shares }: Trajectory): void {
    this.spread.add(this.sumsGroups || this.groups.length === 0 ? shares : this.withSums(shares));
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
