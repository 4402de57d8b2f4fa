// DOP853 in log-shares, in plain TypeScript: a second method to test the kernel against, for the equations that the
// kernel lacks, and what a browser draws flows with.

import { zeros } from "../../support/arrays.js";
import type { Payoffs } from "../../table/table.js";
import type { Trajectory } from "../evolution.js";
import { fieldOf, logsOf, sharesOf } from "./field.js";
import { type Orbit, paceOf, type Settings, systemOf } from "./system.js";
import { ERROR_3, ERROR_5, STAGES } from "./tableau.js";

/** How to follow an orbit: through `legs` stretches of its `time` each, for at most `maxSteps` tries. */
export interface StepPlan {
  readonly tolerance: number;
  readonly legs: number;
  readonly maxSteps: number;
  /** Keeps the log-shares after every step of its one leg, in place of the shares at the end of each leg. */
  readonly everyStep: boolean;
}

export interface Path {
  /** What the plan asked for, as far as the steps went, one row after another. */
  rows: Float64Array;
  /** Where it stopped, and how much of that leg's time had passed. */
  logs: number[];
  elapsed: number;
}

/** Takes the path of each orbit in turn. Its `rows` hold only until it returns, and it must follow no orbit itself. */
export type PathVisitor = (path: Path, index: number) => void;

/** The part of the longest step that is tried next. The usual 0.9 has one step in six rejected here, and costs more. */
const SAFETY = 0.7;

export function firstStep(orbit: Orbit): number {
  return 1 / paceOf(orbit.system);
}

/** How much error a log-share may take in a step. Far below zero it takes more, as its share hardly counts. */
export function errorScale(log: number, tolerance: number): number {
  return tolerance * (1 + Math.abs(log));
}

export function followPlain(orbit: Orbit, plan: StepPlan): Path {
  const { types } = orbit.system.shape;
  const field = fieldOf(orbit.system);
  const slopes = STAGES.map(() => zeros(types));
  const blend = (weights: readonly number[], type: number): number => {
    let sum = 0;
    for (let s = 0; s < weights.length; s++) if (weights[s] !== 0) sum += weights[s] * slopes[s][type];
    return sum;
  };
  const rows: number[] = [];
  let logs = [...orbit.logs];
  let trial = zeros(types);
  let elapsed = 0;
  let wanted = firstStep(orbit);
  for (let tries = 0, leg = 0; leg < plan.legs && tries < plan.maxSteps; tries++) {
    const ends = wanted >= orbit.time - elapsed;
    const step = ends ? orbit.time - elapsed : wanted;
    for (let s = 0; s < STAGES.length; s++) {
      field(s === 0 ? logs : trial, slopes[s]);
      for (let i = 0; i < types; i++) trial[i] = logs[i] + step * blend(STAGES[s], i);
    }
    let fifth = 0;
    let third = 0;
    for (let i = 0; i < types; i++) {
      const scale = errorScale(Math.max(logs[i], trial[i]), plan.tolerance);
      fifth += (blend(ERROR_5, i) / scale) ** 2;
      third += (blend(ERROR_3, i) / scale) ** 2;
    }
    const error = fifth === 0 ? 0 : (step * fifth) / Math.sqrt(fifth + 0.01 * third);
    // An overflow makes the error NaN, which fails this test and takes the smallest factor.
    const accepted = error <= 1;
    if (!(accepted && ends)) wanted = step * Math.min(10, Math.max(0.2, SAFETY * error ** -0.125 || 0));
    if (!accepted) continue;
    [logs, trial] = [trial, logs];
    elapsed = ends ? 0 : elapsed + step;
    if (ends) leg++;
    if (plan.everyStep) rows.push(...logs);
    else if (ends) rows.push(...sharesOf(orbit.system.shape, logs));
  }
  return { rows: Float64Array.from(rows), logs, elapsed };
}

/**
 * The flow from `start` at `samples` evenly spaced times, for drawing. It runs in a browser, and it stops short where
 * the payoffs are too large to follow in a moment.
 */
export function plainTrajectory(
  payoffs: Payoffs,
  start: ArrayLike<number>,
  time: number,
  samples: number,
  settings: Pick<Settings, "selection" | "assortment" | "mutation"> = {},
): Trajectory {
  const system = systemOf(payoffs, settings);
  const legs = Math.max(1, samples - 1);
  const logs = logsOf(system.shape, start).map((log) => (system.mutation > 0 ? Math.max(log, -30) : log));
  const plan = { tolerance: 1e-9, legs, maxSteps: legs + 10_000, everyStep: false };
  const { rows } = followPlain({ system, logs, time: time / legs }, plan);
  return {
    times: Float64Array.from({ length: 1 + rows.length / logs.length }, (_, row) => (time * row) / legs),
    shares: Float64Array.from([...sharesOf(system.shape, logs), ...rows]),
  };
}
