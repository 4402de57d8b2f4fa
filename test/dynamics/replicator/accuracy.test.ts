import { describe, expect, test } from "vitest";
import { bimatrixFrom, tableFromGroups } from "../../../src/table/table.js";
import { DILEMMA, evolveGame, expectShares, HAWK_DOVE, mapMatrix, rockPaperScissors, STAG_HUNT } from "../helpers.js";
import hard from "./fixtures/hard.json";
import reference from "./fixtures/reference.json";

describe("default settings agree with other programs to 1e-6", () => {
  test.each(reference.twoPlayer)("two players: $name", ({ A, x0, t, expected }) => {
    expectShares(evolveGame(A, { start: x0, time: t }).shares, expected);
  });

  test.each(reference.nPlayer)("groups: $name", ({ table, x0, t, expected }) => {
    expectShares(evolveGame(tableFromGroups(table), { start: x0, time: t }).shares, expected);
  });

  test.each(reference.mutation)("a mutation matrix: $name", ({ A, Q, x0, t, expected }) => {
    expectShares(evolveGame(A, { start: x0, time: t, mutationMatrix: Q }).shares, expected);
  });

  test.each(reference.twoPopulations)("two populations: $name", ({ A, B, x0, y0, t, expected }) => {
    expectShares(evolveGame(bimatrixFrom(A, B), { start: x0, columnStart: y0, time: t }).shares, expected);
  });

  test.each(hard.cases)("$name", ({ A, evolve: keys, expected }) => {
    expectShares(evolveGame(A, keys).shares, expected);
  });
});

describe("hard tables", () => {
  test("a start 1e-7 from a watershed arrives when the closed form says", () => {
    const timeAt = (x) => 1.5 * Math.log(3 * x - 2) - 0.5 * Math.log(x) - Math.log(1 - x);
    const stag = 2 / 3 + 1e-7;
    const { shares } = evolveGame(STAG_HUNT, { start: [stag, 1 - stag], time: timeAt(0.8) - timeAt(stag) });
    expectShares(shares, [0.8, 0.2]);
  });

  test.each([-10, 1e6, -1e12])("a dilemma shifted by %d gives the same bits", (shift) => {
    const keys = { start: [0.9, 0.1], time: 5, mutation: 0.01 };
    const shifted = mapMatrix(DILEMMA, (payoff) => payoff + shift);
    expect(evolveGame(shifted, keys)).toEqual(evolveGame(DILEMMA, keys));
  });

  test.each([
    [HAWK_DOVE, [1, 9], [0.5, 0.5], "coexistence"],
    [rockPaperScissors(2, 1), [5, 3, 2], [1 / 3, 1 / 3, 1 / 3], "coexistence"],
    [DILEMMA, [9, 1], [0, 1], "takeover"],
  ])("payoffs of a million reach their rest point (%#)", (matrix, start, expected, outcome) => {
    const large = mapMatrix(matrix, (payoff) => 1e6 * payoff);
    const result = evolveGame(large, { start }, { samples: 5 });
    expectShares(result.shares, expected);
    expectShares(result.trajectory.shares.subarray(start.length, 2 * start.length), expected);
    expect(result.outcome).toBe(outcome);
  });

  test("slow selection goes on beside payoffs of a million", () => {
    // The last type is the first with 0.02 more against everyone, and the middle one is held at a half.
    const table = [
      [0, 2e6, 0],
      [1e6, 1e6, 1e6],
      [0.02, 2e6 + 0.02, 0.02],
    ];
    const odds = Math.exp(0.02 * 200) / 9;
    const { shares, outcome } = evolveGame(table, { start: [0.45, 0.5, 0.05] });
    expectShares(shares, [0.5 / (1 + odds), 0.5, (0.5 * odds) / (1 + odds)]);
    expect(outcome).toBe("unsettled");
  });

  test("twenty million laps are refused, with what to do", () => {
    const start = [5, 3, 2];
    expect(() => evolveGame(rockPaperScissors(1e6, 1e6), { start })).toThrow(/too fast to follow.*Shorten evolve.time/);
  });

  test("chaos is said to be inexact, and its early stretch is not", () => {
    // Rock-paper-scissors with a bonus for one side on a draw (Sato, Akiyama and Farmer).
    const row = mapMatrix(rockPaperScissors(1, 1), (payoff) => payoff || 0.5);
    const column = mapMatrix(row, (payoff) => -payoff);
    const keys = { start: [0.5, 0.01, 0.49], columnStart: [0.5, 0.25, 0.25] };
    expect(evolveGame(bimatrixFrom(row, column), { ...keys, time: 5000 }).note).toMatch(/may be off by/);
    expect(evolveGame(bimatrixFrom(row, column), { ...keys, time: 50 }).note).toBeUndefined();
  });

  test.each([
    {},
    { mutation: 0.01, start: [1, 0, 0, 0] },
    { discrete: true },
    { discrete: true, mutation: 0.01, start: [1, 0, 0, 0] },
  ])("rounding picks no winner between symmetric types (%o)", (keys) => {
    const table = [
      [0.1, 0.1, 0.1, 0.1],
      [0.7, 3.3, 0.3, 0.9],
      [0.7, 0.9, 3.3, 0.3],
      [0.7, 0.3, 0.9, 3.3],
    ];
    const { shares, leaders, note } = evolveGame(table, keys);
    expectShares(shares.subarray(1), new Array(3).fill((1 - shares[0]) / 3), 1e-12);
    expect(leaders).toEqual([1, 2, 3]);
    expect(note).toMatch(/^This mix is unstable/);
  });

  test.each([{}, { mutation: 1e-9 }, { discrete: true, selection: 0.2, time: 1000 }])(
    "rounding picks no winner between two populations that mirror each other (%o)",
    (keys) => {
      // A battle of the sexes with a third place that both dislike. Each side mixes so that the other is indifferent.
      const diagonal = (...payoffs) => payoffs.map((payoff, row) => payoffs.map((_, at) => (at === row ? payoff : 0)));
      const { shares, outcome, note } = evolveGame(bimatrixFrom(diagonal(3, 1, 2), diagonal(2, 1, 3)), keys);
      expectShares(shares, [0.6, 0, 0.4, 0.4, 0, 0.6]);
      expect(outcome).toBe("coexistence");
      expect(note).toMatch(/^This mix is unstable/);
    },
  );

  test("types that are alike only until a mutant arrives are not tied together", () => {
    const table = [
      [0, 0, 4],
      [0, 0, 0],
      [0, 0, 0],
    ];
    // One generation leads to (0.45, 0.45, 0.1), where the first type earns 0.4 and the others nothing.
    const weights = [0.45 * Math.exp(0.4), 0.45, 0.1];
    const expected = weights.map((weight) => (0.7 * weight) / (weights[0] + 0.55) + 0.1);
    expectShares(evolveGame(table, { discrete: true, mutation: 0.3, start: [1, 1, 0], time: 2 }).shares, expected);
  });

  test("types that a mutation matrix keeps level keep their own fitness", () => {
    const table = [1, 0, 0].map((payoff) => [payoff, payoff, payoff]);
    const mutationMatrix = [
      [0, 0, 1],
      [0.5, 0.5, 0],
      [0.5, 0.5, 0],
    ];
    const expected = [1, 1, Math.E].map((weight) => weight / (2 + Math.E));
    expectShares(evolveGame(table, { discrete: true, mutationMatrix, time: 1 }).shares, expected);
  });

  test("types that only start level are not tied together", () => {
    // The first two earn the same at the uniform start, and no longer once the third fades.
    const table = [
      [2, 2, 0],
      [1, 1, 2],
      [0, 0, 0],
    ];
    expectShares(evolveGame(table).shares, [1, 0, 0]);
  });
});
