import fc from "fast-check";
import { expect, test } from "vitest";
import { Chain } from "../../../src/dynamics/exact/chain.js";
import {
  COORDINATION,
  DILEMMA,
  evolveGame,
  expectNear,
  gamesWithOrder,
  mapMatrix,
  pairwiseGame,
  relative,
  reorder,
  rockPaperScissors,
  STAG_HUNT,
} from "../helpers.js";
import reference from "./fixtures/fixation-2player.json";
import egttools from "./fixtures/stationary.json";

const exact = (game, keys = {}) => evolveGame(game, { dynamics: "stationary", ...keys });
const PROCESSES = ["fermi", "moran", "wright-fisher"];

test.each(egttools.cases)(
  "every state's probability agrees with EGTtools' chain on $name",
  ({ A, Z, beta, mu, expected }) => {
    const { extras } = exact(A, { size: Z, selection: beta, mutation: mu, distribution: true });
    expect(extras.distribution.map((row) => row.counts)).toEqual(expected.states);
    expectNear(
      extras.distribution.map((row) => row.probability),
      expected.stationary,
      relative(1e-9),
    );
  },
);

test.each(["fermi", "moran"])("%s tends to the small-mutation limit", (process) => {
  const { A, Z, beta, expected } = reference.cases[2];
  expectNear(exact(A, { process, size: Z, selection: beta, mutation: 1e-14 }).shares, expected.stationary);
});

test("Wright-Fisher with two individuals is a three-state chain that can be solved by hand", () => {
  // In the mixed state the defector earns 5 and the cooperator 0.
  const [mu, parent] = [0.1, 1 / (1 + Math.exp(-0.5))];
  const child = parent * (1 - mu) + (1 - parent) * mu;
  const { extras } = exact(DILEMMA, {
    process: "wright-fisher",
    size: 2,
    selection: 0.1,
    mutation: mu,
    distribution: true,
  });
  const mass = extras.distribution.map((row) => row.probability);
  const rows = [mu, child, 1 - mu].map((q) => [(1 - q) ** 2, 2 * q * (1 - q), q * q]);
  expectNear(
    [0, 1, 2].map((to) => rows.reduce((sum, row, from) => sum + mass[from] * row[to], 0)),
    mass,
    1e-15,
  );
  expectNear(mass[0] + mass[1] + mass[2], 1, 1e-15);
});

test.each(PROCESSES)("%s holds at selection 500 with payoffs of a million", (process) => {
  const result = exact(
    mapMatrix(STAG_HUNT, (payoff) => payoff * 1e6),
    { process, selection: 500, mutation: 1e-4 },
  );
  expectNear(result.shares, [0, 1], 3e-4);
  expect(result).toMatchObject({ outcome: "takeover", members: [1] });
});

test.each(PROCESSES)("%s makes no winner of rounding in a symmetric game, however steep", (process) => {
  for (const payoff of [1 / 3, 1e6 / 3, 1e9 / 7]) {
    const game = mapMatrix(COORDINATION, (match) => (match + 0.1) * payoff);
    expect(exact(game, { process, size: 31, selection: 500 }).leaders).toEqual([0, 1]);
  }
});

test("order, shifts and the size of pairwise groups do not matter", () => {
  fc.assert(
    fc.property(gamesWithOrder(4), fc.constantFrom(...PROCESSES), ([game, order], process) => {
      const keys = { process, size: 5, selection: 2, mutation: 0.02 };
      const plain = exact(game, keys);
      const moved = exact(
        pairwiseGame(
          mapMatrix(reorder(game, order), (payoff) => payoff - 10),
          3,
        ),
        keys,
      );
      expectNear(
        moved.shares,
        order.map((type) => plain.shares[type]),
      );
    }),
    { seed: 3, numRuns: 60 },
  );
});

test("tells a population that swings from one that hovers", () => {
  expect(exact(rockPaperScissors(), { size: 20, mutation: 0.001 })).toMatchObject({
    outcome: "cycle",
    leaders: [0, 1, 2],
  });
  expect(exact(rockPaperScissors(), { size: 20, mutation: 0.3 })).toMatchObject({
    outcome: "coexistence",
    leaders: [0, 1, 2],
  });
});

test("refuses a large space at once, with its count and a size that would do", () => {
  const game = Array(9).fill(Array(9).fill(0));
  expect(() => exact(game)).toThrow(/9 types in a population of 100 have 352,025,629,371 states.*at most \d+/);
  expect(() => exact(DILEMMA, { mutation: 0 })).toThrow(/small-mutation/);
});

test("a reversible chain gives back its weights, however deep its barriers", () => {
  const logs = (length, most) => fc.array(fc.integer({ min: 0, max: most }), { minLength: length, maxLength: length });
  fc.assert(
    fc.property(logs(7, 600), logs(49, 100_000), fc.integer({ min: 1, max: 6 }), (depths, barriers, band) => {
      const chain = new Chain(7, band);
      for (let from = 0; from < 7; from++) {
        for (let to = Math.max(0, from - band); to <= Math.min(6, from + band); to++) {
          chain.link(from, to, depths[from] - barriers[7 * Math.min(from, to) + Math.max(from, to)]);
        }
      }
      const weights = depths.map((depth) => Math.exp(-depth));
      const total = weights.reduce((sum, weight) => sum + weight);
      expectNear(
        chain.stationary(),
        weights.map((weight) => weight / total),
        relative(1e-12),
      );
    }),
    { seed: 4, numRuns: 200 },
  );
});
