// Credible intervals and bands on the population's cooperation and welfare.
import { averagerOf, averagesAlong } from "../dynamics/averages.js";
import type { Averages, Evolved } from "../dynamics/dynamic.js";
import type { PathKernel } from "../dynamics/kernel/paths.js";
import type { DrawnTable } from "../estimation/estimator.js";
import { pooledDoubles } from "../support/arrays.js";
import { bareTable } from "../table/table.js";
import { QUARTILES, Spread } from "./intervals.js";
import { bounded, courseOf, pathOf, type QuantityCourse, type TrendJudgement } from "./population.js";
import type { CredibleIntervals, PopulationQuantity, QuantityBand, QuantitySummary } from "./summary.js";
import { type WideSpread, wideSpread } from "./wide-spread.js";

/** About this many draws are also scored with another's table. */
const CROSSED_DRAWS = 250;

function widened(own: CredibleIntervals, crossed: CredibleIntervals, from = 0): CredibleIntervals {
  return {
    low: own.low.map((low, i) => (i < from ? low : Math.min(low, crossed.low[i]))),
    high: own.high.map((high, i) => (i < from ? high : Math.max(high, crossed.high[i]))),
  };
}

/**
 * Selection favours whichever type a draw happened to flatter, and the estimate has that bias already (the winner's
 * curse). So intervals also hold the central 90% of each draw's population scored with the table of the draw before,
 * which took no part in selecting it. `own` are the estimate's averages.
 */
export class QuantityFollower {
  private readonly starts: Spread;
  private readonly ends: Spread;
  private readonly crossedEnds: Spread;
  private readonly paths: WideSpread;
  private readonly crossedPaths: WideSpread;
  private readonly stride: number;
  /** The latest draw's value at each row of the trajectory, where there is one. */
  private readonly drawn: Float64Array;
  private before: Float64Array | undefined;
  private seen = 0;

  constructor(
    kernel: PathKernel,
    readonly quantity: PopulationQuantity,
    private readonly own: Averages,
    private readonly span: number,
    draws: number,
  ) {
    this.drawn = pathOf(quantity, own);
    this.stride = Math.max(1, Math.floor(draws / CROSSED_DRAWS));
    const crossed = Math.floor(draws / this.stride);
    this.starts = new Spread(kernel, 1, draws);
    this.ends = new Spread(kernel, 1, draws, { quantiles: QUARTILES });
    this.paths = wideSpread(kernel, this.drawn.length, draws, { quantiles: [0.5] });
    this.crossedEnds = new Spread(kernel, 1, crossed);
    this.crossedPaths = wideSpread(kernel, this.drawn.length, crossed);
  }

  add(table: DrawnTable, evolved: Evolved): void {
    const { quantity, drawn } = this;
    const { averages } = evolved;
    const course = courseOf(quantity, averages);
    if (!course) return;
    this.starts.addOne(course.start);
    this.ends.addOne(course.end);
    if (drawn.length > 0 && averages?.path) this.paths.add(pathOf(quantity, averages, drawn));
    const values = quantity === "welfare" ? table.payoffs : table.cooperation;
    if (values && ++this.seen % this.stride === 0) this.cross(table, values, evolved, course.end);
    this.before = values;
  }

  /** The difference between the two tables is averaged over random groups, which is exact for the plain replicator. */
  private cross(table: DrawnTable, values: Float64Array, { shares, trajectory }: Evolved, ended: number): void {
    const { quantity, before, drawn } = this;
    const change = pooledDoubles(values.length);
    // Where either value is missing, nothing changes.
    for (let i = 0; before && i < values.length; i++) change[i] = before[i] - values[i] || 0;
    const averager = averagerOf({ payoffs: bareTable(table), seed: "", averaged: [change] });
    if (!averager) return;
    const rows = drawn.length > 0 ? trajectory?.shares : undefined;
    const { end, path } = averagesAlong(averager, 0, this.own.startShares, shares, rows);
    this.crossedEnds.addOne(bounded(quantity, ended + end[0]));
    if (!path) return;
    for (let row = 0; row < drawn.length; row++) drawn[row] = bounded(quantity, drawn[row] + (path[row] ?? 0));
    this.crossedPaths.add(drawn);
  }

  result(trend: TrendJudgement): { ends: QuantitySummary; band?: QuantityBand } {
    const { quantity, own, span, starts, ends, paths, crossedEnds, crossedPaths } = this;
    const { start, end } = courseOf(quantity, own) as QuantityCourse;
    const [first, last] = [starts.interval([start]), widened(ends.interval([end]), crossedEnds.interval([end]))];
    const isTypical = ends.isTypical([end], span);
    // What rounding leaves of a sum that cancels, as in a zero-sum game, is no payoff.
    const cleaned = (value: number): number => (Math.abs(value) < 1e-12 * span ? 0 : value);
    const summary: QuantitySummary = {
      start: cleaned(start),
      startLow: cleaned(first.low[0]),
      startHigh: cleaned(first.high[0]),
      end: cleaned(end),
      low: cleaned(last.low[0]),
      high: cleaned(last.high[0]),
      median: cleaned(ends.median()[0]),
      ...trend,
      ...(!isTypical && { untypical: true }),
    };
    if (!own.path) return { ends: summary };
    const path = pathOf(quantity, own);
    // Nothing has been selected yet in the first row.
    const band = { estimate: path, ...widened(paths.interval(path), crossedPaths.interval(path), 1) };
    return { ends: summary, band: isTypical ? band : { ...band, median: paths.median() } };
  }
}
