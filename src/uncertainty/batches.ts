// A point's draws as batches that any thread can make and evolve, in any order.
import type { Evolved } from "../dynamics/dynamic.js";
import { evolveAll, workOf } from "../dynamics/evolve.js";
import type { EvolveSpec } from "../dynamics/registry.js";
import type { DrawnTable, PayoffEstimator, TableSampler } from "../estimation/estimator.js";
import { mapped } from "../support/arrays.js";
import type { Loop } from "../support/shared-loop.js";
import type { Payoffs } from "../table/table.js";
import { payoffValues } from "../table/two-populations.js";
import { averagingJob } from "./population.js";

/** A batch holds at most this many tables, payoffs and nominal nanoseconds. */
const BATCH = { tables: 64, payoffs: 500_000, work: 2e8 };
/** The kernel evolves this many tables in the time of one. */
const LANES = 8;

interface DrawBatch {
  tables: DrawnTable<Payoffs>[];
  ends: Evolved[];
}

export function batchesOf(
  estimator: PayoffEstimator,
  spec: EvolveSpec,
  { draws, seed, samples }: { draws: number; seed: string; samples?: number },
): Loop<DrawBatch> {
  const estimate = estimator.estimate();
  const work = workOf(spec, estimate) + (estimator.drawWork ?? 0);
  const fits = Math.min(BATCH.tables, BATCH.payoffs / payoffValues(estimate).length, BATCH.work / work);
  const size = fits > LANES ? LANES * Math.floor(fits / LANES) : Math.ceil(fits);
  const newSampler = (): TableSampler<Payoffs> => estimator.sampler(seed, estimator.cooperation() !== undefined);
  let draw = newSampler();
  let drawn = 0;
  // Draws follow each other in their streams, so the way to one leads through all before it.
  const skipTo = (end: number): void => {
    for (const skip = draw.skip ?? draw; drawn < end; drawn++) skip();
  };
  return {
    name: "draws",
    count: Math.ceil(draws / size),
    // What cannot be skipped is done by every thread, so only the evolving is shared.
    work: draws * (draw.skip ? work : workOf(spec, estimate)),
    approach(batch) {
      if (drawn >= batch * size) return false;
      skipTo(drawn + size);
      return true;
    },
    make(batch) {
      const from = batch * size;
      if (drawn > from) [draw, drawn] = [newSampler(), 0];
      skipTo(from);
      const tables = Array.from({ length: Math.min(size, draws - from) }, draw);
      drawn += tables.length;
      const jobs = mapped(tables, (table, i) => averagingJob(table, table.cooperation, `${seed}/draw/${from + i}`));
      return { tables, ends: evolveAll(jobs, spec, { samples, seed, rough: true }) };
    },
  };
}
