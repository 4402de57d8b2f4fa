/** A running mean and variance for each type, by Welford's update. Plain data. */
export interface Tally {
  counts: number[];
  means: number[];
  squares: number[];
}

export function zeros(length: number): number[] {
  return new Array<number>(length).fill(0);
}

export function emptyTally(types: number): Tally {
  return { counts: zeros(types), means: zeros(types), squares: zeros(types) };
}

export function record(tally: Tally, type: number, value: number): void {
  const step = value - tally.means[type];
  tally.means[type] += step / ++tally.counts[type];
  tally.squares[type] += step * (value - tally.means[type]);
}

/** The standard error of each mean; null where there are fewer than two values. */
export function standardErrors({ counts, squares }: Tally): (number | null)[] {
  return counts.map((count, type) => (count > 1 ? Math.sqrt(squares[type] / (count * (count - 1))) : null));
}
