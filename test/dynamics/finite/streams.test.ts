// Runs that are divided among several random streams.
import { deviation, mean } from "d3-array";
import { describe, expect, test } from "vitest";
import { advancePart, combineParts, evolveAll, partsOf, runPart } from "../../../src/dynamics/evolve.js";
import { evolveSchema } from "../../../src/dynamics/registry.js";
import { pack, unpack } from "../../../src/snapshot/chunk.js";
import { expectNear, HAWK_DOVE, payoffsOf } from "../helpers.js";

const payoffs = payoffsOf(HAWK_DOVE);
const job = { payoffs, seed: "1", averaged: [new Float64Array(4).fill(3), Float64Array.of(1, 1, 0, 0)] };
const options = { seed: "1", samples: 5 };
const evolved = (keys) => evolveAll([job], evolveSchema.parse(keys), options)[0];

describe.each([
  { dynamics: "fermi", size: 12, selection: 0.2, mutation: 0.02, steps: 3_000 },
  { dynamics: "wright-fisher", size: 12, selection: 0.2, mutation: 0.02, steps: 300 },
  { dynamics: "network", graph: { kind: "lattice", width: 4 }, selection: 0.2, mutation: 0.02, steps: 3_000 },
])("$dynamics", (keys) => {
  test("a short simulation has one stream, and none has more streams than runs", () => {
    expect(evolved({ ...keys, streams: 1 })).toEqual(evolved(keys));
    expect(evolved({ ...keys, streams: 50 })).toEqual(evolved({ ...keys, streams: 10 }));
    expect(evolved({ ...keys, streams: 2 }).shares).not.toEqual(evolved(keys).shares);
  });

  test("means and errors are those of the single runs", () => {
    const spec = evolveSchema.parse({ ...keys, runs: 12, streams: 12 });
    const runs = Array.from({ length: 12 }, (_, part) => runPart(job, spec, options, part).stats);
    const hawks = runs.map((stats) => stats.runs.means[0]);
    const { shares, extras } = evolved(spec);
    expect(new Set(hawks).size).toBe(12);
    expectNear([shares[0], extras.standardError[0]], [mean(hawks), deviation(hawks) / Math.sqrt(12)], 1e-12);
    expectNear(
      extras.finalShares[0],
      mean(runs, (stats) => stats.ends.means[0]),
      1e-12,
    );
  });

  test("uneven parts hold every run once, however they are sliced", () => {
    const spec = evolveSchema.parse({ ...keys, runs: 2, start: { random: 7 }, streams: 4 });
    const parts = Array.from({ length: partsOf(spec, payoffs) }, (_, part) => {
      let progress = advancePart(job, spec, options, part, undefined, 1);
      expect(progress.done).toBeLessThan(0.3);
      while ("state" in progress) progress = advancePart(job, spec, options, part, unpack(pack(progress.state)), 1e4);
      return unpack(pack(progress.result));
    });
    expect(parts.map(({ stats }) => stats.runs.counts[0])).toEqual([3, 4, 3, 4]);
    const [whole, single] = [evolved(spec), evolved({ ...spec, streams: 1 })];
    expect(combineParts(job, spec, options, parts)).toEqual(whole);
    expectNear(whole.averages.startShares, single.averages.startShares, 1e-12);
    // The first table is constant, and the second marks the hawks.
    const hawks = [0, 2, 4, 6, 8].map((at) => whole.trajectory.shares[at]);
    expectNear(
      whole.averages.path,
      hawks.flatMap((share) => [3, share]),
      1e-9,
    );
    expectNear(whole.averages.end, [3, whole.shares[0]], 1e-9);
    expect(whole.frames?.steps).toEqual(single.frames?.steps);
  });
});

test("long runs on a graph are divided unasked, and those of a well-mixed population keep their numbers", () => {
  const graph = { kind: "lattice", width: 100 };
  const count = (keys) => partsOf(evolveSchema.parse(keys), payoffs);
  expect([1e6, 3e6, 1e9].map((steps) => count({ dynamics: "network", graph, steps }))).toEqual([1, 3, 10]);
  expect(count({ dynamics: "network", graph, rule: "copy-the-best", steps: 1e6, runs: 100 })).toBe(64);
  expect(count({ dynamics: "moran", steps: 1e9 })).toBe(1);
});
