import { expect, test } from "vitest";
import { findDrivers } from "../../../src/analysis/drivers/drivers.js";
import { driversSection } from "../../../src/analysis/drivers/show.js";
import { normal, stream } from "../../../src/math/random.js";
import { expected, expectNear, frameOf, times } from "../helpers.js";

const driversOf = (rows, options = {}) => findDrivers(frameOf(rows), { seed: 1, ...options });

/** Runs of five rounds, with a level of their own that no factor explains. */
function study(seed, effect, runs = 120) {
  const random = stream("drivers", seed);
  const oneOf = (levels) => levels[Math.floor(random() * levels.length)];
  return times(runs, (run) => {
    const factors = {
      group: oneOf(["ggg", "llg", "llm", "lll"]),
      temperature: oneOf([0.2, 0.7, 1]),
      window: oneOf([5, 20]),
    };
    const level = effect(factors) + normal(random);
    return times(5, (round) => ({ run, round, ...factors, cooperation: level + 0.2 * normal(random) }));
  }).flat();
}

test("shares match statsmodels' gains averaged over every order, and add up to its R squared", () => {
  const { drivers, explained } = driversOf(expected.shapley.rows, { measure: "y" });
  expectNear(
    drivers.map(({ share }) => share),
    drivers.map(({ factor }) => expected.shapley.shares[factor]),
  );
  expectNear(explained, expected.shapley.explained);
});

test("a planted driver is found, with its levels taken together", () => {
  const result = driversOf(study(1, ({ group }) => ({ ggg: 4, llg: 0, llm: -3, lll: 1 })[group]));
  expect(result).toMatchObject({ predicts: true, interactions: false, clusters: 120 });
  expect(result.drivers.map(({ factor }) => factor).sort()).toEqual(["group", "temperature", "window"]);
  expect(result.drivers[0].levels.map(({ level }) => level)).toEqual(["ggg", "lll", "llg", "llm"]);
  // The effects have a variance of 6.25, beside noise of 1.
  expectNear([result.drivers[0].share, result.crossValidated], [6.25 / 7.25, 6.25 / 7.25], 0.06);
});

test("an effect that needs two factors is shared by them", () => {
  const result = driversOf(study(2, ({ group, window }) => (group.endsWith("g") === (window === 5) ? 3 : -3)));
  expect(result).toMatchObject({ predicts: true, interactions: true });
  expect(result.drivers[2].factor).toBe("temperature");
  expect(result.drivers[1].share).toBeGreaterThan(0.35);
});

test("on noise it says that nothing predicts", () => {
  const results = times(60, (seed) => driversOf(study(seed, () => 0, 60)));
  expect(results.filter(({ predicts }) => predicts).length).toBeLessThanOrEqual(2);
  expect(driversSection(results[0]).sentences[0]).toMatch(/^Nothing here predicts cooperation/);
});

test("a factor that only names the run fits well, and predicts nothing when whole runs are held out", () => {
  const rows = study(3, () => 0, 30).map((row) => ({ ...row, tag: `t${row.run}`, step: `s${row.round}` }));
  const result = driversOf(rows, { factors: ["tag", "step"] });
  expect(result.explained).toBeGreaterThan(0.9);
  expect(result.predicts).toBe(false);
});

test("factors that change together split their share, with a note", () => {
  const rows = study(4, ({ window }) => window / 3).map((row) => ({
    ...row,
    memory: row.window > 5 ? "long" : "short",
  }));
  const { drivers, notes } = driversOf(rows);
  expectNear(drivers[0].share, drivers[1].share);
  expect(notes.join()).toMatch(/window and memory change together/);
});

test("in a snapshot's rows, names that repeat a type's factors take no share of them", () => {
  const rowsIn = (groupOf) =>
    study(6, ({ temperature }) => 9 * temperature).map(({ run, group, temperature, cooperation }) => {
      const type = `m/temperature=${temperature}`;
      return {
        matchId: run,
        play: "p",
        source: "live",
        type,
        group: groupOf(type, group),
        temperature,
        partners: group,
        cooperation,
      };
    });
  const factors = (rows) => driversOf(rows).drivers.map(({ factor }) => factor);
  expect(factors(rowsIn((type, others) => `${type} + ${others}`))).toEqual(["temperature", "partners"]);
  expect(factors(rowsIn((_, name) => name))).toEqual(["temperature", "group"]);
});

test("a factor with many values is cut into ranges", () => {
  const { drivers, crossValidated } = driversOf(times(200, (at) => ({ delta: at / 200, value: (at / 100 - 1) ** 2 })));
  expect(drivers[0].levels).toHaveLength(8);
  expect(crossValidated).toBeGreaterThan(0.85);
});

test.each([
  [study(5, () => 0, 9), {}, /Too few rows: there are 9 matches/],
  [study(5, () => 0).map((row) => ({ ...row, cooperation: 1 })), {}, /cooperation is constant: it is 1 in every row/],
  [study(5, () => 0).map((row) => ({ ...row, cooperation: row.round })), {}, /the same mean in every match/],
  [study(5, () => 0).map((row) => ({ ...row, window: 5 })), { factors: ["window"] }, /"window" is constant/],
  [times(20, (value) => ({ value })), {}, /No condition varies/],
  [study(5, () => 0), { factors: ["cooperation"] }, /is the measure/],
])("bad input %# is refused with its cause", (rows, options, message) => {
  expect(() => driversOf(rows, options)).toThrow(message);
});
