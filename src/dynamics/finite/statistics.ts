// Means and standard errors over the runs of a simulation, as plain data that can be saved between slices.

/** A running mean and variance for each type, by Welford's update. Plain data. */
interface RunningMeans {
  counts: number[];
  means: number[];
  squares: number[];
}

function zeros(length: number): number[] {
  return new Array<number>(length).fill(0);
}

function emptyMeans(types: number): RunningMeans {
  return { counts: zeros(types), means: zeros(types), squares: zeros(types) };
}

export function record(running: RunningMeans, type: number, value: number): void {
  const step = value - running.means[type];
  running.means[type] += step / ++running.counts[type];
  running.squares[type] += step * (value - running.means[type]);
}

/** Chan, Golub and LeVeque's update for two sets of values. */
function addMeans(running: RunningMeans, more: RunningMeans): void {
  more.counts.forEach((count, type) => {
    if (count === 0) return;
    const before = running.counts[type];
    const step = more.means[type] - running.means[type];
    running.counts[type] += count;
    running.means[type] += step * (count / running.counts[type]);
    running.squares[type] += more.squares[type] + step * step * before * (count / running.counts[type]);
  });
}

/** The standard error of each mean; null where there are fewer than two values. */
export function standardErrors({ counts, squares }: RunningMeans): (number | null)[] {
  return counts.map((count, type) => (count > 1 ? Math.sqrt(squares[type] / (count * (count - 1))) : null));
}

export interface RunStatistics {
  /** The mean shares of batches and of whole runs. */
  batches: RunningMeans;
  runs: RunningMeans;
  /** For each run, the mean share in its second half less that in its first. */
  trends: RunningMeans;
  /** The shares at each run's last step. */
  ends: RunningMeans;
  /** The step at which a run first held one type alone, by that type. */
  fixations: RunningMeans;
  /** The squared counts, summed over types, averaged steps and runs. */
  squares: number;
  /** Counts at the sample times, summed over runs, row by row. */
  samples: number[];
  /** The counts of the run under way, summed over the steps of its first and second half. */
  halves: [number[], number[]];
}

export function emptyStatistics(types: number, samples: number): RunStatistics {
  return {
    batches: emptyMeans(types),
    runs: emptyMeans(types),
    trends: emptyMeans(types),
    ends: emptyMeans(types),
    fixations: emptyMeans(types),
    squares: 0,
    samples: zeros(types * samples),
    halves: [zeros(types), zeros(types)],
  };
}

/** Adds the statistics of further runs. Neither has a run under way. */
export function addStatistics(stats: RunStatistics, more: RunStatistics): void {
  for (const key of ["batches", "runs", "trends", "ends", "fixations"] as const) addMeans(stats[key], more[key]);
  stats.squares += more.squares;
  for (let at = 0; at < more.samples.length; at++) stats.samples[at] += more.samples[at];
}

function lastOfFirstHalf(edges: readonly number[]): number {
  return Math.floor((edges.length - 1) / 2);
}

/** `sums` holds each type's counts summed over the batch, and then the squared counts. */
export function closeBatch(
  stats: RunStatistics,
  sums: Float64Array,
  edges: number[],
  batch: number,
  size: number,
): void {
  const half = stats.halves[batch > lastOfFirstHalf(edges) ? 1 : 0];
  for (let type = 0; type < half.length; type++) {
    record(stats.batches, type, sums[type] / (size * (edges[batch] - edges[batch - 1])));
    half[type] += sums[type];
  }
  stats.squares += sums[half.length];
}

export function closeRun(stats: RunStatistics, counts: Int32Array, edges: number[], size: number): void {
  const [early, late] = stats.halves;
  const middle = edges[lastOfFirstHalf(edges)];
  const [earlySteps, lateSteps] = [middle - edges[0], edges[edges.length - 1] - middle];
  for (let type = 0; type < counts.length; type++) {
    record(stats.runs, type, (early[type] + late[type]) / (size * (earlySteps + lateSteps)));
    record(stats.trends, type, earlySteps > 0 ? (late[type] / lateSteps - early[type] / earlySteps) / size : 0);
    record(stats.ends, type, counts[type] / size);
    early[type] = 0;
    late[type] = 0;
  }
}
