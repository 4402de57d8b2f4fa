// Tail probabilities that keep their relative accuracy far out, where one minus a distribution function gives 0.
import jStat from "jstat";

/** P(|Z| > |z|). Past 4, by Laplace's continued fraction for the Mills ratio. */
export function normalTails(z: number): number {
  const x = Math.abs(z);
  if (x < 4) return 1 - jStat.erf(x / Math.SQRT2);
  let fraction = x;
  for (let k = 60; k >= 1; k--) fraction = x + k / fraction;
  return (Math.sqrt(2 / Math.PI) * Math.exp((-x * x) / 2)) / fraction;
}

/** P(F > f). */
export function fTail(f: number, df1: number, df2: number): number {
  return jStat.ibeta(df2 / (df2 + df1 * f), df2 / 2, df1 / 2);
}

/** P(|T| > |t|). */
export function studentTails(t: number, df: number): number {
  return fTail(t * t, 1, df);
}

export function normalQuantile(p: number): number {
  return jStat.normal.inv(p, 0, 1);
}

export function studentQuantile(p: number, df: number): number {
  // jStat loses digits past this, where the two distributions agree to six.
  return df > 1e7 ? normalQuantile(p) : jStat.studentt.inv(p, df);
}
