import fc from "fast-check";
import { expect } from "vitest";
import { evolveAll } from "../../src/dynamics/evolve.js";
import { evolveSchema } from "../../src/dynamics/registry.js";
import { stream } from "../../src/math/random.js";
import { compositions } from "../../src/table/compositions.js";
import { emptyTable, tableFromGroups, tableFromMatrix } from "../../src/table/table.js";

export const DILEMMA = [
  [3, 0],
  [5, 1],
];
export const STAG_HUNT = [
  [4, 0],
  [3, 2],
];
export const HAWK_DOVE = [
  [-1, 2],
  [0, 1],
];
export const COORDINATION = [
  [1, 0],
  [0, 1],
];
/** Always-cooperate, tit-for-tat and always-defect, over ten rounds at 5/3/1/0. */
export const RECIPROCITY = [
  [3, 3, 0],
  [3, 3, 0.9],
  [5, 1.4, 1],
];

export const rockPaperScissors = (win = 1, loss = 1) => [
  [0, -loss, win],
  [win, 0, -loss],
  [-loss, win, 0],
];

export const payoffsOf = (game) => (Array.isArray(game) ? tableFromMatrix(game) : game);

/** Evolves a matrix or a table by the keys of a scenario's `evolve`. */
export function evolveGame(game, keys = {}, options = {}, seed = "test") {
  return evolveAll([{ payoffs: payoffsOf(game), seed }], evolveSchema.parse(keys), options)[0];
}

/** The table in which a player of `type` earns `payoff(type, counts)` in the whole group `counts`. */
export function groupGame(types, groupSize, payoff) {
  return tableFromGroups(
    Array.from(compositions(types, groupSize), (counts) => ({
      counts,
      payoffs: counts.map((count, type) => (count > 0 ? payoff(type, counts) : null)),
    })),
  );
}

/** The n-player game that is the mean of a matrix game over co-players, so that it has the matrix's own dynamics. */
export function pairwiseGame(matrix, groupSize) {
  const total = (type, counts) => counts.reduce((sum, count, other) => sum + count * matrix[type][other], 0);
  return groupGame(
    matrix.length,
    groupSize,
    (type, counts) => (total(type, counts) - matrix[type][type]) / (groupSize - 1),
  );
}

export function randomTable(types, groupSize, seed) {
  const random = stream("table", seed);
  const table = emptyTable(types, groupSize);
  return { ...table, payoffs: table.payoffs.map(() => 5 * random()) };
}

export const mapMatrix = (matrix, change) => matrix.map((row) => row.map((payoff) => change(payoff)));
export const reorder = (matrix, order) => order.map((row) => order.map((column) => matrix[row][column]));

/** A square matrix of small whole numbers, so full of ties, with an order of its types. */
export const gamesWithOrder = (most = 4, range = 3) =>
  fc.integer({ min: 2, max: most }).chain((n) => {
    const row = fc.array(fc.integer({ min: -range, max: range }), { minLength: n, maxLength: n });
    return fc.tuple(
      fc.array(row, { minLength: n, maxLength: n }),
      fc.shuffledSubarray([...Array(n).keys()], { minLength: n }),
    );
  });

/** Compares numbers or nested lists of them, each within `within`, or within `within(expected)`. */
export function expectNear(actual, expected, within: number | ((value: number) => number) = 1e-9) {
  if (expected === null) return expect(actual).toBeNull();
  if (typeof expected === "number") {
    const allowed = typeof within === "number" ? within : within(expected);
    expect(actual).toBeTypeOf("number");
    return expect(Math.abs(actual - expected), `${actual} against ${expected}`).toBeLessThanOrEqual(allowed);
  }
  expect(actual).toHaveLength(expected.length);
  for (let i = 0; i < expected.length; i++) expectNear(actual[i], expected[i], within);
}

export const expectShares = (shares, expected, within = 1e-6) => expectNear(shares, expected, within);

export const relative = (tolerance) => (value) => tolerance * Math.abs(value);
