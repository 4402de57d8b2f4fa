import fc from "fast-check";
import { Packr } from "msgpackr";
import { describe, expect, test } from "vitest";
import { advance, evolveAll } from "../../../src/dynamics/evolve.js";
import { evolveSchema } from "../../../src/dynamics/registry.js";
import { bimatrixFrom, tableFromGroups } from "../../../src/table/table.js";
import groups from "../exact/fixtures/fixation-nplayer.json";
import {
  COORDINATION,
  DILEMMA,
  evolveGame,
  expectNear,
  gamesWithOrder,
  HAWK_DOVE,
  mapMatrix,
  payoffsOf,
  RECIPROCITY,
  rockPaperScissors,
  STAG_HUNT,
} from "../helpers.js";

const OPTIONAL_GOODS = tableFromGroups(groups.cases[1].table);
const UNEVEN = [
  [0, -1, 2],
  [1, 0, -1],
  [-1, 3, 0],
];

describe.each([
  ["fermi", 20_000],
  ["moran", 20_000],
  ["wright-fisher", 2000],
])("%s", (dynamics, steps) => {
  const simulate = (game, keys = {}, ...rest) => evolveGame(game, { dynamics, ...keys }, ...rest);

  test.each([
    ["two players", UNEVEN, 0.05, 1],
    ["four players", OPTIONAL_GOODS, 0.05, 1],
    ["rare mutations", UNEVEN, 1e-9, 1e7],
  ])("its averages agree with the exact chain: %s", (_, game, mutation, stretch) => {
    const keys = { size: 12, selection: 0.5, mutation };
    const exact = evolveGame(game, { dynamics: "stationary", process: dynamics, ...keys });
    const { shares, extras } = simulate(game, {
      ...keys,
      steps: steps * stretch * 2,
      burnIn: (steps * stretch) / 10,
      runs: 30,
    });
    shares.forEach((share, type) => {
      expect(extras.standardError[type]).toBeLessThan(0.015);
      expectNear(share, exact.shares[type], 4 * extras.standardError[type]);
    });
  });

  test("slices and samples change no bit, through msgpack too", () => {
    const packr = new Packr({ moreTypes: true });
    const games = fc.constantFrom(payoffsOf(UNEVEN), OPTIONAL_GOODS);
    const starts = fc.constantFrom("uniform", [1, 0, 2], { random: 2 });
    fc.assert(
      fc.property(
        games,
        starts,
        fc.constantFrom(0, 0.03),
        fc.integer({ min: 0, max: 30_000 }),
        fc.integer({ min: 1, max: 400 }),
        (payoffs, start, mutation, budget, samples) => {
          const spec = evolveSchema.parse({ dynamics, size: 10, steps: 300, burnIn: 7, runs: 2, start, mutation });
          const job = { payoffs, seed: "slices" };
          let progress = { state: undefined, done: 0 };
          while (!("result" in progress)) {
            const { state, done } = progress;
            progress = advance(job, spec, { samples }, state && packr.unpack(packr.pack(state)), budget);
            expect(progress.done ?? 1).toBeGreaterThan(done);
          }
          expect(progress.result).toEqual(evolveAll([{ payoffs, seed: "other" }, job], spec, { samples })[1]);
          expect({ ...progress.result, trajectory: undefined }).toEqual(evolveAll([job], spec)[0]);
        },
      ),
      { seed: 5, numRuns: 15 },
    );
  });

  test("the average is that of the states after the burn-in, up to the last step", () => {
    const { shares, trajectory, extras } = simulate(
      UNEVEN,
      { size: 10, mutation: 0.1, steps: 57, burnIn: 20, runs: 3, start: [5, 3, 2] },
      { samples: 100 },
    );
    expect([...trajectory.times]).toEqual([...Array(58).keys()]);
    expect([...trajectory.shares.slice(0, 3)]).toEqual([0.5, 0.3, 0.2]);
    expectNear(trajectory.shares.slice(-3), extras.finalShares, 1e-15);
    const means = [0, 0, 0];
    for (let at = 21 * 3; at < 58 * 3; at++) means[at % 3] += trajectory.shares[at] / 37;
    expectNear(shares, means, 1e-14);
  });

  test("shifting payoffs changes nothing, and the seed does", () => {
    const keys = { size: 20, steps: 300, mutation: 0.1 };
    fc.assert(
      fc.property(gamesWithOrder(), fc.constantFrom(-10, 1e6), ([game], shift) => {
        expect(
          simulate(
            mapMatrix(game, (payoff) => payoff + shift),
            keys,
          ),
        ).toEqual(simulate(game, keys));
      }),
      { seed: 6, numRuns: 10 },
    );
    expect(simulate(UNEVEN, keys, {}, "another").shares).not.toEqual(simulate(UNEVEN, keys).shares);
  });

  test("defectors take over at selection 500 with payoffs of a million", () => {
    const game = mapMatrix(DILEMMA, (payoff) => (payoff - 10) * 1e6);
    const result = simulate(game, { selection: 500, mutation: 0.001, steps, burnIn: steps / 2 });
    expect(result).toMatchObject({ outcome: "takeover", members: [1], leaders: [1] });
    expect(result.note).toBeUndefined();
  });

  test("a start on a vertex stays there, and the result says why", () => {
    const result = simulate(DILEMMA, { start: [1, 0], mutation: 0, steps: 1e15 });
    expect([...result.shares]).toEqual([1, 0]);
    expect(result).toMatchObject({ outcome: "takeover", note: expect.stringContaining("vertex") });
  });

  test("chance never makes a winner of one of two equal types", () => {
    for (let seed = 0; seed < 10; seed++) {
      const keys = { size: 20, mutation: 0, steps: 1e9, runs: 1 + (seed % 2) };
      const twins = simulate(
        [
          [3, 3],
          [3, 3],
        ],
        keys,
        {},
        `${seed}`,
      );
      expect(twins).toMatchObject({ outcome: "neutral", members: [0, 1], leaders: [0, 1] });
      expect(simulate(COORDINATION, keys, {}, `${seed}`)).toMatchObject({ outcome: "unsettled", leaders: [0, 1] });
    }
    expect(simulate(rockPaperScissors(), { size: 30, steps }).leaders).toEqual([0, 1, 2]);
    expect(simulate(RECIPROCITY, { selection: 0, steps })).toMatchObject({ outcome: "neutral", members: [0, 1, 2] });
  });

  test("a single type, and certain mutation, are no trouble", () => {
    expect(simulate([[1]])).toMatchObject({ shares: Float64Array.of(1), outcome: "takeover" });
    expectNear(simulate(DILEMMA, { size: 10, selection: 0, mutation: 1, steps: 1000 }).shares, [0.5, 0.5], 0.03);
  });
});

describe("fixation", () => {
  const keys = { size: 10, selection: 0.3, mutation: 0, start: [9, 1], steps: 1e9, runs: 20_000 };
  const exact = evolveGame(STAG_HUNT, {
    dynamics: "small-mutation",
    size: 10,
    selection: 0.3,
    fixationTimes: true,
  }).extras;

  test.each(["fermi", "moran"])("one mutant fixes under %s as often as the formula says", (dynamics) => {
    const chance = exact.fixation[0][1];
    const { share } = evolveGame(STAG_HUNT, { dynamics, ...keys }).extras.firstFixation;
    expectNear(share, [1 - chance, chance], 4 * Math.sqrt((chance * (1 - chance)) / keys.runs));
  });

  test("and takes as long", () => {
    const { steps, standardError } = evolveGame(STAG_HUNT, { dynamics: "fermi", ...keys }).extras.firstFixation;
    expect(standardError[1]).toBeLessThan(0.02 * steps[1]);
    expectNear(steps[1], exact.fixationSteps[0][1], 4 * standardError[1]);
  });
});

describe("what the result claims", () => {
  const fermi = (game, keys, ...rest) => evolveGame(game, { dynamics: "fermi", ...keys }, ...rest);

  test.each([1, 3, 10])("the standard error of %d runs is as large as the real one", (runs) => {
    const keys = { size: 10, mutation: 0.1 };
    const truth = evolveGame(HAWK_DOVE, { dynamics: "stationary", ...keys }).shares[0];
    let [squares, claimed] = [0, 0];
    for (let seed = 0; seed < 100; seed++) {
      const { shares, extras } = fermi(
        HAWK_DOVE,
        { ...keys, runs, steps: Math.round(30_000 / runs), burnIn: 100 },
        {},
        `${seed}`,
      );
      squares += (shares[0] - truth) ** 2;
      claimed += extras.standardError[0] ** 2;
    }
    expectNear(Math.sqrt(claimed / squares), 1.05, 0.3);
  });

  test("equal shares favour no type when the size does not divide", () => {
    const { trajectory } = fermi(UNEVEN, { size: 4, steps: 1, runs: 5000 }, { samples: 2 });
    expectNear(trajectory.shares.slice(0, 3), [1 / 3, 1 / 3, 1 / 3], 0.007);
  });

  test.each([
    [
      "a stable mix",
      [
        [-1, 4],
        [0, 1],
      ],
      {},
      { outcome: "coexistence", members: [0, 1], leaders: [0] },
    ],
    ["a cycle", rockPaperScissors(1, 2), { size: 30 }, { outcome: "cycle", members: [0, 1, 2] }],
    ["a short run", DILEMMA, { steps: 200 }, { outcome: "unsettled", note: expect.stringContaining("on the move") }],
    [
      "an invasion under way",
      DILEMMA,
      { size: 1e4, start: [997, 3], mutation: 0, steps: 2e4 },
      { outcome: "unsettled", note: expect.stringContaining("giving way") },
    ],
    [
      "a takeover that the average hides",
      DILEMMA,
      { mutation: 0, steps: 3000 },
      { outcome: "unsettled", note: expect.stringContaining("burnIn") },
    ],
    [
      "runs that part",
      STAG_HUNT,
      { mutation: 0, start: [2, 1] },
      { outcome: "unsettled", note: expect.stringContaining("different ways") },
    ],
  ])("names %s", (_, game, keys, expected) => {
    expect(fermi(game, keys)).toMatchObject(expected);
  });

  test.each([
    [DILEMMA, { start: [0, 0] }, "start"],
    [DILEMMA, { start: [1, 1, 1] }, "start"],
    [DILEMMA, { steps: 10, burnIn: 10 }, "burnIn"],
    [DILEMMA, { runs: 1e6, start: { random: 1e6 } }, "runs"],
    [OPTIONAL_GOODS, { size: 3 }, "size"],
    [bimatrixFrom(DILEMMA, DILEMMA), {}, "dynamics"],
  ])("refuses bad keys by name (%#)", (game, keys, key) => {
    expect(() => fermi(game, keys)).toThrow(expect.objectContaining({ exitCode: 2, key: ["evolve", key] }));
  });
});
