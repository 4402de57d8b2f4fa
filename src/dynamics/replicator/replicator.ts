// The replicator as a dynamic: one start for each of many tables, or many random starts for each.

import { mapped, pooledCopy } from "../../support/arrays.js";
import type { Payoffs } from "../../table/table.js";
import { averagerOf, averagesAlong } from "../averages.js";
import type { Dynamic, Evolved, EvolveJob, EvolveOptions } from "../dynamic.js";
import { joinNotes } from "../evolution.js";
import { sharesOf } from "./field.js";
import { accuracyNote, instabilityNote, startNote } from "./notes.js";
import { assortmentOf, selectionTable } from "./regular.js";
import { type Run, runAll, sampleTimes } from "./run.js";
import { checkReplicator, type ReplicatorSpec, replicatorSchema } from "./spec.js";
import { BLOCK, fixedStart, randomCount, randomStarts } from "./starts.js";
import { type System, shapeOf, systemOf } from "./system.js";
import { resultOf, type StartTotals, sumTotals, totalsOf } from "./totals.js";
import { withTwins } from "./twins.js";

/** Tables are taken about this many payoffs at a time, so that their working data dies young. */
const BATCH_PAYOFFS = 2 ** 15;

function evolveFromOneStart(jobs: readonly EvolveJob[], spec: ReplicatorSpec, options: EvolveOptions): Evolved[] {
  const shape = shapeOf(jobs[0].payoffs);
  const logs = fixedStart(shape, spec);
  const start = sharesOf(shape, logs);
  const assortment = assortmentOf(spec);
  const { rough = false } = options;
  const times = options.samples ? sampleTimes(spec, options.samples) : undefined;
  const batch = Math.min(BLOCK, Math.max(16, Math.floor(BATCH_PAYOFFS / shape.weightCount)));
  const results: Evolved[] = [];
  for (let first = 0; first < jobs.length; first += batch) {
    const starts = mapped(jobs.slice(first, first + batch), ({ payoffs }) => ({
      system: withTwins(systemOf(selectionTable(spec, payoffs), spec, shape), logs),
      logs,
    }));
    runAll(starts, spec, options).forEach((run, index) => {
      const { shares, endState, samples } = run;
      const averager = averagerOf(jobs[first + index]);
      // All results have the same keys, so that V8 compiles their readers once.
      results.push({
        shares: pooledCopy(shares),
        outcome: endState.outcome,
        members: endState.members,
        leaders: endState.leaders,
        note: rough ? undefined : noteOn(starts[index].system, logs, run),
        trajectory: times && samples && { times, shares: samples },
        averages: averager && averagesAlong(averager, assortment, start, shares, samples),
      });
    });
  }
  return results;
}

function noteOn(system: System, start: number[], { shares, endState, doubt }: Run): string | undefined {
  const unstable = endState.outcome === "coexistence" ? instabilityNote(system, shares) : undefined;
  return joinNotes(startNote(system, start), unstable, accuracyNote(doubt)).note;
}

/** A block of random starts, or the whole result of one given start. */
type JobPart = StartTotals | Evolved;

function countParts(spec: ReplicatorSpec): number {
  return Math.ceil((randomCount(spec) ?? 1) / BLOCK);
}

function runPart(job: EvolveJob, spec: ReplicatorSpec, options: EvolveOptions, block: number): JobPart {
  if (randomCount(spec) === undefined) return evolveFromOneStart([job], spec, options)[0];
  const system = systemOf(selectionTable(spec, job.payoffs), spec);
  const starts = mapped(randomStarts(system.shape, spec, options.seed ?? "", block), (logs) => ({ system, logs }));
  const runs = runAll(starts, spec, options);
  const averager = averagerOf(job);
  if (!averager) return totalsOf(runs);
  const averages = runs.map(({ shares, samples }, i) =>
    averagesAlong(averager, assortmentOf(spec), sharesOf(system.shape, starts[i].logs), shares, samples),
  );
  return totalsOf(runs, averages);
}

function combine(job: EvolveJob, spec: ReplicatorSpec, options: EvolveOptions, parts: Iterable<JobPart>): Evolved {
  if (randomCount(spec) === undefined) return [...parts][0] as Evolved;
  const times = options.samples ? sampleTimes(spec, options.samples) : undefined;
  return resultOf(shapeOf(job.payoffs), sumTotals(parts as Iterable<StartTotals>), times);
}

function evolveAll(jobs: readonly EvolveJob[], spec: ReplicatorSpec, options: EvolveOptions): Evolved[] {
  if (randomCount(spec) === undefined) return evolveFromOneStart(jobs, spec, options);
  function* partsOf(job: EvolveJob): Generator<JobPart> {
    for (let block = 0; block < countParts(spec); block++) yield runPart(job, spec, options, block);
  }
  return jobs.map((job) => combine(job, spec, options, partsOf(job)));
}

function work(spec: ReplicatorSpec, payoffs: Payoffs): number {
  const { types, weightCount } = shapeOf(payoffs);
  const kernelEvaluation = 0.1 * weightCount + 1.5 * types;
  const plainEvaluation = weightCount + 20 * types;
  const evaluations = spec.discrete ? spec.time : 1_000 + 3 * Math.min(spec.time, 10_000);
  const each = evaluations * (spec.discrete || spec.mutationMatrix ? plainEvaluation : kernelEvaluation);
  return (randomCount(spec) ?? 1) * (3_000 + each);
}

export const replicator: Dynamic<ReplicatorSpec, never, JobPart> = {
  schema: replicatorSchema,
  traits: { timeAveraged: false, wellMixed: true, durationKey: "time" },
  check: checkReplicator,
  work,
  evolveAll,
  parts: { count: countParts, run: runPart, combine },
};
