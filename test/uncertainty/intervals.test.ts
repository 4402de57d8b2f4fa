// Intervals and quantiles, against a sort of all the draws.
import { expect, test } from "vitest";
import { PathKernel } from "../../src/dynamics/kernel/paths.js";
import { shuffled, stream } from "../../src/math/random.js";
import { Bands } from "../../src/uncertainty/bands.js";
import { QUARTILES, Spread } from "../../src/uncertainty/intervals.js";
import { wideSpread } from "../../src/uncertainty/wide-spread.js";

test("intervals end at the 50th most extreme of 1000 draws, in any order", () => {
  const ascending = [...new Array(1000).keys()];
  for (const order of [shuffled(stream("order"), ascending), ascending, ascending.toReversed()]) {
    const spread = new Spread(new PathKernel(), 4, 1000, { quantiles: QUARTILES });
    for (const value of order) spread.add(Float64Array.of(value, -2 * value, 7, value % 2 ? value : Number.NaN));
    const { low, high } = spread.interval();
    expect([...low]).toEqual([49, -1900, 7, 99]);
    expect([...high]).toEqual([950, -98, 7, 901]);
    expect([...spread.median()]).toEqual([500, -998, 7, Number.NaN]);
    expect([...spread.interval([0, 0, 7, 500]).high]).toEqual([950, 0, 7, 901]);
  }
});

/** Each series of draws is of one kind: drifting, unrelated, tied, mostly missing, or missing throughout. */
function drawsOf(count, moments) {
  const random = stream("draws", count, moments);
  return Array.from({ length: count }, () => {
    const row = new Float64Array(6 * moments);
    let walk = random();
    for (let moment = 0; moment < moments; moment++) {
      walk += 0.1 * (random() - 0.5);
      const sparse = random() < (moment % 16) / 100 ? Math.round(random() * (moment % 3)) : Number.NaN;
      row.set([walk, random(), Math.floor(1 + 2 * random()), +(random() < 0.05), sparse, Number.NaN], 6 * moment);
    }
    return row;
  });
}

const GROUPS = [[0, 1, 2], [3], [2, 4]];

// The last two have too many values to keep, so that only their tails are.
test.each([
  [1, 1, 3],
  [2, 2, 3],
  [19, 19, 40],
  [41, 41, 40],
  [333, 333, 40],
  [3, 200, 20],
  [0, 200, 2],
  [101, 101, 12_000],
  [300, 300, 4_000],
])("%i of %i draws at %i moments give the ends that a sort does, also for groups", (count, asked, moments) => {
  // Memory that was used before must leave no trace.
  const kernel = new PathKernel();
  kernel.allocate(5_000_000);
  kernel.doubles.fill(-7);
  kernel.used = 0;
  const spread = new Spread(kernel, 6 * moments, asked, { quantiles: [0.5], series: 6, groups: GROUPS });
  const draws = drawsOf(count, moments);
  for (const draw of draws) spread.add(draw);
  const [{ low, high }, median] = [spread.interval(), spread.median()];
  const rank = Math.max(1, Math.floor(0.05 * (asked + 1)));
  const firstDraws = moments < 1_000 ? count : 2 * Math.ceil(Math.max(2 * rank + 32, 4e6 / (9 * moments)) / 2);
  const sorted = (values) => Float64Array.from(values.filter((value) => !Number.isNaN(value))).sort();
  const [found, expected] = [[], []];
  for (let moment = 0; moment < moments; moment += moments < 1_000 ? 1 : 37) {
    const columns = [
      ...[0, 1, 2, 3, 4, 5].map((series) => [6 * moment + series, [series]]),
      ...GROUPS.map((members, group) => [(6 + group) * moments + moment, members]),
    ];
    for (const [column, members] of columns) {
      const values = draws.map((draw) => members.reduce((sum, series) => sum + draw[6 * moment + series], 0));
      const middle = sorted(values.slice(0, firstDraws))[Math.round((firstDraws - 1) / 2)] ?? Number.NaN;
      expected.push([sorted(values)[rank - 1] ?? Infinity, sorted(values).at(-rank) ?? -Infinity, middle]);
      found.push([low[column], high[column], median[column]]);
    }
  }
  expect(found).toEqual(expected);
});

test("values that one memory cannot hold are divided among several", () => {
  const kernel = new PathKernel();
  const spread = wideSpread(kernel, 14, 99, { quantiles: [0.5], series: 2 }, 450);
  const columns = [...new Array(14).keys()];
  for (const draw of shuffled(stream("order"), [...new Array(99).keys()]))
    spread.add(Float64Array.from(columns, (column) => 100 * column + draw));
  const { low, high } = spread.interval(columns.map((column) => 100 * column + (column === 13 ? 99 : 50)));
  expect(kernel.used).toBe(0);
  expect([...low]).toEqual(columns.map((column) => 100 * column + 4));
  expect([...high]).toEqual(columns.map((column) => 100 * column + (column === 13 ? 99 : 94)));
  expect([...spread.median()]).toEqual(columns.map((column) => 100 * column + 49));
});

test.each([3, 500])("a group's band and median rest on every draw, among %i types", (types) => {
  const times = new Float64Array(101).map((_, row) => row);
  const bands = new Bands(new PathKernel(), times, types, [[0, 2], [1]], 199);
  // In rising order, so that the first draws alone would give another median.
  for (let draw = 0; draw < 199; draw++)
    bands.add({ times, shares: new Float64Array(101 * types).map((_, at) => draw + (at % types)) });
  const { low, groups } = bands.result(undefined, true);
  expect([low[2], low[100 * types + 1]]).toEqual([11, 10]);
  expect(groups.map((band) => [band.low[0], band.median[50], band.high[100]])).toEqual([
    [20, 200, 380],
    [10, 100, 190],
  ]);
});
