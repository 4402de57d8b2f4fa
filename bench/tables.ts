// The tables that the benchmarks run on, with payoffs drawn uniformly from 0 to 5.
import { readFileSync } from "node:fs";
import { type GroupRow, type PayoffTable, tableFromGroups, tableFromMatrix } from "../src/table/table.js";

const given: { nineTypes: number[][]; thirtyTypes: number[][]; fourPlayer: GroupRow[] } = JSON.parse(
  readFileSync(new URL("fixtures/tables.json", import.meta.url), "utf8"),
);

export const nineTypes: PayoffTable = tableFromMatrix(given.nineTypes);
export const thirtyTypes: PayoffTable = tableFromMatrix(given.thirtyTypes);
/** Ten types in groups of four. */
export const fourPlayer: PayoffTable = tableFromGroups(given.fourPlayer);
