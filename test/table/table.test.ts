import fc from "fast-check";
import { expect, test } from "vitest";
import { arrangements, compositionCount, compositionRank, compositions } from "../../src/table/compositions.js";
import { emptyTable, groupsOf, requireTableFits, tableFromGroups, tableFromMatrix } from "../../src/table/table.js";

const shapes = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 2, max: 5 }));

test("compositions run in descending order of counts", () => {
  expect([...compositions(3, 2)].map((counts) => counts.join(""))).toEqual(["200", "110", "101", "020", "011", "002"]);
  expect(compositionCount(6, 11)).toBe(4368);
});

test("a composition's rank is its place, and all seatings add up to types^size", () => {
  fc.assert(
    fc.property(shapes, ([types, size]) => {
      const all = [...compositions(types, size)];
      expect(all.map(compositionRank)).toEqual(Array.from({ length: compositionCount(types, size) }, (_, i) => i));
      expect(all.reduce((sum, counts) => sum + arrangements(counts), 0)).toBe(types ** size);
    }),
    { seed: 1 },
  );
});

test("a matrix is the table of groups of two", () => {
  const table = tableFromMatrix([
    [3, 0],
    [5, 1],
  ]);
  expect(groupsOf(table)).toEqual([
    { counts: [2, 0], payoffs: [3, null] },
    { counts: [1, 1], payoffs: [0, 5] },
    { counts: [0, 2], payoffs: [null, 1] },
  ]);
});

test("groups in any order give back their table", () => {
  fc.assert(
    fc.property(shapes, ([types, size]) => {
      const table = emptyTable(types, size);
      table.payoffs.set(table.payoffs.map((_, i) => i + 1));
      expect(tableFromGroups(groupsOf(table).reverse())).toEqual(table);
    }),
    { seed: 1 },
  );
});

test("30 types in groups of 11 are refused with the count", () => {
  expect(() => requireTableFits(30, 11)).toThrow("2,311,801,440 compositions");
});
