// Follows orbits by whatever suits them: the kernel, plain steps, implicit steps or whole generations.
import { DemeError } from "../../support/errors.js";
import { followInKernel } from "../kernel/kernel.js";
import { followGenerations } from "./discrete.js";
import { followPlain, type Path, type Plan } from "./plain.js";
import { followStiff } from "./stiff.js";
import type { Orbit } from "./system.js";

/** An orbit that needs more steps than this is stiff or very long, and goes on alone. */
const BATCH_STEPS = 2_000;
/** About what an implicit step costs, in explicit ones. */
const STIFF_COST = 40;

/** Orbits of one shape and one set of settings, each as far as the plan's steps take it. */
export function followAll(orbits: readonly Orbit[], plan: Plan): Path[] {
  if (orbits.length === 0) return [];
  const { discrete, mutationMatrix } = orbits[0].system;
  if (discrete) return orbits.map((orbit) => followGenerations(orbit, plan));
  return mutationMatrix ? orbits.map((orbit) => followPlain(orbit, plan)) : followInKernel(orbits, plan);
}

/** A few seconds' worth of steps, but enough for any orbit of a large table that is neither stiff nor endless. */
function stepLimit({ system: { shape } }: Orbit): number {
  return Math.max(20_000, 2e8 / (shape.weightCount + 30 * shape.types));
}

/** Takes implicit and explicit steps in turn, twice as many each time, so the wrong kind costs a constant factor. */
function finish(orbit: Orbit, tolerance: number): number[] {
  let rest = orbit;
  for (let maxSteps = BATCH_STEPS; maxSteps < stepLimit(orbit); maxSteps *= 2) {
    const implicit = followStiff(rest, tolerance, maxSteps / STIFF_COST);
    if (implicit.rows.length > 0) return implicit.logs;
    rest = { ...rest, logs: implicit.logs, time: rest.time - implicit.elapsed };
    const explicit = followPlain(rest, { tolerance, legs: 1, maxSteps, everyStep: false });
    if (explicit.rows.length > 0) return explicit.logs;
    rest = { ...rest, logs: explicit.logs, time: rest.time - explicit.elapsed };
  }
  const [gap, reached] = [orbit.system.spread, orbit.time - rest.time].map((value) => +value.toPrecision(2));
  throw new DemeError(
    `The shares keep moving too fast to follow: with payoffs up to ${gap} apart, the step limit came after a time ` +
      `of about ${reached}. Shorten evolve.time, or slow the dynamics with evolve.selection.`,
  );
}

/** The log-shares of each orbit at the end of each of `legs` stretches of its time. */
export function followThrough(orbits: readonly Orbit[], tolerance: number, legs: number): number[][][] {
  const paths = followAll(orbits, { tolerance, legs, maxSteps: BATCH_STEPS + legs, everyStep: false });
  return paths.map((path, index) => {
    const { system, time } = orbits[index];
    let { logs, elapsed } = path;
    for (; path.rows.length < legs; elapsed = 0) {
      logs = finish({ system, logs, time: time - elapsed }, tolerance);
      path.rows.push(logs);
    }
    return path.rows;
  });
}
