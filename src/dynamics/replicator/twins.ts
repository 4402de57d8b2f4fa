// Types that a symmetry of the table and the start keeps in a fixed ratio for ever. Such an orbit often runs along a
// separatrix, as the uniform start of a coordination game does, where rounding alone would pick a winner.
// So these twins are found, and they are all given the rate of the first.

import { zeros } from "../../support/arrays.js";
import { fieldOf } from "./field.js";
import { seeded } from "./starts.js";
import { ABSENT, mutates, type System } from "./system.js";

const ROUNDING = 8 * Number.EPSILON;

/** Splits each class, named by its first member, wherever `values` differ. Gives whether any was split. */
function split(classes: number[], values: readonly number[], slack: number): boolean {
  const before = [...classes];
  let changed = false;
  for (let i = 0; i < classes.length; i++) {
    let first = before[i];
    while (first < i && !(before[first] === before[i] && Math.abs(values[first] - values[i]) <= slack)) first++;
    classes[i] = first === i ? i : classes[first];
    changed ||= classes[i] !== before[i];
  }
  return changed;
}

/** Whether the second population only mirrors the first, as in a battle of the sexes from the uniform start. */
export function isMirrored({ shape, twins }: System): boolean {
  const { to } = shape.populations[0];
  return twins?.some((twin, type) => type >= to && twin < to) ?? false;
}

/** Built as `systemOf` builds one, since a spread would give it a hidden class of its own. */
function tied(
  { shape, weights, spread, magnitude, mutation, mutationMatrix, discrete }: System,
  twins: number[],
): System {
  return { shape, weights, spread, magnitude, mutation, mutationMatrix, discrete, twins };
}

/** The system with the twins of this start tied together, or the same system if there are none. */
export function withTwins(system: System, start: readonly number[]): System {
  // In discrete time mutants arrive only after a generation, and twins must be alike beside them too. So the types that
  // the start leaves out are tried as present, level with each other alone.
  const arrives = system.discrete && mutates(system);
  const logs = arrives ? start.map((log) => (log === ABSENT ? 1 : log)) : seeded(system, start);
  const { populations, types } = system.shape;
  if (populations.length > 1) {
    // Fitness is known only up to a constant in each population, so one copies the other's for all types or for none.
    const twins = twinsWithin(system, logs, [{ from: 0, to: types }]);
    if (twins?.every((twin, type) => twin < populations[0].to || logs[type] === ABSENT)) return tied(system, twins);
  }
  const twins = twinsWithin(system, logs, populations);
  return twins ? tied(system, twins) : system;
}

/** For each type, the first in its range that always grows at the same rate. Nothing if no two types do. */
function twinsWithin(
  system: System,
  logs: readonly number[],
  ranges: readonly { from: number; to: number }[],
): number[] | undefined {
  const classes: number[] = [];
  for (const { from, to } of ranges) {
    let first = from;
    while (logs[first] === ABSENT) first++;
    for (let i = from; i < to; i++) classes.push(logs[i] === ABSENT ? i : first);
  }
  // Mutation feeds a rare type faster than a common one, so there twins must start level.
  if (mutates(system)) split(classes, logs, 0);
  const field = fieldOf(system);
  const rates = zeros(logs.length);
  const slack = ROUNDING * (system.magnitude + system.mutation + (system.discrete ? 1 : 0));
  let state = logs;
  for (let round = 1; ; round++) {
    field(state, rates);
    const changed = split(classes, rates, slack);
    if (classes.every((first, i) => first === i)) return undefined;
    if (!changed && round > 1) return classes;
    state = scrambled(system, logs, classes);
  }
}

/** A state with the start's ratios within each class, and the classes themselves at sizes that are nothing special. */
function scrambled(system: System, logs: readonly number[], classes: readonly number[]): number[] {
  const tops = logs.map(() => ABSENT);
  logs.forEach((log, i) => {
    tops[classes[i]] = Math.max(tops[classes[i]], log);
  });
  const size = (first: number): number => Math.sin(1 + first) - Math.log(system.shape.types);
  return logs.map((log, i) => (log === ABSENT ? log : log - tops[classes[i]] + size(classes[i])));
}
