import fc from "fast-check";
import { expect, test } from "vitest";
import { compositionCount } from "../../../src/table/compositions.js";
import { groupsOf, tableFromGroups } from "../../../src/table/table.js";
import { evolveGame, expectShares } from "../helpers.js";

const SETTINGS = { seed: 1, numRuns: 200 };
const listOf = (item, length) => fc.array(item, { minLength: length, maxLength: length });

/** Payoffs in eighths, so that ties are common and a shift is exact. */
const populations = fc
  .record({ types: fc.integer({ min: 2, max: 5 }), groupSize: fc.integer({ min: 2, max: 4 }) })
  .chain(({ types, groupSize }) =>
    fc.record({
      table: listOf(fc.integer({ min: -40, max: 40 }), types * compositionCount(types, groupSize - 1)).map(
        (eighths) => ({ types, groupSize, payoffs: Float64Array.from(eighths, (count) => count / 8) }),
      ),
      start: listOf(fc.integer({ min: 0, max: 9 }), types).filter((shares) => shares.some((share) => share > 0)),
      order: fc.shuffledSubarray([...Array(types).keys()], { minLength: types }),
    }),
  );

const variants = fc.record({
  time: fc.integer({ min: 1, max: 20 }),
  mutation: fc.constantFrom(0, 0.01),
  assortment: fc.constantFrom(0, 0.25),
  discrete: fc.boolean(),
  selection: fc.constantFrom(0.25, 0.5),
});

test("shares stay on the simplex all the way", () => {
  const property = fc.property(populations, variants, ({ table, start }, keys) => {
    const { shares } = evolveGame(table, { ...keys, start }, { samples: 6 }).trajectory;
    expect(Math.min(...shares)).toBeGreaterThanOrEqual(0);
    for (let at = 0; at < shares.length; at += table.types) {
      expect(shares.subarray(at, at + table.types).reduce((sum, share) => sum + share)).toBeCloseTo(1, 12);
    }
  });
  fc.assert(property, SETTINGS);
});

test("adding a constant to every payoff changes nothing", () => {
  const shifts = fc.integer({ min: -1e6, max: 1e6 });
  const property = fc.property(populations, variants, shifts, ({ table, start }, keys, shift) => {
    const shifted = { ...table, payoffs: table.payoffs.map((payoff) => payoff + shift) };
    expect(evolveGame(shifted, { ...keys, start }).shares).toEqual(evolveGame(table, { ...keys, start }).shares);
  });
  fc.assert(property, SETTINGS);
});

test("permuting the types permutes the result", () => {
  const property = fc.property(populations, variants, ({ table, start, order }, keys) => {
    const permuted = (list) => order.map((type) => list[type]);
    const groups = groupsOf(table).map((row) => ({ counts: permuted(row.counts), payoffs: permuted(row.payoffs) }));
    const before = evolveGame(table, { ...keys, start });
    const after = evolveGame(tableFromGroups(groups), { ...keys, start: permuted(start) });
    expectShares(after.shares, permuted(before.shares));
    expect(after.outcome).toBe(before.outcome);
    expect(after.members.map((type) => order[type]).sort()).toEqual(before.members);
  });
  fc.assert(property, SETTINGS);
});

test("a strictly dominated type dies out", () => {
  const property = fc.property(populations, fc.boolean(), ({ table, start }, discrete) => {
    const columns = table.payoffs.length / table.types;
    const payoffs = table.payoffs.map((payoff, at) => (at < columns ? table.payoffs[at + columns] - 0.25 : payoff));
    const { shares, members } = evolveGame({ ...table, payoffs }, { start: start.map((share) => share + 1), discrete });
    // Its odds against the type that dominates it start at 10 at most, and fall at the rate 0.25.
    expect(shares[0]).toBeLessThan(11 * Math.exp(-0.25 * 200));
    expect(members).not.toContain(0);
  });
  fc.assert(property, SETTINGS);
});
