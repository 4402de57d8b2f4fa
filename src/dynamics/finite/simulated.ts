// Builds a `Dynamic` that simulates a given stochastic process.
import type { z } from "zod";
import type { PayoffTable } from "../../table/table.js";
import { averagerOf } from "../averages.js";
import type { Dynamic } from "../dynamic.js";
import { averagesOfRuns } from "./averages.js";
import { populationTable } from "./keys.js";
import type { Process, ProcessContext } from "./process.js";
import { resultOf } from "./result.js";
import { Simulation, type SimulationState } from "./simulation.js";
import { checkSimulation, type SimulationSpec, simulationSchema, totalRuns } from "./spec.js";
import { type RunTotals, slicedParts, streamCount, summed } from "./streams.js";

interface Rule {
  about: string;
  process(context: ProcessContext): Process;
  /** The default length of a run. */
  steps: number;
  /** Roughly what one event costs for each type, with two players. */
  nanoseconds: number;
  /** Keys of its own. */
  keys?: z.ZodRawShape;
}

const NANOSECONDS_A_JOB = 50_000;

export function simulated<Name extends string>(
  name: Name,
  rule: Rule,
): Dynamic<SimulationSpec<Name>, SimulationState, RunTotals> {
  const eventCost = ({ types, groupSize, payoffs }: PayoffTable): number =>
    rule.nanoseconds * (4 + types) + (groupSize > 2 ? 50 + payoffs.length / 2 : 0);

  return {
    schema: simulationSchema(name, rule.about, rule.steps, rule.keys),
    traits: { timeAveraged: true, wellMixed: true, durationKey: "steps" },
    check: checkSimulation,
    // As if no step were idle: how many are cannot be known before the run.
    work: (spec, payoffs) =>
      NANOSECONDS_A_JOB + totalRuns(spec) * (spec.steps + 20) * eventCost(populationTable(spec, payoffs)),
    ...slicedParts<SimulationSpec<Name>, SimulationState, RunTotals>({
      count: streamCount,
      advance(job, spec, options, part, state, budget) {
        const table = populationTable(spec, job.payoffs);
        const simulation = new Simulation(table, job.seed, spec, options, rule.process, part, state, averagerOf(job));
        simulation.advance(Math.max(1, Math.floor(budget / eventCost(table))));
        const { finished, stats, averageSums, done } = simulation;
        return finished ? { result: { stats, averageSums } } : { state: simulation.save(), done };
      },
      combine(job, spec, options, parts) {
        const { stats, averageSums } = summed(parts);
        const evolved = resultOf(populationTable(spec, job.payoffs), spec, stats, options.samples);
        const averager = averagerOf(job);
        if (!averager || !job.averaged) return evolved;
        return { ...evolved, averages: averagesOfRuns(averageSums, spec, stats.runs.means, averager, job.averaged) };
      },
    }),
  };
}
