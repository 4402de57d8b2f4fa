import type { Generator } from "../../math/generator.js";
import type { Fitness } from "./fitness.js";
import type { Population } from "./population.js";

export interface World {
  population: Population;
  fitness: Fitness;
  generator: Generator;
  mutation: number;
}

/**
 * A rule of update, with its idle steps split off so that a run can skip them by one geometric draw.
 * It keeps nothing from one event to the next, so a run can stop and go on between any two.
 */
export interface Process {
  /** The chance that the next step is not skipped. */
  activity(): number;
  /** Takes such a step. It follows a call of `activity`. */
  act(): void;
}
