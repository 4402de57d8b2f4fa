import fc from "fast-check";
import { Matrix, solve } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { bimatrixFrom, tableFromGroups } from "../../../src/table/table.js";
import {
  COORDINATION,
  DILEMMA,
  evolveGame,
  expectNear,
  gamesWithOrder,
  HAWK_DOVE,
  mapMatrix,
  pairwiseGame,
  RECIPROCITY,
  relative,
  reorder,
  rockPaperScissors,
  STAG_HUNT,
} from "../helpers.js";
import pairs from "./fixtures/fixation-2player.json";
import groups from "./fixtures/fixation-nplayer.json";

const limit = (game, keys = {}) => evolveGame(game, { dynamics: "small-mutation", ...keys });

test.each([...pairs.cases, ...groups.cases])(
  "agrees with 60-digit arithmetic on $name",
  ({ A, table, Z, beta, expected }) => {
    const { shares, extras } = limit(A ?? tableFromGroups(table), { size: Z, selection: beta });
    expectNear(extras.lnFixation, expected.lnFixation, relative(1e-11));
    expectNear(extras.fixation, expected.fixation, relative(1e-9));
    expectNear(shares, expected.stationary, relative(1e-9));
  },
);

describe("extremes", () => {
  test.each([10, 500])("the risk-dominant type wins the stag hunt at selection %d", (selection) => {
    const result = limit(STAG_HUNT, { size: 100, selection });
    expectNear(result.shares, [0, 1], 1e-200);
    expect(result).toMatchObject({ outcome: "takeover", members: [1], leaders: [1] });
    // The gaps sum to 52 x selection, and the two chances stand in that ratio.
    const [[, hare], [stag]] = result.extras.lnFixation;
    expectNear(hare - stag, 52 * selection, relative(1e-12));
  });

  test("payoffs of a million give finite logarithms", () => {
    const { shares, extras } = limit(mapMatrix(DILEMMA, (payoff) => payoff * 1e6));
    expect([...shares]).toEqual([0, 1]);
    expectNear(
      extras.lnFixation,
      [
        [null, 0],
        [-152e6, null],
      ],
      relative(1e-12),
    );
  });

  test("a near-certain fixation keeps the digits of its logarithm", () => {
    // With a constant gap g the chance is (1 - e^-g) / (1 - e^-gZ), whose logarithm is -e^-g to first order.
    const { extras } = limit(
      [
        [0, 0],
        [50, 50],
      ],
      { size: 1e6 },
    );
    expectNear(extras.lnFixation[0][1], -Math.exp(-50), relative(1e-12));
  });

  test("without selection every mutant has the chance 1 / size, and nothing wins", () => {
    const result = limit(RECIPROCITY, { size: 40, selection: 0 });
    expectNear(result.extras.fixation[0], [0, 1 / 40, 1 / 40], 1e-15);
    expectNear(result.shares, [1 / 3, 1 / 3, 1 / 3], 1e-15);
    expect(result).toMatchObject({ outcome: "neutral", members: [0, 1, 2], leaders: [0, 1, 2] });
  });

  test("a single type has taken over", () => {
    expect(limit([[2]])).toMatchObject({ shares: Float64Array.of(1), outcome: "takeover" });
  });
});

describe("outcomes", () => {
  test("tit-for-tat and always-cooperate are a neutral set", () => {
    expect(limit(mapMatrix(COORDINATION, () => 3))).toMatchObject({
      outcome: "neutral",
      members: [0, 1],
      leaders: [0, 1],
    });
  });

  test("twins that beat a third type are named without it", () => {
    const game = [
      [0, 0, 0],
      [2, 2, 2],
      [2, 2, 2],
    ];
    expect(limit(game)).toMatchObject({ outcome: "neutral", members: [1, 2], leaders: [1, 2] });
  });

  test("types that earn alike are not neutral when one harms the other more", () => {
    const result = limit(
      [
        [1, 2],
        [1, 2],
      ],
      { selection: 10 },
    );
    // No one plays itself, so the first type leads by 1 / (size - 1) in every mixture.
    expectNear(result.shares[0], 1 / (1 + Math.exp(-10)));
    expect(result).toMatchObject({ outcome: "takeover", members: [0] });
  });

  test("a tie is not a win, however strong selection is", () => {
    const result = limit(COORDINATION, { selection: 500 });
    expectNear(result.shares, [0.5, 0.5]);
    expect(result).toMatchObject({
      outcome: "coexistence",
      leaders: [0, 1],
      note: expect.stringContaining("take turns"),
    });
  });

  test("rock, paper and scissors go round, and hawks and doves do not", () => {
    expect(limit(rockPaperScissors())).toMatchObject({ outcome: "cycle", members: [0, 1, 2], leaders: [0, 1, 2] });
    expect(limit(HAWK_DOVE, { size: 50, selection: 0.1 })).toMatchObject({ outcome: "coexistence", leaders: [0] });
  });
});

describe("properties", () => {
  const selections = fc.constantFrom(0.01, 1, 40);

  test("renaming the types renames the result, and shifting payoffs changes nothing", () => {
    fc.assert(
      fc.property(gamesWithOrder(5), selections, fc.constantFrom(0, -10, 1e6), ([game, order], selection, shift) => {
        const plain = limit(game, { size: 30, selection });
        const moved = limit(
          mapMatrix(reorder(game, order), (payoff) => payoff + shift),
          { size: 30, selection },
        );
        expectNear(
          moved.shares,
          order.map((type) => plain.shares[type]),
        );
        expect(moved.outcome).toBe(plain.outcome);
        expect(moved.leaders.map((type) => order[type]).sort()).toEqual(plain.leaders);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("groups that play pair by pair give the two-player chances", () => {
    fc.assert(
      fc.property(gamesWithOrder(3), selections, fc.constantFrom(5, 400), ([game], selection, size) => {
        const [inGroups, inPairs] = [pairwiseGame(game, 4), game].map((table) => limit(table, { size, selection }));
        expectNear(inGroups.extras.lnFixation, inPairs.extras.lnFixation, relative(1e-9));
      }),
      { seed: 2, numRuns: 60 },
    );
  });
});

describe("fixation times", () => {
  test("a neutral mutant needs 2 (size - 1)^2 steps", () => {
    const { extras } = limit(DILEMMA, { size: 30, selection: 0, fixationTimes: true });
    expectNear(
      extras.fixationSteps,
      [
        [null, 2 * 29 ** 2],
        [2 * 29 ** 2, null],
      ],
      relative(1e-12),
    );
  });

  test("they agree with the absorbing chain, solved directly", () => {
    const [size, selection] = [12, 0.7];
    const [[a, b], [c, d]] = STAG_HUNT;
    const system = Matrix.zeros(size - 1, size - 1);
    const exits = Matrix.zeros(size - 1, 1);
    for (let k = 1; k < size; k++) {
      const gap = (selection * ((k - 1) * d + (size - k) * c - k * b - (size - k - 1) * a)) / (size - 1);
      const meet = (k * (size - k)) / (size * (size - 1));
      const up = meet / (1 + Math.exp(-gap));
      system.set(k - 1, k - 1, meet);
      if (k > 1) system.set(k - 1, k - 2, up - meet);
      if (k < size - 1) system.set(k - 1, k, -up);
      else exits.set(k - 1, 0, up);
    }
    const chances = solve(system, exits);
    const expected = solve(system, chances).get(0, 0) / chances.get(0, 0);
    const { extras } = limit(STAG_HUNT, { size, selection, fixationTimes: true });
    expectNear(
      extras.fixationSteps,
      [
        [null, expected],
        [expected, null],
      ],
      relative(1e-10),
    );
  });

  test("under overwhelming selection only the wait for a meeting is left, or no number at all", () => {
    const wait = [...Array(9).keys()].reduce((sum, k) => sum + 90 / ((k + 1) * (9 - k)), 0);
    const keys = { size: 10, selection: 1e9, fixationTimes: true };
    expectNear(
      limit(DILEMMA, keys).extras.fixationSteps,
      [
        [null, wait],
        [wait, null],
      ],
      relative(1e-12),
    );
    expect(limit(HAWK_DOVE, keys).extras.fixationSteps[0][1]).toBeNull();
  });
});

test.each([
  [bimatrixFrom(DILEMMA, DILEMMA), {}, /one population/, "dynamics"],
  [pairwiseGame(DILEMMA, 5), { size: 4 }, /population of 4 cannot fill a group of 5/, "size"],
  [DILEMMA, { selection: 1e300 }, /too large/, "selection"],
  [Array(200).fill(Array(200).fill(0)), { size: 1e7 }, /terms in the fixation probabilities of 200 types/, "size"],
])("refuses what it cannot compute (%#)", (game, keys, message, key) => {
  expect(() => limit(game, keys)).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), key: ["evolve", key] }),
  );
});
