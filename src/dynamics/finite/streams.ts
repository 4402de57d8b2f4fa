// A simulation's runs as parts that may go to different threads. The runs of one part follow each other on one random stream.
import { Generator } from "../../math/generator.js";
import { stream } from "../../math/random.js";
import { addAverages, addScaled } from "../averages.js";
import type { Dynamic, Parts } from "../dynamic.js";
import type { AverageSums } from "./averages.js";
import { type SimulationSpec, totalRuns } from "./spec.js";
import { addStatistics, type RunStatistics } from "./statistics.js";

/** What the runs of a part come to. */
export interface RunTotals {
  stats: RunStatistics;
  averageSums: AverageSums;
}

export function streamCount(spec: SimulationSpec): number {
  return Math.min(spec.streams ?? 1, totalRuns(spec));
}

/** The first run of a part, which is the end of the one before. */
export function firstRunOf(spec: SimulationSpec, part: number): number {
  return Math.floor((part * totalRuns(spec)) / streamCount(spec));
}

/** The first part's stream has the name of a simulation's only one. */
export function seedOf(seed: string, name: string, part: number): number[] {
  return Generator.seed(part === 0 ? stream(seed, name) : stream(seed, name, part));
}

/** In order of part, since sums depend on their order. */
export function summed([first, ...others]: readonly RunTotals[]): RunTotals {
  if (others.length === 0) return first;
  const total = structuredClone({ stats: first.stats, averageSums: first.averageSums });
  for (const { stats, averageSums } of others) {
    addStatistics(total.stats, stats);
    addAverages(total.averageSums, averageSums);
    addScaled(total.averageSums.shares, averageSums.shares);
  }
  return total;
}

/** The ways to run a job, for a dynamic whose parts can stop and go on. */
export function slicedParts<Spec extends { dynamics: string }, State, Part>(
  given: Required<Omit<Parts<Spec, State, Part>, "run">>,
): Pick<Dynamic<Spec, State, Part>, "evolveAll" | "parts"> {
  const { count, advance, combine } = given;
  const run: Parts<Spec, State, Part>["run"] = (job, spec, options, part) =>
    (advance(job, spec, options, part, undefined, Number.POSITIVE_INFINITY) as { result: Part }).result;
  return {
    parts: { ...given, run },
    evolveAll: (jobs, spec, options) =>
      jobs.map((job) => {
        const parts = Array.from({ length: count(spec, job.payoffs) }, (_, part) => run(job, spec, options, part));
        return combine(job, spec, options, parts);
      }),
  };
}
