// Finite populations and equilibria as a user runs them: from a scenario, by the library's `run`.

import { join } from "node:path";
import { expect, test } from "vitest";
import { readPoints, run } from "../../../src/index.js";
import { repoPath, scratch } from "../../helpers/cli.js";
import alphaRank from "../exact/fixtures/alpharank.json";
import groups from "../exact/fixtures/fixation-nplayer.json";
import { DILEMMA, expectNear, mapMatrix, relative } from "../helpers.js";

async function pointsOf(scenario) {
  const source = typeof scenario === "string" ? repoPath(`scenarios/${scenario}.yaml`) : { name: "test", ...scenario };
  const { snapshot } = await run(source, { out: join(scratch(), "out"), workers: 1 });
  const points = [];
  for await (const point of readPoints(snapshot)) points.push(point);
  return points;
}
const tableOf = (matrix) => ({ types: ["a", "b"], matrix });

test("the stag hunt is neutral at selection 0, and ends at (0, 1) at selection 10", async () => {
  const points = await pointsOf("stag-hunt");
  expect(points[0].outcome).toBe("neutral");
  const { params, shares, outcome, fixation, basins } = points.at(-1);
  expect([params, outcome]).toEqual([{ "evolve.selection": 10 }, "takeover"]);
  expectNear(shares, [0, 1], 1e-200);
  expectNear(fixation[0][1], 1.805046092126092e-69, relative(1e-9));
  expectNear(
    basins.map(({ size }) => size),
    [2 / 3, 1 / 3],
    0.05,
  );
});

test("rock-paper-scissors is a cycle around one equilibrium", async () => {
  const [{ outcome, nash }] = await pointsOf("rock-paper-scissors");
  expect(outcome).toBe("cycle");
  expectNear(
    nash.map(({ shares }) => shares),
    [[1 / 3, 1 / 3, 1 / 3]],
  );
});

test("alpha-rank on two populations prints shares of profiles", async () => {
  const [{ shares }] = await pointsOf("battle-of-the-sexes-ranked");
  expectNear(shares, alphaRank.cases[2].expected.stationary);
});

test("a table of groups gives its fixation probabilities", async () => {
  const { table, Z, beta, expected } = groups.cases[1];
  const evolve = { dynamics: "small-mutation", size: Z, selection: beta };
  const [point] = await pointsOf({ table: { types: ["c", "d", "loner"], groups: table }, evolve });
  expectNear(point.lnFixation, expected.lnFixation, relative(1e-9));
});

test("in every finite dynamic, a dilemma shifted by -10 behaves as the unshifted one, and payoffs of 1e6 work", async () => {
  const dynamics = ["fermi", "moran", "wright-fisher", "small-mutation", "alpha-rank", "stationary"];
  const sweep = { "evolve.selection": [0, 0.1, 500], "evolve.dynamics": dynamics };
  const changes = [(payoff) => payoff, (payoff) => payoff - 10, (payoff) => payoff * 1e6];
  const [plain, shifted, huge] = await Promise.all(
    changes.map((change) =>
      pointsOf({ table: tableOf(mapMatrix(DILEMMA, change)), evolve: { dynamics: "fermi", size: 20 }, sweep }),
    ),
  );
  expectNear(
    shifted.map(({ shares }) => shares),
    plain.map(({ shares }) => shares),
  );
  for (const points of [plain, huge]) {
    expect(points.slice(0, 6).map(({ outcome }) => outcome)).toEqual(Array(6).fill("neutral"));
    expectNear(
      points.slice(12).map(({ shares }) => shares),
      Array(6).fill([0, 1]),
      0.02,
    );
  }
});

test("a start on a vertex stays there, and the output says why", async () => {
  const scenario = { table: tableOf(DILEMMA), evolve: { dynamics: "moran", mutation: 0, start: [1, 0] } };
  expect(await pointsOf(scenario)).toMatchObject([{ shares: [1, 0], note: expect.stringContaining("vertex") }]);
});

test.each([
  [{ dynamics: "fermi", start: [0, 0] }, /evolve\.start.*Every share is 0/],
  [{ dynamics: "stationary", size: 1e6 }, /evolve\.size.*1,000,001 states/],
])("%j exits 2", async (evolve, message) => {
  const refusal = { exitCode: 2, message: expect.stringMatching(message) };
  await expect(pointsOf({ table: tableOf(DILEMMA), evolve })).rejects.toMatchObject(refusal);
});

test("tit-for-tat with always-cooperate is neutral and no ESS, and the tied game still yields its equilibria", async () => {
  const [point] = await pointsOf({
    game: { kind: "prisoners-dilemma" },
    horizon: { continuation: 0.9 },
    types: [{ strategy: "tit-for-tat" }, { strategy: "always-cooperate" }],
    evolve: { dynamics: "fermi" },
    equilibria: true,
  });
  expect(point).toMatchObject({
    outcome: "neutral",
    ess: [],
    nashSets: [[0, 1]],
    nash: Array(2).fill({ resistance: "neutral" }),
  });
});
