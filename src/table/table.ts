// The heuristic payoff table and the bimatrix, and conversions to and from the forms that users write.
import { extent, sum } from "../math/sums.js";
import type { KeyPath } from "../support/errors.js";
import { LIMITS, requireWithin } from "../support/limits.js";
import { type Counts, compositionCount, compositionRank, compositions } from "./compositions.js";

/**
 * Payoffs per round in one population. `payoffs` has a row for each type and a column for each composition of its
 * `groupSize - 1` co-players, so for two players it is the usual matrix, row by row.
 */
export interface PayoffTable {
  readonly types: number;
  readonly groupSize: number;
  readonly payoffs: Float64Array;
}

/** Payoffs between two populations, both laid out [row][column]. */
export interface Bimatrix {
  readonly rows: number;
  readonly columns: number;
  readonly rowPayoffs: Float64Array;
  readonly columnPayoffs: Float64Array;
}

/** Whatever a dynamic can run on. */
export type Payoffs = PayoffTable | Bimatrix;

/** One whole group, as users write and read it: the payoff to one player of each type, null where it is absent. */
export interface GroupRow {
  counts: number[];
  payoffs: (number | null)[];
}

export function isBimatrix(payoffs: Payoffs): payoffs is Bimatrix {
  return "rows" in payoffs;
}

/** Refuses a table too large to hold, before anything is allocated. */
export function requireTableFits(types: number, groupSize: number, key?: KeyPath): void {
  requireWithin(types, LIMITS.types, "types", key);
  const shape = `${types} types in groups of ${groupSize}`;
  requireWithin(compositionCount(types, groupSize), LIMITS.compositions, `compositions of ${shape}`, key);
  requireWithin(types * compositionCount(types, groupSize - 1), LIMITS.payoffs, `payoffs for ${shape}`, key);
}

export function emptyTable(types: number, groupSize: number): PayoffTable {
  return { types, groupSize, payoffs: new Float64Array(types * compositionCount(types, groupSize - 1)) };
}

/** Without any further keys, such as a draw has. V8 compiles a function anew for each set of keys that it meets. */
export function bareTable({ types, groupSize, payoffs }: PayoffTable): PayoffTable {
  return { types, groupSize, payoffs };
}

/** Where `payoffs` holds what `type` earns in the whole group `counts`, which includes it. */
export function payoffIndex(counts: Counts, type: number): number {
  const others = counts.map((count, other) => (other === type ? count - 1 : count));
  return type * compositionCount(counts.length, sum(others)) + compositionRank(others);
}

export function tableFromMatrix(matrix: readonly (readonly number[])[]): PayoffTable {
  return { types: matrix.length, groupSize: 2, payoffs: Float64Array.from(matrix.flat()) };
}

export function bimatrixFrom(row: readonly (readonly number[])[], column: readonly (readonly number[])[]): Bimatrix {
  return {
    rows: row.length,
    columns: row[0].length,
    rowPayoffs: Float64Array.from(row.flat()),
    columnPayoffs: Float64Array.from(column.flat()),
  };
}

/** The table of a complete, checked list of groups, in any order. */
export function tableFromGroups(groups: readonly GroupRow[]): PayoffTable {
  const { counts } = groups[0];
  const table = emptyTable(counts.length, sum(counts));
  for (const group of groups) {
    group.payoffs.forEach((payoff, type) => {
      if (payoff !== null && group.counts[type] > 0) table.payoffs[payoffIndex(group.counts, type)] = payoff;
    });
  }
  return table;
}

/** Every whole group, in descending order of counts. */
export function groupsOf(table: PayoffTable): GroupRow[] {
  return Array.from(compositions(table.types, table.groupSize), (counts) => ({
    counts,
    payoffs: counts.map((count, type) => (count > 0 ? table.payoffs[payoffIndex(counts, type)] : null)),
  }));
}

/** A flat, row-by-row array as nested rows. */
export function rowsOf(flat: Float64Array, columns: number): number[][] {
  return Array.from({ length: flat.length / columns }, (_, row) =>
    Array.from(flat.subarray(row * columns, (row + 1) * columns)),
  );
}

/** The gap within which two payoffs count as equal: a trace of their `range`, plus the rounding at their `magnitude`. */
export function tieWithin(range: number, magnitude: number): number {
  return 1e-11 * range + 1e-14 * magnitude;
}

export function tieGap(payoffs: Float64Array): number {
  const [least, greatest] = extent(payoffs);
  return tieWithin(greatest - least, Math.max(-least, greatest));
}
