// The log-shares that orbits start from, given or random.

import { exponential, stream } from "../../math/random.js";
import { indices } from "../../math/subsets.js";
import { zeros } from "../../support/arrays.js";
import { randomCountOf } from "../start.js";
import { fitnessOf, logsOf, sharesOf } from "./field.js";
import type { ReplicatorSpec } from "./spec.js";
import { ABSENT, mutates, paceOf, type Shape, type System } from "./system.js";

/** Random starts come in blocks of this many, each from its own stream, so that blocks can run anywhere. */
export const BLOCK = 512;

/** The moment, in units of the system's pace, in which mutation brings in the types that a start leaves out. */
const MOMENT = 1e-12;
const RAREST = 1e-250;

export function randomCount({ start, columnStart }: ReplicatorSpec): number | undefined {
  return randomCountOf(start) ?? randomCountOf(columnStart);
}

/** The log-shares of the one start that the keys give. */
export function fixedStart(shape: Shape, spec: ReplicatorSpec): number[] {
  const weights = shape.populations.flatMap(({ from, to }, population) => {
    const given = population === 0 ? spec.start : spec.columnStart;
    return Array.isArray(given) ? given : new Array<number>(to - from).fill(1);
  });
  return logsOf(shape, weights);
}

/** The log-shares of one block of starts, uniform on the simplex. One of two populations may be held fixed. */
export function randomStarts(shape: Shape, spec: ReplicatorSpec, seed: string, block: number): number[][] {
  const random = stream(seed, "starts", block);
  const given = [spec.start, spec.columnStart ?? spec.start];
  const drawn = shape.populations.flatMap(({ from, to }, side) =>
    randomCountOf(given[side]) ? indices(to, from) : [],
  );
  const weights = sharesOf(shape, fixedStart(shape, spec));
  return Array.from({ length: Math.min(BLOCK, (randomCount(spec) ?? 0) - block * BLOCK) }, () => {
    for (const type of drawn) weights[type] = Math.max(exponential(random), RAREST);
    return logsOf(shape, weights);
  });
}

/** How fast mutation adds to each type's share. */
function inflowOf(system: System, shares: readonly number[]): number[] {
  const { shape, mutation, mutationMatrix } = system;
  const inflow = zeros(shape.types);
  for (const { from, to } of shape.populations) inflow.fill(mutation / (to - from), from, to);
  if (!mutationMatrix) return inflow;
  const fitness = fitnessOf(system, shares);
  return inflow.map((_, i) => shares.reduce((sum, share, j) => sum + share * fitness[j] * mutationMatrix[j][i], 0));
}

/**
 * A share of zero has no logarithm to grow from, so each type gets at least what mutation brings it in the first
 * moment. That is repeated for the mutants of mutants. Types that mutation never reaches stay absent.
 */
export function seeded(system: System, logs: readonly number[]): readonly number[] {
  if (!mutates(system) || system.discrete) return logs;
  const moment = MOMENT / paceOf(system);
  let state = logs;
  for (let grew = true; grew; ) {
    const inflow = inflowOf(
      system,
      state.map((log) => (log === ABSENT ? 0 : Math.max(Math.exp(log), RAREST))),
    );
    const next = state.map((log, i) => (inflow[i] > 0 ? Math.max(log, Math.log(moment * inflow[i] + RAREST)) : log));
    grew = next.some((log, i) => log > ABSENT && state[i] === ABSENT);
    state = next;
  }
  return state;
}
