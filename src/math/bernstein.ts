// Roots of a polynomial in Bernstein form, by subdivision. It has no more roots in an interval than its coefficients
// there have changes of sign, so none is missed.

/** The coefficients on the two halves of the interval, by de Casteljau's scheme. */
function halves(coefficients: readonly number[]): [number[], number[]] {
  const right = [...coefficients];
  const left: number[] = [];
  for (let last = right.length - 1; last >= 0; last--) {
    left.push(right[0]);
    for (let i = 0; i < last; i++) right[i] = (right[i] + right[i + 1]) / 2;
  }
  return [left, right];
}

/**
 * The roots strictly between 0 and 1, ascending. A stretch on which the polynomial stays within `zero` of 0 is one
 * root, at its middle, so a root that only touches is found too. A stretch that reaches 0 or 1 belongs to that end.
 */
export function interiorRoots(coefficients: readonly number[], zero: number): number[] {
  const stretches: [number, number][] = [];
  const search = (part: readonly number[], from: number, to: number): void => {
    if (part.every((value) => value > zero) || part.every((value) => value < -zero)) return;
    if (to - from < 2 ** -50 || part.every((value) => Math.abs(value) <= zero)) {
      const last = stretches.at(-1);
      // Rounding can break a stretch into pieces near its ends.
      if (last && from - last[1] <= Math.max(to - from, last[1] - last[0], 2 ** -40)) last[1] = to;
      else stretches.push([from, to]);
      return;
    }
    const [left, right] = halves(part);
    search(left, from, (from + to) / 2);
    search(right, (from + to) / 2, to);
  };
  search(coefficients, 0, 1);
  return stretches.filter(([from, to]) => from > 0 && to < 1).map(([from, to]) => (from + to) / 2);
}
