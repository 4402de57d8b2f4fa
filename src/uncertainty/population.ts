// The population's cooperation and welfare, from what a dynamic averaged, and whether the draws agree on their trend.
import type { Averages, EvolveJob } from "../dynamics/dynamic.js";
import { ACCURACY } from "../dynamics/evolution.js";
import { sum } from "../math/sums.js";
import { bareTable, isBimatrix, type Payoffs } from "../table/table.js";
import type { PopulationQuantity, Trend } from "./summary.js";
import { holdsIn, type VerdictRule } from "./verdict.js";

/** A job that asks for the mean payoff, then for cooperation, and then for how often there was a choice, if not always. */
export function averagingJob(table: Payoffs, cooperation: Float64Array | undefined, seed: string): EvolveJob {
  if (isBimatrix(table)) return { payoffs: table, seed, averaged: undefined };
  const payoffs = bareTable(table);
  if (!cooperation) return { payoffs, seed, averaged: [payoffs.payoffs] };
  if (!Number.isNaN(sum(cooperation))) return { payoffs, seed, averaged: [payoffs.payoffs, cooperation] };
  const rates = [cooperation.map((rate) => rate || 0), cooperation.map((rate) => +!Number.isNaN(rate))];
  return { payoffs, seed, averaged: [payoffs.payoffs, ...rates] };
}

/** A quantity in one evolution. */
export interface QuantityCourse {
  start: number;
  end: number;
}

/** Rounding can carry a rate just past its range. */
export function bounded(quantity: PopulationQuantity, value: number): number {
  return quantity === "welfare" ? value : Math.min(1, Math.max(0, value));
}

function read(quantity: PopulationQuantity, means: readonly number[]): number {
  return quantity === "welfare" ? means[0] : bounded(quantity, means[1] / (means.length > 2 ? means[2] : 1));
}

/** Undefined where the dynamic gave no averages, the game has no such measure, or no one left has the choice. */
export function courseOf(quantity: PopulationQuantity, averages: Averages | undefined): QuantityCourse | undefined {
  const width = averages?.end.length ?? 0;
  if (!averages || width < (quantity === "welfare" ? 1 : 2)) return undefined;
  const course = { start: read(quantity, averages.start), end: read(quantity, averages.end) };
  return Number.isNaN(course.start + course.end) ? undefined : course;
}

/** A quantity that has a course, at each row of the trajectory. */
export function pathOf(
  quantity: PopulationQuantity,
  { end: { length: width }, path = [] }: Averages,
  into: Float64Array = new Float64Array(path.length / width),
): Float64Array {
  if (quantity === "welfare") for (let row = 0; row < into.length; row++) into[row] = path[row * width];
  else {
    for (let row = 0, at = 1; row < into.length; row++, at += width) {
      const rate = width > 2 ? path[at] / path[at + 1] : path[at];
      into[row] = Math.min(1, Math.max(0, rate));
    }
  }
  return into;
}

export interface TrendJudgement {
  /** The shares of draws that end below their start, and above it. */
  falls: number;
  rises: number;
  trend: Trend;
  /** Whether the draws agree, and only the dynamics leave the trend undecided. */
  beyondEvidence?: true;
}

/**
 * A trend must pass the margin, as a part of `span`, in nearly all draws. It must also show on the observed play with
 * no prior, and `later`, when the estimate is followed further. A population that `cycles` has none.
 */
export function judgeTrend(
  changes: readonly number[],
  {
    span,
    observed,
    later,
    cycles,
  }: { span: number; observed?: QuantityCourse; later?: QuantityCourse; cycles: boolean },
  { confidence, margin }: VerdictRule,
): TrendJudgement {
  const count = (test: (change: number) => boolean): number => changes.filter(test).length;
  const rounding = ACCURACY * (span || 1);
  const gap = Math.max(rounding, margin * span);
  const trendOf = (change: number, beyond: number): Trend =>
    change < -beyond ? "falls" : change > beyond ? "rises" : "steady";
  const agreed = (["falls", "rises", "steady"] as const).find((trend) =>
    holdsIn(
      count((change) => trendOf(change, gap) === trend),
      changes.length,
      confidence,
    ),
  );
  const shows = (course: QuantityCourse | undefined): boolean =>
    !course || trendOf(course.end - course.start, agreed === "steady" ? gap : rounding) === agreed;
  const beyondEvidence = agreed !== undefined && (cycles || !shows(later));
  return {
    falls: count((change) => change < -rounding) / changes.length,
    rises: count((change) => change > rounding) / changes.length,
    trend: agreed && !beyondEvidence && shows(observed) ? agreed : "undecided",
    ...(beyondEvidence && { beyondEvidence }),
  };
}
