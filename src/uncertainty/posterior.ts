// Evolves draws of a payoff table, and summarises them as leads, verdicts and credible intervals.
import { joinNotes } from "../dynamics/evolution.js";
import { type PathKernel, threadKernel } from "../dynamics/kernel/paths.js";
import type { EvolveSpec } from "../dynamics/registry.js";
import type { PayoffEstimator } from "../estimation/estimator.js";
import { extent } from "../math/sums.js";
import { isBimatrix } from "../table/table.js";
import { payoffValues } from "../table/two-populations.js";
import { Bands } from "./bands.js";
import { type DrawOptions, planDraws } from "./draws.js";
import { levelShares, shareOf, type TypeFactor } from "./factors.js";
import { QUARTILES, Spread } from "./intervals.js";
import { startOf } from "./judgement.js";
import { courseOf } from "./population.js";
import { QuantityFollower } from "./quantities.js";
import { type FactorSummary, type PosteriorSummary, QUANTITIES } from "./summary.js";
import type { Judged } from "./verdict.js";
import { wideSpread } from "./wide-spread.js";

interface PosteriorOptions extends DrawOptions {
  /** With `samples`, sets of types whose summed share gets a band of its own. */
  groups?: readonly (readonly number[])[];
}

const MOST_TYPES_COMPARED = 50;
/** Shares within this ratio of each other are equal but for rounding. */
const EQUAL = 1 + 1e-9;

/** Evolves `draws` tables drawn from the source, and says who leads, how surely, and within what intervals. */
export function summarisePosterior(
  estimator: PayoffEstimator,
  spec: EvolveSpec,
  options: PosteriorOptions,
): PosteriorSummary {
  const kernel = threadKernel();
  const { used } = kernel;
  try {
    return summaryIn(kernel, estimator, spec, options);
  } finally {
    kernel.used = used;
  }
}

function summaryIn(
  kernel: PathKernel,
  estimator: PayoffEstimator,
  spec: EvolveSpec,
  options: PosteriorOptions,
): PosteriorSummary {
  const { estimate, evolved: own, count, rule, span, run } = planDraws(estimator, spec, options);
  const { types } = estimate;
  const shares = new Spread(kernel, types, count, { quantiles: QUARTILES });
  const given = estimator.estimate();
  const payoffs = wideSpread(kernel, payoffValues(given).length, count);
  const ahead = types <= MOST_TYPES_COMPARED ? new Int32Array(types * types) : undefined;
  const start = own.averages?.startShares ?? startOf(spec, given);
  const ofFactors = (options.factors ?? []).map((factor) => ({
    factor,
    spread: new Spread(kernel, factor.levels.length, count, { quantiles: QUARTILES }),
  }));
  const ofQuantities = QUANTITIES.flatMap((quantity) => {
    if (!own.averages || !courseOf(quantity, own.averages)) return [];
    return [new QuantityFollower(kernel, quantity, own.averages, quantity === "welfare" ? span : 1, count)];
  });
  const { groups = [] } = options;
  let bands: Bands | undefined;
  const { factors, population, note, ...judged } = run((table, evolved, drawn) => {
    payoffs.add(payoffValues(drawn));
    shares.add(evolved.shares);
    for (const { factor, spread } of ofFactors) spread.add(levelShares(factor, evolved.shares));
    for (const each of ofQuantities) each.add(table, evolved);
    if (ahead) compare(ahead, evolved.shares);
    if (!evolved.trajectory) return;
    bands ??= new Bands(kernel, evolved.trajectory.times, types, groups, count);
    bands.add(evolved.trajectory);
  });

  const isTypical = shares.isTypical(own.shares) && !isOutsider(own.leaders, judged.lead);
  const summary: PosteriorSummary = {
    draws: count,
    ...rule,
    ...judged,
    ...joinNotes(note),
    ...(!isTypical && { untypical: true }),
    shares: { ...shares.interval(own.shares), median: shares.median() },
    payoffs: payoffs.interval(payoffValues(given)),
    ...(isBimatrix(given) && { byRole: true }),
    ...(ahead && { ahead: sharesAhead(ahead, types, count) }),
    ...(bands && { trajectory: bands.result(own.trajectory, !isTypical) }),
    ...(factors.length > 0 && {
      factors: ofFactors.map((each, i) => factorSummary(each, factors[i], start, own.shares)),
    }),
  };
  for (const follower of ofQuantities) {
    const { quantity } = follower;
    const trend = population[quantity];
    if (!trend) continue;
    const { ends, band } = follower.result(trend);
    summary.population = { ...summary.population, [quantity]: ends };
    if (summary.trajectory && band)
      summary.trajectory.population = { ...summary.trajectory.population, [quantity]: band };
  }
  return summary;
}

/** Whether the estimate's leaders lead under half as many draws as the likeliest type does. */
function isOutsider(leaders: readonly number[], lead: Float64Array): boolean {
  return 2 * shareOf(leaders, lead) < extent(lead)[1];
}

/** Counts the draws in which each type ends above each other, less those in which it ends below. */
function compare(ahead: Int32Array, shares: Float64Array): void {
  const types = shares.length;
  for (let i = 0; i < types; i++) {
    for (let j = 0; j < i; j++)
      ahead[i * types + j] += +(shares[i] > shares[j] * EQUAL) - +(shares[j] > shares[i] * EQUAL);
  }
}

/** A tie counts half. */
function sharesAhead(ahead: Int32Array, types: number, draws: number): Float64Array {
  const net = (i: number, j: number): number => ahead[i * types + j] - ahead[j * types + i];
  return new Float64Array(ahead.length).map((_, at) => (draws + net(Math.floor(at / types), at % types)) / 2 / draws);
}

function factorSummary(
  { factor, spread }: { factor: TypeFactor; spread: Spread },
  { note, ...judged }: Judged,
  start: ArrayLike<number>,
  end: Float64Array,
): FactorSummary {
  const shares = levelShares(factor, end);
  return {
    ...factor,
    start: levelShares(factor, start),
    shares,
    ...spread.interval(shares),
    median: spread.median(),
    ...judged,
    ...joinNotes(note),
    ...(!spread.isTypical(shares) && { untypical: true }),
  };
}
