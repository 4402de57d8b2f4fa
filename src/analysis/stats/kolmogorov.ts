// The two-sample Kolmogorov-Smirnov test. Like SciPy's, its p-values assume no ties, so ties make them conservative.

interface Gap {
  statistic: number;
  p: number;
}

export interface KolmogorovSmirnov {
  twoSided: Gap;
  /** Against the alternative that the first sample's values are lower: its distribution function is above. */
  lower: Gap;
  higher: Gap;
  /** False where the samples are so large that the limiting distribution is used. */
  exact: boolean;
}

const MOST_EXACT_STEPS = 1e8;

/**
 * The chance that a random merge of samples of sizes m and n reaches a gap of `gap / (m n)`. It adds up the chance
 * of first reaching each such point of the lattice, so small values lose no digits. Takes m n steps.
 */
function exactTail(m: number, n: number, gap: number, twoSided: boolean): number {
  const arriving = new Float64Array(n + 1);
  arriving[0] = 1;
  let reached = 0;
  for (let i = 0; i <= m; i++) {
    for (let j = 0; j <= n; j++) {
      const chance = arriving[j];
      if (chance === 0) continue;
      const here = i * n - j * m;
      const left = m - i + (n - j);
      if (here >= gap || (twoSided && -here >= gap)) {
        reached += chance;
        arriving[j] = 0;
      } else if (left > 0) {
        if (j < n) arriving[j + 1] += (chance * (n - j)) / left;
        arriving[j] = (chance * (m - i)) / left;
      }
    }
  }
  return Math.min(1, reached);
}

function limitingTail(m: number, n: number, gap: number, twoSided: boolean): number {
  const exponent = (-2 * gap ** 2) / (m * n * (m + n));
  if (!twoSided) return Math.exp(exponent);
  // The series converges too slowly here, where the answer is 1 to twelve digits.
  if (exponent > -0.05) return 1;
  let tail = 0;
  for (let k = 100; k >= 1; k--) tail += (k % 2 ? 2 : -2) * Math.exp(k * k * exponent);
  return Math.min(1, tail);
}

export function kolmogorovSmirnov(first: readonly number[], second: readonly number[]): KolmogorovSmirnov {
  const [a, b] = [Float64Array.from(first).sort(), Float64Array.from(second).sort()];
  const [m, n] = [a.length, b.length];
  // Gaps are kept as whole multiples of 1 / (m n), so that they compare exactly.
  let [above, below] = [0, 0];
  for (let i = 0, j = 0; i < m && j < n; ) {
    const value = Math.min(a[i], b[j]);
    while (a[i] === value) i++;
    while (b[j] === value) j++;
    above = Math.max(above, i * n - j * m);
    below = Math.max(below, j * m - i * n);
  }
  const exact = m * n <= MOST_EXACT_STEPS;
  const tested = (gap: number, twoSided: boolean): Gap => ({
    statistic: gap / (m * n),
    p: (exact ? exactTail : limitingTail)(m, n, gap, twoSided),
  });
  return {
    twoSided: tested(Math.max(above, below), true),
    lower: tested(above, false),
    higher: tested(below, false),
    exact,
  };
}
