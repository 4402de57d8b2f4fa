import { constantContinuation, type HorizonSpec, roundWeights } from "../../play/horizon.js";

/** How the rounds of players with no model count: for ever, under a constant continuation, or by a list of weights. */
export type Schedule = number | Float64Array;

export function scheduleOf(horizon: HorizonSpec, seed: number): Schedule {
  return constantContinuation(horizon) ?? relativeWeights(horizon, seed);
}

/** The first round weighs 1, so that whole points over fixed rounds add up with no rounding. */
export function relativeWeights(horizon: HorizonSpec, seed: number): Float64Array {
  const weights = roundWeights(horizon, seed);
  return weights.map((weight) => weight / weights[0]);
}

export function expectedRounds(schedule: Schedule): number {
  return typeof schedule === "number" ? 1 / (1 - schedule) : schedule.length;
}
