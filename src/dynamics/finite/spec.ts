// The keys of the simulated processes.
import { z } from "zod";
import { probability, whole } from "../../input/fields.js";
import { InputError } from "../../support/errors.js";
import { requireWithin } from "../../support/limits.js";
import type { Payoffs } from "../../table/table.js";
import { checkStart, randomCountOf, type StartSpec, startKey } from "../start.js";
import { MUTATION_HELP, type PopulationSpec, populationKeys, populationTable } from "./keys.js";

/** Steps are counted in doubles, which hold whole numbers up to nine times this. */
const MOST_STEPS = 1e15;
const MOST_RUNS = 100_000_000;

export interface SimulationSpec<Name extends string = string> extends PopulationSpec {
  dynamics: Name;
  mutation: number;
  steps: number;
  runs: number;
  burnIn: number;
  start: StartSpec;
}

type SimulationSchema<Name extends string> = z.ZodType<SimulationSpec<Name>> & z.core.$ZodTypeDiscriminable;

export function simulationSchema<Name extends string>(
  name: Name,
  about: string,
  steps: number,
): SimulationSchema<Name> {
  return z.strictObject({
    dynamics: z.literal(name).describe(about),
    ...populationKeys,
    mutation: probability().default(0.01).describe(MUTATION_HELP),
    steps: whole(1, MOST_STEPS).default(steps).describe("Updates in a run, null ones included, or its generations."),
    runs: whole(1, MOST_RUNS).default(10).describe("Independent runs from each start."),
    burnIn: whole(0, MOST_STEPS).default(0).describe("How many of the first steps the averages leave out."),
    start: startKey,
  }) as unknown as SimulationSchema<Name>;
}

export function totalRuns({ start, runs }: SimulationSpec): number {
  return (randomCountOf(start) ?? 1) * runs;
}

export function checkSimulation(spec: SimulationSpec, payoffs: Payoffs): void {
  checkStart(spec.start, populationTable(spec, payoffs).types, "start");
  requireWithin(totalRuns(spec), MOST_RUNS, "runs over all starts", ["evolve", "runs"]);
  if (spec.burnIn < spec.steps) return;
  const message = `A burn-in of ${spec.burnIn} leaves none of the ${spec.steps} steps to average. Raise evolve.steps.`;
  throw new InputError(message, ["evolve", "burnIn"]);
}
