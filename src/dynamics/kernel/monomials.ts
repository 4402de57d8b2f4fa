// How the kernel builds the monomials of the shares of all co-players but one: each is the product of two with half its
// degree. assembly/groups.ts follows these lists.
import { LRUCache } from "lru-cache";
import { indices } from "../../math/subsets.js";
import { compositionCount, compositions } from "../../table/compositions.js";
import type { Shape } from "../replicator/system.js";

export interface MonomialLists {
  /** The shares and the monomials of lower degrees, which are numbered first. */
  factorCount: number;
  runCount: number;
  /**
   * For each run of products its left factor, first right factor, first product, length and earliest type. Then, for each
   * type, how many monomials hold no earlier one.
   */
  numbers: Uint32Array;
}

const NONE: MonomialLists = { factorCount: 0, runCount: 0, numbers: new Uint32Array() };
const known = new LRUCache<string, MonomialLists>({ max: 4 });

function listMonomials(types: number, degree: number): MonomialLists {
  const runs: number[] = [];
  const firsts = new Map([[1, 0]]);
  let factorCount = types;
  /** The number of the first monomial of this size, once it and its factors are listed. */
  function firstOf(size: number): number {
    const listed = firsts.get(size);
    if (listed !== undefined) return listed;
    const [leftSize, rightSize] = [size >> 1, size - (size >> 1)];
    let left = firstOf(leftSize);
    const rightEnd = firstOf(rightSize) + compositionCount(types, rightSize);
    const first = factorCount;
    let product = first;
    for (const counts of compositions(types, leftSize)) {
      // A right factor holds no type before the left's last, which keeps the products in the order of compositions.
      const rights = compositionCount(types - counts.findLastIndex((count) => count > 0), rightSize);
      runs.push(
        left,
        rightEnd - rights,
        product,
        rights,
        counts.findIndex((count) => count > 0),
      );
      product += rights;
      left++;
    }
    if (size < degree) factorCount = product;
    firsts.set(size, first);
    return first;
  }
  firstOf(degree);
  const tails = indices(types).map((type) => compositionCount(types - type, degree));
  return { factorCount, runCount: runs.length / 5, numbers: Uint32Array.from(runs.concat(tails)) };
}

export function monomialListsOf({ types, degree }: Shape): MonomialLists {
  if (degree < 2) return NONE;
  const key = `${types} ${degree}`;
  const lists = known.get(key) ?? listMonomials(types, degree - 1);
  known.set(key, lists);
  return lists;
}
