import { expect } from "vitest";
import { evolveAll } from "../../../src/dynamics/evolve.js";
import { evolveSchema } from "../../../src/dynamics/registry.js";
import { stream } from "../../../src/math/random.js";
import { emptyTable, tableFromMatrix } from "../../../src/table/table.js";

/** Evolves one matrix or table with the keys that a scenario's `evolve` would hold. */
export function evolve(table, keys = {}, options = {}) {
  const payoffs = Array.isArray(table) ? tableFromMatrix(table) : table;
  return evolveAll([{ payoffs, seed: "" }], evolveSchema.parse(keys), options)[0];
}

export function expectShares(shares, expected, within = 1e-6) {
  expect(shares.length).toBe(expected.length);
  expect(Math.max(...Array.from(expected, (share, i) => Math.abs(share - shares[i])))).toBeLessThanOrEqual(within);
}

export const mapped = (matrix, change) => matrix.map((row) => row.map(change));

export function randomTable(types, groupSize, seed) {
  const random = stream("table", seed);
  const table = emptyTable(types, groupSize);
  return { ...table, payoffs: table.payoffs.map(() => 5 * random()) };
}

export const rockPaperScissors = (win, loss) => [
  [0, -loss, win],
  [win, 0, -loss],
  [-loss, win, 0],
];

export const DILEMMA = [
  [3, 0],
  [5, 1],
];

export const HAWK_DOVE = [
  [-1, 2],
  [0, 1],
];

/** Hunting stag pays when more than two thirds do it. */
export const STAG_HUNT = [
  [4, 0],
  [3, 2],
];

/** Tit-for-tat, always-cooperate and always-defect over ten rounds of the dilemma. */
export const REPEATED_DILEMMA = [
  [3, 3, 0.9],
  [3, 3, 0],
  [1.4, 5, 1],
];
