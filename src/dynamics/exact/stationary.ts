// The exact long run of a simulated process, at any rate of mutation, from the chain over all its states.
import * as z from "zod";
import { flag, numeric } from "../../input/fields.js";
import { InputError } from "../../support/errors.js";
import { compositionCount, compositions } from "../../table/compositions.js";
import type { PayoffTable } from "../../table/table.js";
import { type Averager, addScaled, averagerOf, equalShares } from "../averages.js";
import type { Averages, Dynamic, Evolved } from "../dynamic.js";
import { fitnessIn } from "../finite/fitness.js";
import { MUTATION_HELP, populationKeys, populationTable, steepness } from "../finite/keys.js";
import { classifyMeanState } from "../finite/mean-state.js";
import { Population } from "../finite/population.js";
import { selectionTests } from "../finite/selection.js";
import { Chain, chainCost } from "./chain.js";
import { tiesExactly } from "./embedded-chain.js";
import { fermiTransitions, moranTransitions, wrightFisherTransitions } from "./transitions.js";

const schema = z.strictObject({
  dynamics: z
    .literal("stationary")
    .describe("The exact long run of a small finite population, at any rate of mutation."),
  process: z.enum(["fermi", "moran", "wright-fisher"]).default("fermi").describe("The rule of update."),
  ...populationKeys,
  mutation: numeric(
    z.number().gt(0, "Give a chance above 0. For the limit of rare mutations, use small-mutation.").lt(1),
  )
    .default(0.01)
    .describe(MUTATION_HELP),
  distribution: flag().default(false).describe("Also give the probability of every state."),
});
type StationarySpec = z.infer<typeof schema>;

const MOST = { states: 200_001, rates: 16_000_000, nanoseconds: 2e10 };

/** In the order of compositions, changing one individual's type moves at most `band` places. */
function shapeOf({ process, size }: StationarySpec, types: number): { states: number; band: number } {
  const states = compositionCount(types, size);
  const reach = process === "wright-fisher" ? states : compositionCount(types - 1, size);
  return { states, band: Math.min(states - 1, reach) };
}

function fits(spec: StationarySpec, types: number): boolean {
  const { states, band } = shapeOf(spec, types);
  const { rates, nanoseconds } = chainCost(states, band);
  return states <= MOST.states && rates <= MOST.rates && nanoseconds <= MOST.nanoseconds;
}

function requireFits(spec: StationarySpec, { types, groupSize }: PayoffTable): void {
  if (fits(spec, types)) return;
  let largest = 1;
  while (fits({ ...spec, size: largest + 1 }, types)) largest++;
  const { states } = shapeOf(spec, types);
  const count =
    states < 1e15 ? states.toLocaleString("en-US") : states < 1e300 ? states.toExponential(1) : "over 1e300";
  const smaller = largest >= Math.max(2, groupSize) ? `Use a size of at most ${largest}, or` : "Use";
  throw new InputError(
    `${types} types in a population of ${spec.size} have ${count} states, too many to solve exactly. ` +
      `${smaller} dynamics: ${spec.process} or small-mutation.`,
    ["evolve", "size"],
  );
}

/** There is no start, so equal shares stand for one. */
function averagesOver(averager: Averager, states: number[][], distribution: Float64Array, size: number): Averages {
  const end: number[] = [];
  states.forEach((counts, state) => {
    const shares = counts.map((count) => count / size);
    if (distribution[state] > 1e-15) addScaled(end, averager.mixed(shares, size), distribution[state]);
  });
  const startShares = equalShares(states[0].length);
  return { startShares, start: averager.mixed(startShares), end };
}

function evolve(table: PayoffTable, spec: StationarySpec, averager?: Averager): Evolved {
  const { size, selection, mutation } = spec;
  const states = [...compositions(table.types, size)];
  const transitions =
    spec.process === "wright-fisher"
      ? wrightFisherTransitions(states, size)
      : { fermi: fermiTransitions, moran: moranTransitions }[spec.process];
  const places = new Map(states.map((counts, place) => [counts.join(), place]));
  const placeOf = (counts: number[]): number => places.get(counts.join()) ?? Number.NaN;
  const population = new Population(table.types, size);
  const fitness = fitnessIn(table, selection, population);
  const chain = new Chain(states.length, shapeOf(spec, table.types).band);
  states.forEach((counts, from) => {
    population.set(counts);
    transitions({ counts, size, mutation, placeOf, fitness: fitness.all() }, (to, lnChance) =>
      chain.link(from, to, lnChance),
    );
  });
  const distribution = chain.stationary();

  const shares = new Float64Array(table.types);
  let meanSquare = 0;
  states.forEach((counts, state) => {
    counts.forEach((count, type) => {
      shares[type] += (distribution[state] * count) / size;
      meanSquare += distribution[state] * (count / size) ** 2;
    });
  });
  const result = {
    shares,
    ...classifyMeanState({
      shares,
      close: tiesExactly(shares, steepness(spec, table.payoffs)),
      ...selectionTests(table, selection, shares, meanSquare),
    }),
    ...(averager && { averages: averagesOver(averager, states, distribution, size) }),
  };
  if (!spec.distribution) return result;
  const rows = states.map((counts, state) => ({ counts, probability: distribution[state] }));
  return { ...result, extras: { distribution: rows } };
}

export const stationary: Dynamic<StationarySpec> = {
  schema,
  traits: { timeAveraged: true, wellMixed: true },
  check: (spec, payoffs) => requireFits(spec, populationTable(spec, payoffs)),
  work(spec, payoffs) {
    const { types } = populationTable(spec, payoffs);
    const { states, band } = shapeOf(spec, types);
    return 20_000 + states * (1000 * types * types + 50 * band) + chainCost(states, band).nanoseconds;
  },
  evolveAll: (jobs, spec) => jobs.map((job) => evolve(populationTable(spec, job.payoffs), spec, averagerOf(job))),
};
