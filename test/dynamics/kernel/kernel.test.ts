import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { followInKernel } from "../../../src/dynamics/kernel/kernel.js";
import { logsOf, sharesOf } from "../../../src/dynamics/replicator/field.js";
import { followPlain } from "../../../src/dynamics/replicator/plain.js";
import { systemOf } from "../../../src/dynamics/replicator/system.js";
import { dirichlet, stream } from "../../../src/math/random.js";
import { packagePath } from "../../../src/support/package.js";
import { tableFromMatrix } from "../../../src/table/table.js";
import { expectShares, randomTable } from "../helpers.js";
import reference from "../replicator/fixtures/reference.json";

const PLAN = { tolerance: 1e-11, legs: 3, maxSteps: 10_000, everyStep: false };

function orbitOf(system, seed) {
  const shares = dirichlet(stream("start", seed), new Array(system.shape.types).fill(1));
  return { system, logs: logsOf(system.shape, shares), time: 1 + (seed % 5) };
}

const twoByThree = (seed) => ({
  rows: 2,
  columns: 3,
  rowPayoffs: randomTable(3, 2, seed).payoffs.slice(0, 6),
  columnPayoffs: randomTable(3, 2, -1 - seed).payoffs.slice(0, 6),
});

const SHAPES = [
  ["one type", (seed) => randomTable(1, 2, seed)],
  ["one player", (seed) => randomTable(3, 1, seed)],
  ["two types", (seed) => randomTable(2, 2, seed)],
  ["nine types", (seed) => randomTable(9, 2, seed)],
  ["a table too large for lanes of its own", (seed) => randomTable(130, 2, seed)],
  ["groups of four", (seed) => randomTable(5, 4, seed)],
  ["groups of eleven", (seed) => randomTable(3, 11, seed)],
  ["two populations", twoByThree],
];

test.each(SHAPES)("the kernel agrees with the plain version: %s", (_, tableOf) => {
  for (const mutation of [0, 0.05]) {
    const orbits = [0, 1, 2].map((seed) => orbitOf(systemOf(tableOf(seed), { mutation }), seed));
    followInKernel(orbits, PLAN).forEach(({ rows }, index) => {
      const shares = (path) => path.flatMap((logs) => sharesOf(orbits[index].system.shape, logs));
      expect(rows).toHaveLength(3);
      expectShares(shares(rows), shares(followPlain(orbits[index], PLAN).rows), 1e-10);
    });
  }
});

test.each(SHAPES)("an orbit has the same bits in any lane and any company: %s", (_, tableOf) => {
  const systems = [0, 1, 2].map((seed) => systemOf(tableOf(seed)));
  const orbits = Array.from({ length: 19 }, (_, seed) => orbitOf(systems[seed % 3], seed));
  const plan = { ...PLAN, tolerance: 1e-6 };
  const alone = orbits.map((orbit) => followInKernel([orbit], plan)[0]);
  expect(followInKernel(orbits, plan)).toEqual(alone);
  expect(followInKernel(orbits.toReversed(), plan).toReversed()).toEqual(alone);
});

test("the plain version bundles for a browser, and is right there", () => {
  const [bundle] = buildSync({
    entryPoints: [packagePath("src/dynamics/replicator/plain.ts")],
    bundle: true,
    platform: "browser",
    globalName: "plain",
    write: false,
  }).outputFiles;
  const { plainTrajectory } = new Function(`${bundle.text}; return plain;`)();
  for (const { A, x0, t, expected } of reference.twoPlayer) {
    expectShares(plainTrajectory(tableFromMatrix(A), x0, t, 10).shares.slice(-x0.length), expected);
  }
});
