// The keys of the simulated processes, and the runs, batches and sample times that follow from them.
import * as z from "zod";
import { probability, whole } from "../../input/fields.js";
import { indices } from "../../math/subsets.js";
import { extent } from "../../math/sums.js";
import { InputError } from "../../support/errors.js";
import { requireWithin } from "../../support/limits.js";
import type { Payoffs, PayoffTable } from "../../table/table.js";
import { checkStart, randomCountOf, type StartSpec, startKey } from "../start.js";
import { MUTATION_HELP, type PopulationSpec, populationKeys, populationTable } from "./keys.js";

/** Steps are counted in doubles, which hold whole numbers up to nine times this. */
export const MOST_STEPS = 1e15;
export const MOST_RUNS = 100_000_000;
/** The runs are cut into at least this many batches, whose spread gives an error even for a single run. */
const BATCHES = 20;

export const streamsKey = whole(1, 1_024).optional();
export const STREAMS_HELP = "Divides the runs among this many random streams, which can go to different cores.";

export interface SimulationSpec<Name extends string = string> extends PopulationSpec {
  dynamics: Name;
  mutation: number;
  steps: number;
  runs: number;
  streams?: number;
  burnIn: number;
  start: StartSpec;
  /** Only the Moran process has the choice. */
  fitness?: "exponential" | "linear";
}

type SimulationSchema<Name extends string> = z.ZodType<SimulationSpec<Name>> & z.core.$ZodTypeDiscriminable;

export function simulationSchema<Name extends string>(
  name: Name,
  about: string,
  steps: number,
  more: z.ZodRawShape = {},
): SimulationSchema<Name> {
  return z.strictObject({
    dynamics: z.literal(name).describe(about),
    ...populationKeys,
    mutation: probability().default(0.01).describe(MUTATION_HELP),
    steps: whole(1, MOST_STEPS).default(steps).describe("Updates in a run, null ones included, or its generations."),
    runs: whole(1, MOST_RUNS).default(10).describe("Independent runs from each start."),
    streams: streamsKey.describe(`${STREAMS_HELP} 1 by default.`),
    burnIn: whole(0, MOST_STEPS).default(0).describe("How many of the first steps the averages leave out."),
    start: startKey,
    ...more,
  }) as unknown as SimulationSchema<Name>;
}

export function totalRuns({ start, runs }: SimulationSpec): number {
  return (randomCountOf(start) ?? 1) * runs;
}

/** Batch b holds the states after steps `edges[b - 1]` up to, but without, `edges[b]`. Batch 0 is the burn-in. */
export function batchEdges(spec: SimulationSpec): number[] {
  const span = spec.steps - spec.burnIn;
  const batches = Math.min(span, 2 * Math.ceil(BATCHES / 2 / totalRuns(spec)));
  return indices(batches + 1).map((batch) => spec.burnIn + 1 + Math.round(span * (batch / batches)));
}

/** The steps after which a trajectory has a row: evenly spread, with both ends. */
export function sampleSteps(steps: number, samples: number | undefined): number[] {
  if (!samples) return [];
  const legs = Math.max(1, Math.min(steps, samples - 1));
  return indices(legs + 1).map((row) => Math.round(steps * (row / legs)));
}

function checkLinear({ selection }: SimulationSpec, { payoffs }: PayoffTable): void {
  const rule = "Linear fitness is 1 - selection + selection x payoff";
  if (selection > 1) throw new InputError(`${rule}, so give 0 to 1.`, ["evolve", "selection"]);
  const [least] = extent(payoffs);
  if (1 - selection + selection * least >= 0) return;
  const cure = `Use a selection of at most ${Math.floor(1e4 / (1 - least)) / 1e4}, or exponential fitness, which takes any payoffs.`;
  throw new InputError(`${rule}, which is negative for the payoff ${least}. ${cure}`, ["evolve", "fitness"]);
}

export function checkSimulation(spec: SimulationSpec, payoffs: Payoffs): void {
  const table = populationTable(spec, payoffs);
  checkStart(spec.start, table.types, "start");
  if (spec.fitness === "linear") checkLinear(spec, table);
  requireWithin(totalRuns(spec), MOST_RUNS, "runs over all starts", ["evolve", "runs"]);
  if (spec.burnIn < spec.steps) return;
  const message = `A burn-in of ${spec.burnIn} leaves none of the ${spec.steps} steps to average. Raise evolve.steps.`;
  throw new InputError(message, ["evolve", "burnIn"]);
}
