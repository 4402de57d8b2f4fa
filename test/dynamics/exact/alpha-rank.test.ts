import { expect, test } from "vitest";
import { bimatrixFrom } from "../../../src/table/table.js";
import {
  COORDINATION,
  DILEMMA,
  evolveGame,
  expectNear,
  mapMatrix,
  pairwiseGame,
  relative,
  rockPaperScissors,
} from "../helpers.js";
import reference from "./fixtures/alpharank.json";

const rank = (game, keys = {}) => evolveGame(game, { dynamics: "alpha-rank", ...keys });
const transposed = (matrix) => matrix[0].map((_, column) => matrix.map((row) => row[column]));

test.each(reference.cases)(
  "agrees with 60-digit arithmetic on $name",
  ({ payoffTables, m, alpha, localSelection, expected }) => {
    const [rows, columns] = payoffTables;
    const keys = { size: m, selection: alpha, localSelection: localSelection ?? undefined };
    const { shares, extras } = rank(columns ? bimatrixFrom(rows, columns) : rows, keys);
    expectNear(extras.fixation, expected.fixation, relative(1e-10));
    expectNear(columns ? extras.stationary : shares, expected.stationary, relative(1e-9));
  },
);

test("with two populations the shares are the marginals, rows first", () => {
  const { payoffTables, m, alpha, expected } = reference.cases[2];
  const [a, b, c, d] = expected.stationary;
  const result = rank(bimatrixFrom(...payoffTables), { size: m, selection: alpha });
  expectNear(result.shares, [a + b, c + d, a + c, b + d]);
  expect(result).toMatchObject({ outcome: "coexistence", leaders: [1, 3] });
});

test.each([1, 500])("equal conventions tie at selection %d, even with payoffs of a million", (selection) => {
  const [rows, columns] = reference.cases[4].payoffTables.map((table) => mapMatrix(table, (payoff) => payoff * 1e6));
  const result = rank(bimatrixFrom(rows, columns), { size: 50, selection });
  expectNear(result.extras.stationary, [0.5, 0, 0, 0.5]);
  expect(result.leaders).toEqual([0, 1, 2, 3]);
});

test.each([
  ["a dilemma", bimatrixFrom(DILEMMA, transposed(DILEMMA)), "takeover", [1, 3]],
  [
    "matching pennies",
    bimatrixFrom(
      COORDINATION,
      mapMatrix(COORDINATION, (payoff) => -payoff),
    ),
    "cycle",
    [0, 1, 2, 3],
  ],
  [
    "an indifferent column",
    bimatrixFrom(
      DILEMMA,
      mapMatrix(DILEMMA, () => 1),
    ),
    "neutral",
    [1, 2, 3],
  ],
  ["rock-paper-scissors", rockPaperScissors(), "cycle", [0, 1, 2]],
  ["types that draw their match", COORDINATION, "neutral", [0, 1]],
])("names the outcome of %s", (_, game, outcome, members) => {
  expect(rank(game)).toMatchObject({ outcome, members, leaders: members });
});

test("larger groups need mean payoffs, and the refusal says so", () => {
  const game = pairwiseGame(DILEMMA, 3);
  expect(() => rank(game)).toThrow(/3 players.*localSelection to false/);
  expectNear(rank(game, { selection: 0.01, localSelection: false }).shares, [0.1794615194073268, 0.8205384805926732]);
});

test("refuses a model that two populations lack, and too many profiles", () => {
  expect(() => rank(bimatrixFrom(DILEMMA, DILEMMA), { localSelection: false })).toThrow(/one model only/);
  const large = Array(50).fill(Array(50).fill(0));
  expect(() => rank(bimatrixFrom(large, large))).toThrow(/2,500 profiles/);
});
