// Finds the types of a mix at rest that can replace each other with no change in anyone's fitness.
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { zeros } from "../../support/arrays.js";
import { fitnessOf, UNMET } from "./field.js";
import { mutates, type System } from "./system.js";

const NUDGE = 1e-4;
/** A direction is free when fitness responds to it by less than this part of the strongest response. */
const FLAT = 1e-9;
/** A type that moves less than this along a free direction of length 1 takes no part in it. */
const PART = 1e-3;

/** A lower bound on the least singular value of a square matrix, less its part `FLAT` of the greatest. */
function leastStrength(matrix: readonly number[][]): number {
  const rows = matrix.map((row) => row.slice());
  let squares = 0;
  for (const row of rows) for (let j = 0; j < row.length; j++) squares += row[j] * row[j];
  const norm = Math.sqrt(squares);
  // The determinant, by elimination, is the product of the singular values, and none exceeds the norm.
  let bound = norm;
  for (let k = 0; k < rows.length; k++) {
    let best = k;
    for (let i = k + 1; i < rows.length; i++) if (Math.abs(rows[i][k]) > Math.abs(rows[best][k])) best = i;
    const pivot = rows[best];
    rows[best] = rows[k];
    bound *= Math.abs(pivot[k]) / norm;
    for (let i = k + 1; i < rows.length; i++) {
      const factor = rows[i][k] / pivot[k];
      for (let j = k + 1; j < rows.length; j++) rows[i][j] -= factor * pivot[j];
    }
  }
  return bound - FLAT * norm;
}

/** For two players: what `type` earns against `other`, which is nothing if it never meets that population. */
function payoffAgainst({ shape, weights }: System, type: number, other: number): number {
  const { from, offset, columns, firstTerm } = shape.populations[type < shape.populations[0].to ? 0 : 1];
  const column = other - firstTerm;
  return column >= 0 && column < columns ? weights[offset + (type - from) * columns + column] : 0;
}

function findNeutral(
  system: System,
  shares: readonly number[],
  members: readonly number[],
  tops: readonly number[],
  tie: number,
): number[] {
  const topOf = (type: number): number => tops[type < system.shape.populations[0].to ? 0 : 1];
  const movers = members.filter((type) => type !== topOf(type));
  const gapsAt = (state: readonly number[]): number[] => {
    const fitness = fitnessOf(system, state, undefined, UNMET);
    return movers.map((type) => fitness[type] - fitness[topOf(type)]);
  };
  // Mutation can hold a less fit type in place, and that is no tie.
  if (mutates(system) && gapsAt(shares).some((gap) => Math.abs(gap) > tie)) return [];
  const moved = (type: number, by: number): number[] => {
    const state = shares.slice();
    state[type] += by;
    state[topOf(type)] -= by;
    return gapsAt(state);
  };
  const lead = (type: number, other: number): number =>
    payoffAgainst(system, type, other) - payoffAgainst(system, topOf(type), other);
  const responses = movers.map((type) => {
    const response = zeros(movers.length);
    // Fitness is linear for two players, so there the response can be read off the table.
    if (system.shape.degree === 1) {
      for (let row = 0; row < movers.length; row++)
        response[row] = lead(movers[row], type) - lead(movers[row], topOf(type));
    } else {
      const [above, below] = [moved(type, NUDGE), moved(type, -NUDGE)];
      for (let row = 0; row < movers.length; row++) response[row] = (above[row] - below[row]) / (2 * NUDGE);
    }
    return response;
  });
  if (movers.length === 1) return Math.abs(responses[0][0]) <= tie ? [movers[0], topOf(movers[0])] : [];
  if (leastStrength(responses) > 2 * tie) return [];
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

/** What was found for the last system, since many starts come to few rests. */
let known: { system: System; rests: Map<number, readonly number[]> } | undefined;
/** A rest's key has a bit for each type, and its largest type. */
const MOST_KEYED = 40;

/** The types that can trade shares, at a rest point of `members`, with no gap in fitness opening. Often none. */
export function neutralTypes(
  system: System,
  shares: readonly number[],
  members: readonly number[],
  tops: readonly number[],
  tie: number,
): readonly number[] {
  const { types, degree } = system.shape;
  // Only for pairs with no mutation does the answer not depend on the shares.
  if (degree !== 1 || mutates(system) || tops.length > 1 || types > MOST_KEYED)
    return findNeutral(system, shares, members, tops, tie);
  if (known?.system !== system) known = { system, rests: new Map() };
  const key = members.reduce((sum, type) => sum + 2 ** type * types, tops[0]);
  const neutral = known.rests.get(key) ?? findNeutral(system, shares, members, tops, tie);
  known.rests.set(key, neutral);
  return neutral;
}
