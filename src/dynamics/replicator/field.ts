// The replicator's equations, in log-shares: there shares stay positive and a rare invader keeps its digits.

import { zeros } from "../../support/arrays.js";
import { ABSENT, mutates, type Shape, type System } from "./system.js";

/** Writes how fast each log-share changes into `out`. In discrete time, its change over one generation. */
export type VectorField = (logs: readonly number[], out: number[]) => void;

/** The shares of these log-shares, summing to one in each population. */
export function sharesOf(shape: Shape, logs: readonly number[], out: number[] = zeros(shape.types)): number[] {
  for (const { from, to } of shape.populations) {
    let sum = 0;
    for (let i = from; i < to; i++) {
      out[i] = Math.exp(logs[i]);
      sum += out[i];
    }
    for (let i = from; i < to; i++) out[i] /= sum;
  }
  return out;
}

/** The logarithms of these weights, once they are scaled to sum to one in each population. */
export function logsOf(shape: Shape, weights: ArrayLike<number>): number[] {
  const logs = zeros(shape.types);
  for (const { from, to } of shape.populations) {
    let most = 0;
    let sum = 0;
    for (let i = from; i < to; i++) most = Math.max(most, weights[i]);
    for (let i = from; i < to; i++) sum += weights[i] / most;
    for (let i = from; i < to; i++) logs[i] = weights[i] > 0 ? Math.log(weights[i] / most / sum) : ABSENT;
  }
  return logs;
}

/** What the weights' columns multiply: the monomials of the shares, in the order of compositions. */
export function termsOf(shape: Shape, shares: readonly number[]): readonly number[] {
  if (shape.degree === 1) return shares;
  let terms = [1];
  // Type i multiplies the monomials that hold no earlier type, and those are the last `tails[i]`.
  const tails = shares.map(() => 1);
  for (let degree = 0; degree < shape.degree; degree++) {
    const next = zeros(tails.reduce((sum, tail) => sum + tail, 0));
    for (let i = 0, to = 0; i < shape.types; i++) {
      for (let at = terms.length - tails[i]; at < terms.length; at++) next[to++] = shares[i] * terms[at];
    }
    for (let i = shape.types - 2; i >= 0; i--) tails[i] += tails[i + 1];
    terms = next;
  }
  return terms;
}

/** Co-players met less often than this change no comparison of fitness. At the end of an orbit, most are. */
export const UNMET = 1e-20;

/** The columns that `fitnessOf` is adding up. */
const met: number[] = [];

/** Each type's expected payoff, up to a constant in each population, but for co-players whose chance is `least` or less. */
export function fitnessOf(system: System, shares: readonly number[], out = zeros(shares.length), least = 0): number[] {
  const { shape, weights } = system;
  const { seatings } = shape;
  const terms = termsOf(shape, shares);
  for (const { from, to, offset, columns, firstTerm } of shape.populations) {
    let count = 0;
    for (let column = 0; column < columns; column++) {
      if (!(Math.abs(terms[firstTerm + column]) * (seatings ? seatings[column] : 1) <= least)) met[count++] = column;
    }
    // Three rows at a time, since one sum alone waits on itself. At the end, the last row stands in for missing ones.
    for (let i = from; i < to; i += 3) {
      const j = Math.min(i + 1, to - 1);
      const k = Math.min(i + 2, to - 1);
      const rowI = offset + (i - from) * columns;
      const rowJ = offset + (j - from) * columns;
      const rowK = offset + (k - from) * columns;
      let sumI = 0;
      let sumJ = 0;
      let sumK = 0;
      for (let at = 0; at < count; at++) {
        const column = met[at];
        const term = terms[firstTerm + column];
        sumI += weights[rowI + column] * term;
        sumJ += weights[rowJ + column] * term;
        sumK += weights[rowK + column] * term;
      }
      out[i] = sumI;
      out[j] = sumJ;
      out[k] = sumK;
    }
  }
  return out;
}

/** log(sum of exp), which neither overflows nor loses a term that is tiny along with all the others. */
function logSum(terms: readonly number[], from: number, to: number): number {
  let most = ABSENT;
  let sum = 0;
  for (let i = from; i < to; i++) most = Math.max(most, terms[i]);
  for (let i = from; i < to; i++) sum += Math.exp(terms[i] - most);
  return sum > 0 ? most + Math.log(sum) : ABSENT;
}

/** dx_i/dt = x_i (f_i - mean) + mutation (1/n - x_i) */
function selectionRates(system: System, shares: readonly number[], out: number[], least = 0): void {
  const { shape, mutation } = system;
  fitnessOf(system, shares, out, least);
  for (const { from, to } of shape.populations) {
    let mean = 0;
    for (let i = from; i < to; i++) mean += shares[i] * out[i];
    for (let i = from; i < to; i++) out[i] -= mean;
    if (mutation > 0) for (let i = from; i < to; i++) out[i] += mutation / ((to - from) * shares[i]) - mutation;
  }
}

function selectionField(system: System): VectorField {
  const shares = zeros(system.shape.types);
  return (logs, out) => selectionRates(system, sharesOf(system.shape, logs, shares), out);
}

/** dx_i/dt = sum over j of x_j f_j Q_ji - x_i mean */
function birthField(system: System, matrix: readonly (readonly number[])[]): VectorField {
  const { shape } = system;
  const shares = zeros(shape.types);
  const fitness = zeros(shape.types);
  return (logs, out) => {
    fitnessOf(system, sharesOf(shape, logs, shares), fitness);
    let mean = 0;
    for (let i = 0; i < shape.types; i++) mean += shares[i] * fitness[i];
    for (let i = 0; i < shape.types; i++) {
      let births = 0;
      for (let j = 0; j < shape.types && logs[i] > ABSENT; j++) {
        const rate = fitness[j] * matrix[j][i];
        if (rate > 0) births += rate * (shares[i] > 1e-200 ? shares[j] / shares[i] : Math.exp(logs[j] - logs[i]));
      }
      out[i] = births - mean;
    }
  };
}

function tieTwins(values: number[], twins: System["twins"]): void {
  if (twins) for (let i = 0; i < twins.length; i++) values[i] = values[twins[i]];
}

/** The log-shares one generation on: x_i is weighted by exp(f_i), and then the offspring mutate. */
export function nextGeneration(system: System, logs: readonly number[]): number[] {
  const { shape, mutation, mutationMatrix, twins } = system;
  let next = fitnessOf(system, sharesOf(shape, logs));
  // Without mutation, twins have equal fitness. With it they have equal shares, and their fitness may differ.
  const level = mutates(system);
  if (!level) tieTwins(next, twins);
  for (const { from, to } of shape.populations) {
    for (let i = from; i < to; i++) next[i] += logs[i];
    const total = logSum(next, from, to);
    for (let i = from; i < to; i++) {
      next[i] -= total;
      if (mutation > 0) next[i] = Math.log((1 - mutation) * Math.exp(next[i]) + mutation / (to - from));
    }
  }
  if (mutationMatrix) {
    const parents = next;
    const born = (child: number): number[] => parents.map((log, j) => log + Math.log(mutationMatrix[j][child]));
    next = parents.map((_, child) => logSum(born(child), 0, shape.types));
  }
  if (level) tieTwins(next, twins);
  return next;
}

/** The field at one state, whose shares are known already. */
export function ratesAt(system: System, logs: readonly number[], shares: readonly number[]): number[] {
  const rates = zeros(logs.length);
  if (system.discrete || system.mutationMatrix) fieldOf(system)(logs, rates);
  else {
    selectionRates(system, shares, rates, UNMET);
    tieTwins(rates, system.twins);
  }
  return rates;
}

export function fieldOf(system: System): VectorField {
  const { mutationMatrix, twins } = system;
  if (system.discrete) {
    return (logs, out) => {
      const next = nextGeneration(system, logs);
      for (let i = 0; i < next.length; i++) out[i] = next[i] - logs[i];
    };
  }
  const field = mutationMatrix ? birthField(system, mutationMatrix) : selectionField(system);
  if (!twins) return field;
  return (logs, out) => {
    field(logs, out);
    tieTwins(out, twins);
  };
}
