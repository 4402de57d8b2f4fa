import { expect, test } from "vitest";
import { fisherExact } from "../../src/math/fisher.js";

// Sums of hypergeometric terms: the first two are the lady tasting tea.
test.each([
  [4, 4, 0, 4, 2 / 70],
  [3, 4, 1, 4, 34 / 70],
  [2, 2, 0, 3, 1 / 10],
  [0, 2, 2, 3, 4 / 10],
  [5, 5, 7, 7, 1],
  [50_000, 100_000, 50_000, 100_000, 1],
])("%d of %d against %d of %d", (a, m, b, n, p) => {
  expect(fisherExact(a, m, b, n)).toBeCloseTo(p, 12);
});
