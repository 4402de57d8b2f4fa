// Tells a continuum of rest points, along which types can replace each other freely, from a mix that is held in place.
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { fitnessOf } from "./field.js";
import { mutates, type System } from "./system.js";

const NUDGE = 1e-4;
/** A direction is free when fitness responds to it by less than this part of the strongest response. */
const FLAT = 1e-9;
/** A type that moves less than this along a free direction of length 1 takes no part in it. */
const PART = 1e-3;

/** The types that can trade shares, at a rest point of `members`, with no gap in fitness opening. Often none. */
export function neutralTypes(
  system: System,
  shares: readonly number[],
  members: readonly number[],
  tops: readonly number[],
  tie: number,
): number[] {
  const topOf = (type: number): number => tops[type < system.shape.populations[0].to ? 0 : 1];
  const movers = members.filter((type) => type !== topOf(type));
  const gapsAt = (state: readonly number[]): number[] => {
    const fitness = fitnessOf(system, state);
    return movers.map((type) => fitness[type] - fitness[topOf(type)]);
  };
  // Mutation can hold a less fit type in place, and that is no tie.
  if (mutates(system) && gapsAt(shares).some((gap) => Math.abs(gap) > tie)) return [];
  // Fitness is linear for two players, so there a long nudge is exact and rounds less.
  const nudge = system.shape.degree === 1 ? 1 : NUDGE;
  const moved = (type: number, by: number): number[] =>
    gapsAt(shares.with(type, shares[type] + by).with(topOf(type), shares[topOf(type)] - by));
  const responses = movers.map((type) => {
    const below = moved(type, -nudge);
    return moved(type, nudge).map((above, row) => (above - below[row]) / (2 * nudge));
  });
  if (movers.length === 1) return Math.abs(responses[0][0]) <= tie ? [movers[0], topOf(movers[0])] : [];
  const svd = new SingularValueDecomposition(new Matrix(responses).transpose(), { computeLeftSingularVectors: false });
  const neutral = new Set<number>();
  svd.diagonal.forEach((strength, column) => {
    if (strength > tie + FLAT * svd.diagonal[0]) return;
    const direction = shares.map(() => 0);
    movers.forEach((type, row) => {
      direction[type] += svd.rightSingularVectors.get(row, column);
      direction[topOf(type)] -= svd.rightSingularVectors.get(row, column);
    });
    for (const type of members) if (Math.abs(direction[type]) > PART) neutral.add(type);
  });
  return members.filter((type) => neutral.has(type));
}
