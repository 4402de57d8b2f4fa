/** The least and greatest of many values, which may be too many to spread into a call. */
export function extent(values: Iterable<number>): [number, number] {
  let least = Number.POSITIVE_INFINITY;
  let greatest = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return [least, greatest];
}

/** The gap within which two of these payoffs count as equal: a trace of their range, plus their rounding. */
export function tieGap(payoffs: Float64Array): number {
  const [least, greatest] = extent(payoffs);
  return 1e-11 * (greatest - least) + 1e-14 * Math.max(-least, greatest);
}
