// The replicator's kernel against the plain version on one thread, and what a job costs through the front.
import { evolveAll } from "../src/dynamics/evolve.js";
import { evolveSchema } from "../src/dynamics/registry.js";
import { logsOf, sharesOf } from "../src/dynamics/replicator/field.js";
import { followPlain } from "../src/dynamics/replicator/plain.js";
import { systemOf } from "../src/dynamics/replicator/system.js";
import { normal, stream } from "../src/math/random.js";
import { rowsOf } from "../src/table/table.js";
import { against, bestSeconds, duration, figure, printTable } from "./measure.js";
import { benchStarts, endsOf, largestError, TIME, tune } from "./starts.js";
import { nineTypes } from "./tables.js";

const COUNT = 10_000;
const TARGET = 3;

const starts = benchStarts(nineTypes.types, COUNT);
const kernel = (tolerance?: number): Float64Array => endsOf(nineTypes, starts, TIME, tolerance);

function plain(tolerance: number): Float64Array {
  const system = systemOf(nineTypes);
  const plan = { tolerance, legs: 1, maxSteps: Infinity, everyStep: false };
  const ends = rowsOf(starts, nineTypes.types).flatMap((start) =>
    sharesOf(system.shape, followPlain({ system, logs: logsOf(system.shape, start), time: TIME }, plan).logs),
  );
  return Float64Array.from(ends);
}

function kernelAgainstPlain(): void {
  const exact = plain(1e-12);
  const { tolerance } = tune(kernel, exact);
  const measure = (solve: () => Float64Array, runs: number): { seconds: number; error: string } => {
    let shares = exact;
    const seconds = bestSeconds(() => {
      shares = solve();
    }, runs);
    return { seconds, error: largestError(shares, exact).toExponential(1) };
  };
  const slow = measure(() => plain(tolerance), 2);
  const fast = measure(() => kernel(tolerance), 5);
  const checked = measure(kernel, 5);
  const row = (Version: string, { seconds, error }: typeof slow, Ratio: string): Record<string, string> => ({
    Version,
    Time: duration(seconds),
    "Largest error": error,
    Ratio,
  });
  printTable(`Replicator: ${figure(COUNT)} random starts on nineTypes to time ${TIME}`, [
    row(`Plain, tolerance ${tolerance.toExponential(0)}`, slow, "1x"),
    row("Kernel, the same tolerance", fast, against(slow.seconds / fast.seconds, TARGET)),
    row("Kernel, self-checked (the default)", checked, against(slow.seconds / checked.seconds, TARGET)),
  ]);
}

function throughTheFront(): void {
  const random = stream("bench tables");
  const jobs = Array.from({ length: COUNT }, () => ({
    payoffs: { ...nineTypes, payoffs: nineTypes.payoffs.map((payoff) => payoff + 0.5 * normal(random)) },
    seed: "",
  }));
  const oneStart = evolveSchema.parse({ time: TIME });
  const manyStarts = evolveSchema.parse({ time: TIME, start: { random: COUNT } });
  const works: Record<string, () => unknown> = {
    "Starts of one table, checked and classified": () => evolveAll([{ payoffs: nineTypes, seed: "" }], manyStarts),
    "Tables of a sweep, checked and classified": () => evolveAll(jobs, oneStart),
    "Tables drawn from evidence": () => evolveAll(jobs, oneStart, { rough: true }),
  };
  printTable(
    `Replicator: ${figure(COUNT)} jobs of nine types, from settings to outcome`,
    Object.entries(works).map(([Work, work]) => ({ Work, Each: duration(bestSeconds(work, 3) / COUNT) })),
  );
}

kernelAgainstPlain();
throughTheFront();
