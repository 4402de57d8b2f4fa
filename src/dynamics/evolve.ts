// The entry to every dynamic: run a batch of tables, or one long job in slices or in parts.
import { InputError } from "../support/errors.js";
import { isBimatrix, type Payoffs } from "../table/table.js";
import type { Evolved, EvolveJob, EvolveOptions, JobProgress } from "./dynamic.js";
import { dynamicOf, type EvolveSpec } from "./registry.js";

/** Far enough from the end of a double's range that no product with selection and time comes near it. */
const LARGEST_PAYOFF = 1e200;

/** Refuses settings that cannot run on this table. */
export function checkEvolve(spec: EvolveSpec, payoffs: Payoffs): void {
  for (const values of isBimatrix(payoffs) ? [payoffs.rowPayoffs, payoffs.columnPayoffs] : [payoffs.payoffs]) {
    for (let i = 0; i < values.length; i++) {
      if (Math.abs(values[i]) <= LARGEST_PAYOFF) continue;
      throw new InputError(
        `The table holds the payoff ${values[i]}, but only payoffs up to ${LARGEST_PAYOFF} in size can evolve.`,
        ["evolve"],
      );
    }
  }
  dynamicOf(spec).check(spec, payoffs);
}

/** Roughly how many nanoseconds one job takes. */
export function workOf(spec: EvolveSpec, payoffs: Payoffs): number {
  return dynamicOf(spec).work(spec, payoffs);
}

/** Checks and evolves tables of one shape. A result never depends on what else is in the batch. */
export function evolveAll(jobs: readonly EvolveJob[], spec: EvolveSpec, options: EvolveOptions = {}): Evolved[] {
  for (const job of jobs) checkEvolve(spec, job.payoffs);
  return jobs.length === 0 ? [] : dynamicOf(spec).evolveAll(jobs, spec, options);
}

/**
 * Takes one job on from `state` (undefined at first) for about `budget` nanoseconds. However it is sliced, the result
 * has the bits that `evolveAll` gives. A dynamic that cannot stop halfway finishes in one call.
 */
export function advance(
  job: EvolveJob,
  spec: EvolveSpec,
  options: EvolveOptions,
  state: unknown,
  budget: number,
): JobProgress {
  const count = partsOf(spec, job.payoffs);
  if (count === 1) {
    const progress = advancePart(job, spec, options, 0, state, budget);
    return "result" in progress ? { result: combineParts(job, spec, options, [progress.result]) } : progress;
  }
  const parts = [...((state as unknown[] | undefined) ?? [])];
  const until = Math.min(count, parts.length + Math.max(1, (budget * count) / workOf(spec, job.payoffs)));
  while (parts.length < until) parts.push(runPart(job, spec, options, parts.length));
  if (parts.length < count) return { state: parts, done: parts.length / count };
  return { result: combineParts(job, spec, options, parts) };
}

/** How many independent parts a job has, such as blocks of random starts. Most jobs have one. */
export function partsOf(spec: EvolveSpec, payoffs: Payoffs): number {
  return dynamicOf(spec).parts?.count(spec, payoffs) ?? 1;
}

/** One part of a job, as plain data. Parts may run on any thread in any order. */
export function runPart(job: EvolveJob, spec: EvolveSpec, options: EvolveOptions, index: number): unknown {
  checkEvolve(spec, job.payoffs);
  const dynamic = dynamicOf(spec);
  return dynamic.parts ? dynamic.parts.run(job, spec, options, index) : dynamic.evolveAll([job], spec, options)[0];
}

/** Whether a part can stop halfway. */
export function hasSlices(spec: EvolveSpec): boolean {
  return dynamicOf(spec).parts?.advance !== undefined;
}

/** As `advance`, for one part. */
export function advancePart(
  job: EvolveJob,
  spec: EvolveSpec,
  options: EvolveOptions,
  index: number,
  state: unknown,
  budget: number,
): JobProgress<unknown, unknown> {
  const { parts } = dynamicOf(spec);
  if (!parts?.advance) return { result: runPart(job, spec, options, index) };
  checkEvolve(spec, job.payoffs);
  return parts.advance(job, spec, options, index, state, budget);
}

/** The result that `evolveAll` gives, from every part in order of index. */
export function combineParts(
  job: EvolveJob,
  spec: EvolveSpec,
  options: EvolveOptions,
  parts: readonly unknown[],
): Evolved {
  return dynamicOf(spec).parts?.combine(job, spec, options, parts) ?? (parts[0] as Evolved);
}
