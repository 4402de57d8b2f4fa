// The mean of a table over an infinite population, along a trajectory. It is a polynomial in the shares with one
// term for each composition of a group, and a type that is gone takes all its terms with it.
import { subsetCount } from "../math/subsets.js";
import { zeros } from "../support/arrays.js";
import { memoizeLast } from "../support/memoize.js";
import { compositionCount, compositionRank, compositions } from "../table/compositions.js";
import type { PayoffTable } from "../table/table.js";
import { threadKernel } from "./kernel/paths.js";

/** Types rarer than this are left out of a mean. */
export const NEGLIGIBLE = 1e-9;
/** In groups, where a mean costs far more, smaller shares and smaller moves than this are ignored. No figure shows them. */
const UNSEEN = 1e-5;

/** Writes one mean for each table to `means`. */
type MeansAt = (shares: readonly number[], means: number[]) => void;

const layoutOf = memoizeLast((types: number, groupSize: number) => {
  const coPlayers = [...compositions(types, groupSize - 1)];
  const entries = Array.from({ length: types }, (_, type) => coPlayers.map((counts) => ({ type, counts }))).flat();
  const sizes = Array.from({ length: groupSize + 1 }, (_, size) => size);
  return {
    /** For each payoff: its group, and its type's part of that group. */
    groups: Int32Array.from(entries, ({ type, counts }) => compositionRank(counts.with(type, counts[type] + 1))),
    parts: Float64Array.from(entries, ({ type, counts }) => (counts[type] + 1) / groupSize),
    /** [seats][count]: the ways to choose that many of them. */
    ways: sizes.map((seats) => Float64Array.from(sizes.slice(0, seats + 1), (count) => subsetCount(seats, count))),
    /** [type][seats]: how many compositions the types after it have. */
    rest: Array.from({ length: types - 1 }, (_, type) =>
      Int32Array.from(sizes, (seats) => compositionCount(types - 1 - type, seats)),
    ),
  };
});

function groupMeans({ types, groupSize }: PayoffTable, tables: readonly Float64Array[]): MeansAt {
  const { groups, parts, ways, rest } = layoutOf(types, groupSize);
  const byGroup = tables.map((table) => {
    const means = new Float64Array(compositionCount(types, groupSize));
    for (let i = 0; i < table.length; i++) means[groups[i]] += parts[i] * table[i];
    return means;
  });
  const width = groupSize + 1;
  const powers = new Float64Array(types * width);

  /** The sum over the ways to fill `seats` with the types from `type` on, whose groups start at `first`. */
  function sumFrom(means: Float64Array, type: number, seats: number, first: number): number {
    const [own, next, choices] = [type * width, (type + 1) * width, ways[seats]];
    let sum = 0;
    if (type === types - 2) {
      for (let left = 0; left <= seats; left++)
        sum += choices[left] * powers[own + seats - left] * powers[next + left] * means[first + left];
      return sum;
    }
    for (let left = 0, at = first; left <= seats; at += rest[type][left++]) {
      const chance = choices[left] * powers[own + seats - left];
      if (chance > 0) sum += chance * (left === 0 ? means[at] : sumFrom(means, type + 1, left, at));
    }
    return sum;
  }

  return (shares, means) => {
    let whole = 0;
    for (let type = 0; type < types; type++) whole += shares[type];
    for (let type = 0; type < types; type++) {
      const share = shares[type] / whole;
      for (let count = 0, power = 1; count < width; count++, power *= share) powers[type * width + count] = power;
    }
    for (let k = 0; k < byGroup.length; k++) means[k] = sumFrom(byGroup[k], 0, groupSize, 0);
  };
}

/** Most rows of a trajectory have hardly moved from the one before, and keep its means. */
function takeIfMoved(last: number[], rows: Float64Array, first: number): boolean {
  let still = 0;
  while (still < last.length && Math.abs(rows[first + still] - last[still]) < UNSEEN) still++;
  if (still === last.length) return false;
  for (let type = 0; type < last.length; type++) last[type] = rows[first + type] < UNSEEN ? 0 : rows[first + type];
  return true;
}

function groupPath(shape: PayoffTable, tables: readonly Float64Array[], rows: Float64Array, path: number[]): void {
  const meansAt = groupMeans(shape, tables);
  const [last, means] = [zeros(shape.types), zeros(tables.length)];
  for (let first = 0, at = 0; first < rows.length; first += shape.types) {
    if (takeIfMoved(last, rows, first)) meansAt(last, means);
    for (let k = 0; k < tables.length; k++) path[at++] = means[k];
  }
}

/** Two tables at a time. The last of an odd number is summed twice. */
function pairPath(types: number, tables: readonly Float64Array[], rows: Float64Array, path: number[]): void {
  const count = (rows.length / types) | 0;
  const padded = (count + 3) & ~3;
  const kernel = threadKernel();
  const first = kernel.allocate(padded * types);
  const one = kernel.allocate(types * types);
  const other = kernel.allocate(types * types);
  const out = kernel.allocate(2 * padded);
  const work = kernel.allocate(2 * types * (types + 5));
  const { loops, doubles } = kernel;
  doubles.set(rows, first);
  for (let at = first + rows.length; at < one; at++) doubles[at] = 0;
  const width = tables.length;
  for (let k = 0; k < width; k += 2) {
    const next = Math.min(k + 1, width - 1);
    doubles.set(tables[k], one);
    doubles.set(tables[next], other);
    loops.pairMeans(8 * first, padded, types, NEGLIGIBLE, 8 * one, 8 * other, 8 * work, 8 * out);
    for (let row = 0; row < count; row++) {
      path[row * width + k] = doubles[out + 2 * row];
      path[row * width + next] = doubles[out + 2 * row + 1];
    }
  }
  kernel.used = first;
}

/** For each row of shares, one mean for each table. A row need not sum to one. */
export function pathMeans(shape: PayoffTable, tables: readonly Float64Array[], rows: Float64Array): number[] {
  const path = zeros(((rows.length / shape.types) | 0) * tables.length);
  // One type has one payoff in a group of any size, as it has in a pair.
  if (shape.groupSize === 2 || shape.types === 1) pairPath(shape.types, tables, rows, path);
  else groupPath(shape, tables, rows, path);
  return path;
}
