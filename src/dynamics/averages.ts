// The population's mean of a value that is laid out like the payoffs, such as the payoff itself or cooperation. It is
// not linear in the shares, so a dynamic whose shares are a mean over time, runs or starts must average it state by state.

import { zeros } from "../support/arrays.js";
import { memoizeLast } from "../support/memoize.js";
import { arrangements, compositions, largestGroup } from "../table/compositions.js";
import { columnOf } from "../table/face.js";
import { isBimatrix, type PayoffTable } from "../table/table.js";
import type { Averages, Evolved, EvolveJob } from "./dynamic.js";
import { NEGLIGIBLE, pathMeans } from "./path-means.js";

/** Averaging at every moment of every draw takes time in proportion to the table. */
const MOST_PAYOFFS_OVER_TIME = 20_000;

/** For each column: its arrangements, and the places of its co-players' counts in a [type][count] list. */
const columnsOf = memoizeLast((types: number, groupSize: number) => {
  const [ways, places, ends]: number[][] = [[], [], []];
  for (const counts of compositions(types, groupSize - 1)) {
    ways.push(arrangements(counts));
    for (const [type, count] of counts.entries()) if (count > 0) places.push(type * groupSize + count);
    ends.push(places.length);
  }
  const own = Array.from({ length: types }, (_, type) => columnOf(types, new Array(groupSize - 1).fill(type)));
  return { ways: Float64Array.from(ways), places: Int32Array.from(places), ends: Int32Array.from(ends), own };
});

/** Each of its means has one number for each of a job's `averaged` tables. */
export class Averager {
  /** Whether the table is small enough to average along a trajectory. */
  readonly overTime: boolean;
  private ofGroups: Mixer | undefined;

  constructor(
    private readonly shape: PayoffTable,
    private readonly tables: readonly Float64Array[],
  ) {
    this.overTime = shape.payoffs.length <= MOST_PAYOFFS_OVER_TIME;
  }

  /** With co-players drawn at random: without replacement, if the population has a `size`. */
  mixed(shares: ArrayLike<number>, size = Number.POSITIVE_INFINITY): number[] {
    if (this.shape.groupSize === 2) return pairMeans(this.shape.types, this.tables, shares, size);
    this.ofGroups ??= groupMixer(this.shape, this.tables);
    return this.ofGroups(shares, size);
  }

  /** With every player among its own type. */
  apart(shares: ArrayLike<number>): number[] {
    const { types, groupSize, payoffs } = this.shape;
    const { own } = columnsOf(types, groupSize);
    const columns = payoffs.length / types;
    return this.tables.map((table) =>
      own.reduce((sum, column, type) => sum + shares[type] * table[type * columns + column], 0),
    );
  }

  /** `mixed` in an infinite population, for each row of shares in turn. */
  along(rows: Float64Array): number[] {
    return pathMeans(this.shape, this.tables, rows);
  }
}

type Mixer = (shares: ArrayLike<number>, size: number) => number[];

/** Undefined if the job asks for no averages, or has no one population to take them over. */
export function averagerOf({ payoffs, averaged }: EvolveJob): Averager | undefined {
  if (!averaged || isBimatrix(payoffs)) return undefined;
  return payoffs.groupSize > 2 && payoffs.groupSize > largestGroup(payoffs.types)
    ? undefined
    : new Averager(payoffs, averaged);
}

/** The types that `pairMeans` is adding up, and their shares. */
const present: number[] = [];
const presentShares = zeros(1);

function pairMeans(types: number, tables: readonly Float64Array[], shares: ArrayLike<number>, size: number): number[] {
  let kinds = 0;
  let whole = 0;
  for (let type = 0; type < types; type++) {
    const share = shares[type];
    if (share <= NEGLIGIBLE) continue;
    presentShares[kinds] = share;
    present[kinds++] = type;
    whole += share;
  }
  const means = zeros(tables.length);
  for (let k = 0; k < tables.length; k++) {
    const table = tables[k];
    let total = 0;
    for (let a = 0; a < kinds; a++) {
      const row = present[a] * types;
      let sum = -table[row + present[a]] / size;
      for (let b = 0; b < kinds; b++) sum += presentShares[b] * table[row + present[b]];
      total += presentShares[a] * sum;
    }
    means[k] = total / (whole * (whole - 1 / size));
  }
  return means;
}

function groupMixer({ types, groupSize }: PayoffTable, tables: readonly Float64Array[]): Mixer {
  const { ways, places, ends } = columnsOf(types, groupSize);
  const columns = ways.length;
  const powers = new Float64Array(types * groupSize);
  const [used, chances] = [new Int32Array(columns), new Float64Array(columns)];

  /** Lists the columns that can occur when a player of type `focal` is already seated, with their relative chances. */
  function seat(shares: ArrayLike<number>, each: number, focal: number): number {
    for (let type = 0; type < types; type++) {
      let left = shares[type] - (type === focal ? each : 0);
      for (let count = 1, power = 1; count < groupSize; count++, left -= each) {
        power *= left > NEGLIGIBLE ? left : 0;
        powers[type * groupSize + count] = power;
      }
    }
    let found = 0;
    for (let column = 0, at = 0; column < columns; column++) {
      let chance = ways[column];
      for (; at < ends[column]; at++) chance *= powers[places[at]];
      if (chance === 0) continue;
      used[found] = column;
      chances[found++] = chance;
    }
    return found;
  }

  return (shares, size) => {
    const means = tables.map(() => 0);
    let [found, total, whole] = [0, 0, 0];
    for (let type = 0; type < types; type++) {
      if (shares[type] <= NEGLIGIBLE) continue;
      if (found === 0 || size < Number.POSITIVE_INFINITY) {
        found = seat(shares, 1 / size, type);
        total = 0;
        for (let i = 0; i < found; i++) total += chances[i];
      }
      whole += shares[type];
      for (let k = 0, row = type * columns; k < tables.length; k++) {
        const table = tables[k];
        let sum = 0;
        for (let i = 0; i < found; i++) sum += chances[i] * table[row + used[i]];
        means[k] += (shares[type] * sum) / total;
      }
    }
    for (let k = 0; k < means.length; k++) means[k] /= whole;
    return means;
  };
}

function assorted(averager: Averager, assortment: number, means: number[], shares: ArrayLike<number>): number[] {
  if (assortment === 0) return means;
  const own = averager.apart(shares);
  return means.map((mean, k) => (1 - assortment) * mean + assortment * own[k]);
}

/** The averages of one orbit of an infinite population, in which a player meets its own type with chance `assortment`. */
export function averagesAlong(
  averager: Averager,
  assortment: number,
  startShares: number[],
  endShares: ArrayLike<number>,
  rows: Float64Array | undefined,
): Averages {
  const start = assorted(averager, assortment, averager.mixed(startShares), startShares);
  const end = assorted(averager, assortment, averager.mixed(endShares), endShares);
  if (!rows || !averager.overTime) return { startShares, start, end, path: undefined };
  const types = startShares.length;
  const width = start.length;
  const path = averager.along(rows);
  for (let first = 0, at = 0; assortment !== 0 && first < rows.length; first += types) {
    const shares = rows.subarray(first, first + types);
    for (const mean of assorted(averager, assortment, path.slice(at, at + width), shares)) path[at++] = mean;
  }
  for (let k = 0; k < width; k++) {
    path[k] = start[k];
    path[path.length - width + k] = end[k];
  }
  return { startShares, start, end, path };
}

export function addScaled(sums: number[], values: ArrayLike<number>, scale = 1, at = 0): void {
  for (let i = 0; i < values.length; i++) sums[at + i] = (sums[at + i] ?? 0) + scale * values[i];
}

/** Adds one run's or one start's averages to the sums so far, if there are any. */
export function addAverages(sums: Averages | undefined, more: Averages): Averages {
  const total = sums ?? { startShares: [], start: [], end: [], path: [] };
  for (const key of ["startShares", "start", "end", "path"] as const) addScaled(total[key] ?? [], more[key] ?? []);
  return total;
}

export function meanAverages({ startShares, start, end, path = [] }: Averages, count: number): Averages {
  const mean = (sums: number[]): number[] => sums.map((sum) => sum / count);
  const means = { startShares: mean(startShares), start: mean(start), end: mean(end) };
  return path.length > 0 ? { ...means, path: mean(path) } : means;
}

export const equalShares = (types: number): number[] => new Array<number>(types).fill(1 / types);

/** For a population that is nearly always of one type. It has no start, so equal time at each type stands for one. */
export function withMonomorphicAverages(job: EvolveJob, evolved: Evolved): Evolved {
  const averager = averagerOf(job);
  if (!averager) return evolved;
  const startShares = equalShares(evolved.shares.length);
  return {
    ...evolved,
    averages: { startShares, start: averager.apart(startShares), end: averager.apart(evolved.shares) },
  };
}
