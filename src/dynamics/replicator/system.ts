// A payoff table and the replicator's settings, turned into the numbers that the equations need.
import { sum } from "../../math/sums.js";
import { zeros } from "../../support/arrays.js";
import { arrangements, compositions, countsOf } from "../../table/compositions.js";
import { isBimatrix, type Payoffs, type PayoffTable, payoffIndex } from "../../table/table.js";

/** The log-share of a type that is not there. It is finite so that sums with it never give NaN. */
export const ABSENT = -1e300;

/** The types `from` up to `to`. Their weights start at `offset`, a row of `columns` for each. */
export interface PopulationLayout {
  readonly from: number;
  readonly to: number;
  readonly offset: number;
  readonly columns: number;
  /** The first of the terms that the columns multiply: the other population's shares, when there are two. */
  readonly firstTerm: number;
}

/** What tables of one size have in common. */
export interface Shape {
  readonly types: number;
  /** The number of co-players, which is the degree of fitness as a polynomial in the shares. */
  readonly degree: number;
  readonly populations: readonly PopulationLayout[];
  readonly weightCount: number;
  /** The multinomial coefficient of each column, for more than one co-player. */
  readonly seatings?: readonly number[];
}

export interface Settings {
  readonly selection?: number;
  readonly assortment?: number;
  readonly mutation?: number;
  readonly mutationMatrix?: readonly (readonly number[])[];
  readonly discrete?: boolean;
}

export interface System {
  readonly shape: Shape;
  /** Fitness is these times the monomials of the shares. */
  readonly weights: readonly number[];
  /** The widest gap between two types' payoffs in one column, which bounds how fast selection acts. */
  readonly spread: number;
  /** The largest payoff in size, which sets how much of the table is rounding. */
  readonly magnitude: number;
  readonly mutation: number;
  readonly mutationMatrix: Settings["mutationMatrix"];
  readonly discrete: boolean;
  /** For each type, the type whose rate it copies: see twins.ts. */
  readonly twins: readonly number[] | undefined;
}

/** A state of a system, as the logarithms of its shares, and how long it is to be followed. */
export interface Orbit {
  readonly system: System;
  readonly logs: readonly number[];
  readonly time: number;
}

export function shapeOf(payoffs: Payoffs): Shape {
  if (isBimatrix(payoffs)) {
    const { rows, columns } = payoffs;
    const populations = [
      { from: 0, to: rows, offset: 0, columns, firstTerm: rows },
      { from: rows, to: rows + columns, offset: rows * columns, columns: rows, firstTerm: 0 },
    ];
    return { types: rows + columns, degree: 1, populations, weightCount: 2 * rows * columns, seatings: undefined };
  }
  const { types } = payoffs;
  const degree = payoffs.groupSize - 1;
  const weightCount = payoffs.payoffs.length;
  const populations = [{ from: 0, to: types, offset: 0, columns: weightCount / types, firstTerm: 0 }];
  const seatings = degree > 1 ? Array.from(compositions(types, degree), arrangements) : undefined;
  return { types, degree, populations, weightCount, seatings };
}

/** Mixes in, with weight `assortment`, what each type earns among its own kind. */
function assort(weights: number[], table: PayoffTable, assortment: number): void {
  const columns = weights.length / table.types;
  for (let type = 0; type < table.types; type++) {
    const ownKind = countsOf(new Array<number>(table.groupSize).fill(type), table.types);
    const alone = table.payoffs[payoffIndex(ownKind, type)];
    for (let at = type * columns; at < (type + 1) * columns; at++) weights[at] += assortment * (alone - weights[at]);
  }
}

/** Chances typed as 0.333333 would otherwise lose a few offspring. */
function summingToOne(row: readonly number[]): number[] {
  const total = sum(row);
  return row.map((chance) => chance / total);
}

function payoffRows(payoffs: Payoffs, shape: Shape, assortment: number): number[] {
  const weights = zeros(shape.weightCount);
  if (!isBimatrix(payoffs)) {
    for (let at = 0; at < weights.length; at++) weights[at] = payoffs.payoffs[at];
    if (assortment > 0) assort(weights, payoffs, assortment);
    return weights;
  }
  const { rows, columns } = payoffs;
  for (let at = 0; at < rows * columns; at++) {
    weights[at] = payoffs.rowPayoffs[at];
    weights[rows * columns + (at % columns) * rows + Math.floor(at / columns)] = payoffs.columnPayoffs[at];
  }
  return weights;
}

export function systemOf(payoffs: Payoffs, settings: Settings = {}, shape: Shape = shapeOf(payoffs)): System {
  const { selection = 1, assortment = 0, mutation = 0, discrete = false } = settings;
  const mutationMatrix = settings.mutationMatrix?.map(summingToOne);
  const weights = payoffRows(payoffs, shape, assortment);
  // Only gaps within a column count, so its best payoff is taken off and a shift of the table costs no digits.
  // Birth rates under a mutation matrix are the exception.
  const centred = mutationMatrix === undefined || discrete;
  let spread = 0;
  let magnitude = 0;
  for (const { from, to, offset, columns } of shape.populations) {
    const end = offset + (to - from) * columns;
    for (let column = 0; column < columns; column++) {
      let most = weights[offset + column];
      let least = most;
      for (let at = offset + column; at < end; at += columns) {
        most = Math.max(most, weights[at]);
        least = Math.min(least, weights[at]);
      }
      spread = Math.max(spread, selection * (most - least));
      magnitude = Math.max(magnitude, selection * most, -selection * least);
      const base = centred ? most : 0;
      const factor = shape.seatings ? selection * shape.seatings[column] : selection;
      for (let at = offset + column; at < end; at += columns) weights[at] = (weights[at] - base) * factor;
    }
  }
  return { shape, weights, spread, magnitude, mutation, mutationMatrix, discrete, twins: undefined };
}

export function mutates(system: System): boolean {
  return system.mutation > 0 || system.mutationMatrix !== undefined;
}

/** A bound on how fast the shares of common types change. */
export function paceOf(system: System): number {
  const pace = system.mutationMatrix && !system.discrete ? system.magnitude : system.spread + system.mutation;
  return Math.max(pace, 1e-100);
}
