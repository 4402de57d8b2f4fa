import { expect, test } from "vitest";
import { describeStructure, equilibriaSchema } from "../../../src/dynamics/structure/structure.js";
import { bimatrixFrom } from "../../../src/table/table.js";
import {
  COORDINATION,
  expectNear,
  groupGame,
  payoffsOf,
  RECIPROCITY,
  rockPaperScissors,
  STAG_HUNT,
} from "../helpers.js";

const structureOf = (game, keys) => describeStructure(payoffsOf(game), equilibriaSchema.parse(keys), "test");

test("says who invades whom, and where a tie is broken among the mutants", () => {
  const { invasions } = structureOf(RECIPROCITY, { starts: 0 });
  expectNear(invasions.advantage, [
    [0, 0, 2],
    [0, 0, -1.6],
    [-1, -0.1, 0],
  ]);
  expect(invasions.verdict).toEqual([
    [null, "neutral", "invades"],
    ["neutral", null, "repelled"],
    ["repelled", "repelled", null],
  ]);
  expect(
    structureOf(
      [
        [1, 1],
        [1, 3],
      ],
      { starts: 0 },
    ).invasions.verdict[0][1],
  ).toBe("invades");
});

test("the stag hunt's basins part at two thirds", () => {
  const structure = structureOf(STAG_HUNT, true);
  const [hare, stag] = structure.basins;
  expect([hare, stag]).toMatchObject([
    { outcome: "takeover", members: [1] },
    { outcome: "takeover", members: [0] },
  ]);
  expectNear(hare.standardError, Math.sqrt(2 / 9 / 1000), 0.001);
  expectNear([hare.size, stag.size], [2 / 3, 1 / 3], 3 * hare.standardError);
  expectNear(hare.interval, [hare.size - 1.96 * hare.standardError, hare.size + 1.96 * hare.standardError], 0.001);
  expect(JSON.parse(JSON.stringify(structure))).toEqual(structure);
});

test("two stable mixtures of the same types have a basin each", () => {
  // The first type's lead is -(x - 0.2)(x - 0.4)(x - 0.8), here in Bernstein form.
  const lead = [0.064, 0.064 - 0.56 / 3, 0.064 - 1.12 / 3 + 1.4 / 3, -0.096];
  const { basins } = structureOf(
    groupGame(2, 4, (type, [first]) => (type === 0 ? 20 * lead[first - 1] : 0)),
    true,
  );
  expectNear(
    basins.map(({ shares }) => shares[0]),
    [0.8, 0.2],
    1e-5,
  );
  expectNear(
    basins.map(({ size }) => size),
    [0.6, 0.4],
    0.05,
  );
});

test("a cycle is one basin, and two populations have theirs", () => {
  expect(structureOf(rockPaperScissors(), { starts: 30, time: 100 }).basins).toMatchObject([
    { outcome: "cycle", size: 1 },
  ]);
  const { basins, invasions } = structureOf(bimatrixFrom(COORDINATION, COORDINATION), { starts: 400 });
  expect(basins.map(({ members }) => members).sort()).toEqual([
    [0, 2],
    [1, 3],
  ]);
  expect(invasions).toBeUndefined();
});

test("starts that have not settled are shown as such", () => {
  const { basins, notes } = structureOf(STAG_HUNT, { starts: 100, time: 0.1 });
  expect(basins[0].outcome).toBe("unsettled");
  expect(notes).toEqual([expect.stringContaining("equilibria.time")]);
});
