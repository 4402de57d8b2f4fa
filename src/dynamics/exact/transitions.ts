// One step of each process, as the logarithms of its chances. Strong selection takes them far below a double's range.
import { lnAdd } from "../../math/logs.js";
import { indices } from "../../math/subsets.js";

interface Step {
  counts: number[];
  size: number;
  /** Selection times payoff, for the types that are present. */
  fitness: Float64Array;
  mutation: number;
  /** A state's place in the chain. */
  placeOf(counts: number[]): number;
}

/** Calls `link` with the place of each state that a step can lead to. */
type Transitions = (step: Step, link: (to: number, lnChance: number) => void) => void;

const NEVER = Number.NEGATIVE_INFINITY;

function lnOffspring({ counts, fitness, mutation }: Step): number[] {
  const best = Math.max(...counts.map((count, type) => (count > 0 ? fitness[type] : NEVER)));
  const weights = counts.map((count, type) => (count > 0 ? Math.log(count) + (fitness[type] - best) : NEVER));
  const total = weights.reduce(lnAdd);
  const stray = Math.log(mutation) - Math.log(counts.length - 1);
  return weights.map((weight, type) => {
    const others = weights.reduce((sum, other, parent) => (parent === type ? sum : lnAdd(sum, other)), NEVER);
    return lnAdd(Math.log1p(-mutation) + weight, stray + others) - total;
  });
}

/** One individual is picked uniformly, and takes another type with the chance that `lnSwitch` gives. */
function oneAtATime(
  { counts, size, placeOf }: Step,
  link: Parameters<Transitions>[1],
  lnSwitch: (from: number, to: number) => number,
): void {
  const types = indices(counts.length);
  for (const from of types.filter((type) => counts[type] > 0)) {
    for (const to of types.filter((type) => type !== from)) {
      const next = counts.with(from, counts[from] - 1).with(to, counts[to] + 1);
      link(placeOf(next), Math.log(counts[from] / size) + lnSwitch(from, to));
    }
  }
}

export const fermiTransitions: Transitions = (step, link) => {
  const { counts, size, fitness, mutation } = step;
  const stray = Math.log(mutation) - Math.log(counts.length - 1);
  oneAtATime(step, link, (from, to) => {
    if (counts[to] === 0) return stray;
    return lnAdd(stray, Math.log(((1 - mutation) * counts[to]) / (size - 1)) - lnAdd(0, fitness[from] - fitness[to]));
  });
};

export const moranTransitions: Transitions = (step, link) => {
  const child = lnOffspring(step);
  oneAtATime(step, link, (_, to) => child[to]);
};

/** A generation can lead to any of the `states`, by the multinomial distribution. */
export function wrightFisherTransitions(states: readonly number[][], size: number): Transitions {
  const lnFactorials = [0];
  for (let count = 1; count <= size; count++) lnFactorials.push(lnFactorials[count - 1] + Math.log(count));
  return (step, link) => {
    const child = lnOffspring(step);
    states.forEach((next, to) => {
      link(
        to,
        next.reduce((sum, count, type) => sum + count * child[type] - lnFactorials[count], lnFactorials[size]),
      );
    });
  };
}
