// Fitness among more than one co-player. Averaged over all co-players but the one of the earliest type, the game is one
// for pairs whose table changes with time. Its series takes fewer products than those of all the monomials would.
// Types that no lane feels are left out as co-players. The others stand in for the last types, in their own order, since the
// monomials of the last types are the end of every list.
import {
  degree,
  factorCount,
  factors,
  feltShares,
  laneWeights,
  listed,
  monomials,
  ORDER,
  pairTables,
  runCount,
  shared,
  shares,
  table,
  types,
  VECTOR,
  weightCount,
} from "./layout";
import { convolveRun, multiply, weigh } from "./multiply";
import { all, get, set } from "./vector";

/** The bytes of a run's five numbers. */
const RUN: usize = 20;

/** The address of the whole numbers that ../monomials.ts lists. */
let lists: usize = 0;
/** How many types are left out. */
let unfelt: usize = 0;

export function useLists(address: usize): void {
  lists = address;
}

/** How many monomials hold no earlier type than this. */
// @inline
function tailOf(type: usize): usize {
  return load<usize>(lists + RUN * runCount + 4 * type);
}

/**
 * From degree `k` of the felt shares, builds that of the monomials of all co-players but one, and gives the address of
 * their end. Only their factors keep a series.
 */
function monomialsAt(k: usize, newShares: usize): usize {
  if (degree === 2) return newShares + (types - unfelt) * VECTOR;
  const width = factorCount;
  const first = factors;
  const newFactors = first + k * width * VECTOR;
  const beforeMonomials = monomials - width * VECTOR;
  for (let i = unfelt; i < types; i++) set(newFactors, i, get(newShares, i - unfelt));
  for (let run = lists, end = run + RUN * runCount; run < end; run += RUN) {
    if (load<usize>(run, 16) < unfelt) continue;
    const product = load<usize>(run, 8);
    const out = (product < width ? newFactors : beforeMonomials) + product * VECTOR;
    const left = first + load<usize>(run) * VECTOR;
    convolveRun(left, first + load<usize>(run, 4) * VECTOR, load<usize>(run, 12), width, k, out);
  }
  return monomials + tailOf(0) * VECTOR;
}

/** Copies the columns of the table whose co-players are all felt: those whose monomial is 1, if a felt share is. */
export function arrangeGroups(sharedWeights: usize): void {
  for (let type: usize = 0; type < types; type++) set(feltShares, type, all(f64(load<usize>(listed + 4 * type))));
  unfelt = 0;
  const end = monomialsAt(0, feltShares);
  const width = weightCount / types;
  for (let type: usize = 0, column: usize = 0, at: usize = 0; type < types; type++) {
    const isFelt = load<usize>(listed + 4 * type) === 1;
    if (!isFelt) unfelt++;
    for (let monomial = end - tailOf(type) * VECTOR; monomial < end; monomial += VECTOR, column++) {
      if (!isFelt || load<f64>(monomial) === 0) continue;
      for (let weight = column; weight < weightCount; weight += width, at++) {
        if (shared) store<f64>(table + 8 * at, load<f64>(sharedWeights + 8 * weight));
        else set(table, at, get(laneWeights, weight));
      }
    }
  }
}

/** Writes degree `k` of every type's fitness. */
export function groupFitness(k: usize, out: usize): void {
  const kinds = types - unfelt;
  const newShares = feltShares + k * kinds * VECTOR;
  for (let type: usize = 0, at: usize = 0; type < types; type++) {
    if (load<usize>(listed + 4 * type) === 1) set(newShares, at++, get(shares, k * types + type));
  }
  const end = monomialsAt(k, newShares);
  // The degrees are kept last to first, so that their product with the shares' series is one sum.
  const pairTable = pairTables + (ORDER - 1 - k) * kinds * types * VECTOR;
  for (let at: usize = 0, first: usize = 0; at < kinds; at++) {
    const count = tailOf(unfelt + at);
    weigh(first, types, types, end - count * VECTOR, count, pairTable + at * types * VECTOR);
    first += count * types;
  }
  multiply(pairTable, types, types, feltShares, (k + 1) * kinds, out);
}
