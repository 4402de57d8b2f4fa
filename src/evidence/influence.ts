// How much of the doubt about who leads comes from each group that could be sampled further.
import { dot } from "../math/sums.js";
import { compositions } from "../table/compositions.js";
import type { PayoffTable } from "../table/table.js";
import { placesOf } from "./groups.js";

/** The numbers through which one group's evidence enters a table: each is the sum of the payoffs at some places. */
export type Features = number[][];

/** A composition's own payoffs. For a type sampled alone: what it earns, what others earn beside it, and its own cell. */
export function featuresOf(members: readonly number[], alone: boolean, { types, groupSize }: PayoffTable): Features {
  if (!alone) return placesOf(members, types).places.map((place) => [place]);
  const [type] = members;
  const beside = Array.from(compositions(types, groupSize - 1), (counts) => counts[type] > 0);
  const places = Array.from({ length: types * beside.length }, (_, place) => place);
  const isOwn = (place: number): boolean => Math.floor(place / beside.length) === type;
  return [
    places.filter(isOwn),
    places.filter((place) => !isOwn(place) && beside[place % beside.length]),
    placesOf(new Array<number>(groupSize).fill(type), types).places,
  ];
}

/** By how much `favourite` ends ahead of its best rival in each draw, as ranks: a few lopsided draws must not rule. */
export function marginsOf(shares: readonly Float64Array[], favourite: number): Float64Array {
  const log = (share: number): number => Math.log(Math.max(share, Number.MIN_VALUE));
  const margins = shares.map((end) => log(end[favourite]) - log(Math.max(...end.with(favourite, 0))));
  const sorted = Array.from(margins.keys()).sort((a, b) => margins[a] - margins[b]);
  const ranks = new Float64Array(margins.length);
  let first = 0;
  sorted.forEach((draw, rank) => {
    if (margins[draw] !== margins[sorted[first]]) first = rank;
    ranks[draw] = first;
  });
  return ranks;
}

/**
 * For each group, the share of the variance of `margins` that a regression on its features explains, less what chance
 * alone would. Groups are drawn independently, so each can be regressed on its own. The arrays are overwritten.
 */
export function explainedShares(groups: readonly (readonly Float64Array[])[], margins: Float64Array): Float64Array {
  const draws = margins.length;
  const constant = new Float64Array(draws).fill(1 / Math.sqrt(draws));
  if (!orthonormalise(margins, [constant])) return new Float64Array(groups.length);
  return Float64Array.from(groups, (features) => {
    const basis: Float64Array[] = [constant];
    let explained = 0;
    for (const feature of features) {
      if (!orthonormalise(feature, basis)) continue;
      basis.push(feature);
      explained += dot(feature, margins) ** 2 - 1 / draws;
    }
    return Math.max(0, explained);
  });
}

/** A step of Gram and Schmidt's process. False if nothing but rounding is left of the vector. */
function orthonormalise(vector: Float64Array, basis: readonly Float64Array[]): boolean {
  const before = dot(vector, vector);
  for (const unit of basis) {
    const along = dot(vector, unit);
    for (let i = 0; i < vector.length; i++) vector[i] -= along * unit[i];
  }
  const left = dot(vector, vector);
  if (left <= 1e-24 * before) return false;
  for (let i = 0; i < vector.length; i++) vector[i] /= Math.sqrt(left);
  return true;
}
