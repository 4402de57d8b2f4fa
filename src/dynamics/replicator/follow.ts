// Chooses the integrator for each orbit: the kernel, plain steps, implicit steps or, in discrete time, generations.
import { mapped } from "../../support/arrays.js";
import { DemeError } from "../../support/errors.js";
import { followInKernel } from "../kernel/kernel.js";
import { nextGeneration, sharesOf } from "./field.js";
import { followPlain, type Path, type PathVisitor, type StepPlan } from "./plain.js";
import { followStiff } from "./stiff.js";
import { mutates, type Orbit, paceOf, type System } from "./system.js";
import { isMirrored } from "./twins.js";

/** Below this log-share a type is lost in the rounding of everyone's fitness. */
const UNFELT = -40;
const LONGEST_STRIDE = 201;

function generations(system: System, start: readonly number[], count: number): number[] {
  let logs = [...start];
  for (let generation = 0; generation < count; generation++) {
    const next = nextGeneration(system, logs);
    if (next.every((log, i) => log === logs[i])) break;
    logs = next;
  }
  return logs;
}

/** At a vertex every log-share moves in a straight line, so the wait for the next invader is skipped in one go. */
function skipWait(system: System, logs: number[]): number[] {
  const felt = logs.filter((log) => log > UNFELT).length;
  if (mutates(system) || felt > system.shape.populations.length) return logs;
  const gains = nextGeneration(system, logs).map((log, i) => log - logs[i]);
  const waits = gains.map((gain, i) => (gain > 0 && logs[i] < UNFELT ? (UNFELT - logs[i]) / gain : Infinity));
  const wait = Math.floor(Math.min(...waits));
  return Number.isFinite(wait) ? logs.map((log, i) => (log > UNFELT ? log : log + wait * gains[i])) : logs;
}

/**
 * A leg is the orbit's `time` in generations. With `everyStep`, a step is as many generations as it takes the shares to
 * move, and an odd number of them, so that a cycle of period two shows.
 */
function followGenerations({ system, logs: start, time }: Orbit, plan: StepPlan): Path {
  const stride = Math.min(LONGEST_STRIDE, 1 + 2 * Math.floor(1 / paceOf(system)));
  const rows = new Float64Array((plan.everyStep ? plan.maxSteps : plan.legs) * start.length);
  let logs = [...start];
  for (let at = 0; at < rows.length; at += logs.length) {
    logs = plan.everyStep ? generations(system, skipWait(system, logs), stride) : generations(system, logs, time);
    rows.set(plan.everyStep ? logs : sharesOf(system.shape, logs), at);
  }
  return { rows, logs, elapsed: 0 };
}

/** An orbit that needs more steps than this is stiff or very long, and goes on alone. */
const BATCH_STEPS = 2_000;
/** About what an implicit step costs, in explicit ones. */
const STIFF_COST = 100;

/** The kernel ties twins by copying rows of the table, which it cannot do from one population to the other. */
function fitsKernel(system: System): boolean {
  return !system.discrete && !system.mutationMatrix && !isMirrored(system);
}

/** Orbits of one shape and one set of settings, each as far as the plan's steps take it. */
export function followAll(orbits: readonly Orbit[], plan: StepPlan, visit: PathVisitor): void {
  const inKernel: number[] = [];
  orbits.forEach((orbit, index) => {
    const { system } = orbit;
    if (fitsKernel(system)) inKernel.push(index);
    else visit((system.discrete ? followGenerations : followPlain)(orbit, plan), index);
  });
  followInKernel(
    mapped(inKernel, (index) => orbits[index]),
    plan,
    (path, at) => visit(path, inKernel[at]),
  );
}

/** Where an orbit stopped, with the time that is left of its leg. */
function remainderOf({ system, time }: Orbit, { logs, elapsed }: Path): Orbit {
  return { system, logs, time: time - elapsed };
}

/** A few seconds' worth of steps, but enough for any orbit of a large table that is neither stiff nor endless. */
function stepLimit({ system: { shape } }: Orbit): number {
  return Math.max(20_000, 2e8 / (shape.weightCount + 30 * shape.types));
}

/**
 * Takes implicit and explicit steps in turn, twice as many each time, so the wrong kind costs a constant factor.
 * Gives nothing if the step limit comes first.
 */
function finish(orbit: Orbit, tolerance: number): number[] | undefined {
  const limit = stepLimit(orbit);
  let rest = orbit;
  for (let maxSteps = BATCH_STEPS; maxSteps < limit; maxSteps *= 2) {
    const implicit = followStiff(rest, tolerance, maxSteps / STIFF_COST);
    if (implicit.rows.length > 0) return implicit.logs;
    rest = remainderOf(rest, implicit);
    let explicit = implicit;
    followAll([rest], { tolerance, legs: 1, maxSteps, everyStep: false }, (path) => {
      explicit = { ...path, rows: path.rows.slice() };
    });
    if (explicit.rows.length > 0) return explicit.logs;
    rest = remainderOf(rest, explicit);
    // An orbit may yet calm down, so one that is far out of reach at this pace still gets a part of the limit.
    const stepsLeft = (maxSteps * rest.time) / (implicit.elapsed + explicit.elapsed);
    if (maxSteps > Math.max(limit / 32, 4 * BATCH_STEPS) && stepsLeft > 10 * limit) break;
  }
  return undefined;
}

/** Where an orbit is at the end of its time. */
export interface Arrival {
  logs: number[];
  /** Room for a row of shares at the start, and then the shares after each leg, if the same run gave them. */
  samples: Float64Array | undefined;
}

/** The kernel's steps take no notice of legs, so its rows cost no run of their own and change no bit of the end. */
function followSampled(orbits: readonly Orbit[], plan: StepPlan, arrivals: (Arrival | undefined)[]): void {
  const { legs } = plan;
  const chosen: number[] = [];
  const inLegs: Orbit[] = [];
  for (let index = 0; index < orbits.length; index++) {
    const { system, logs, time } = orbits[index];
    if (!fitsKernel(system) || legs * (time / legs) !== time) continue;
    chosen.push(index);
    inLegs.push({ system, logs, time: time / legs });
  }
  const size = (legs + 1) * orbits[0].logs.length;
  const all = new Float64Array(chosen.length * size);
  followInKernel(inLegs, plan, ({ rows, logs }, at) => {
    if (rows.length + logs.length < size) return;
    all.set(rows, at * size + logs.length);
    arrivals[chosen[at]] = { logs, samples: all.subarray(at * size, (at + 1) * size) };
  });
}

/** Gives nothing for an orbit that cannot be followed to its end. */
export function followToEnd(orbits: readonly Orbit[], tolerance: number, legs = 1): (Arrival | undefined)[] {
  const arrivals = new Array<Arrival | undefined>(orbits.length).fill(undefined);
  const planOf = (legs: number): StepPlan => ({ tolerance, legs, maxSteps: BATCH_STEPS + 1, everyStep: false });
  if (legs > 1 && orbits.length > 0) followSampled(orbits, planOf(legs), arrivals);
  const left: number[] = [];
  for (let index = 0; index < orbits.length; index++) if (!arrivals[index]) left.push(index);
  const unfinished = new Map<number, Orbit>();
  const rest = mapped(left, (index) => orbits[index]);
  followAll(rest, planOf(1), (path, at) => {
    if (path.rows.length > 0) arrivals[left[at]] = { logs: path.logs, samples: undefined };
    else unfinished.set(left[at], remainderOf(rest[at], path));
  });
  for (const [index, orbit] of unfinished) {
    const logs = finish(orbit, tolerance);
    arrivals[index] = logs && { logs, samples: undefined };
  }
  return arrivals;
}

/** Writes the shares of each orbit at the end of each of `legs` stretches of its time to its `out`, row after row. */
export function followThrough(
  orbits: readonly Orbit[],
  tolerance: number,
  legs: number,
  out: readonly Float64Array[],
): void {
  const unfinished: { index: number; rest: Orbit; filled: number }[] = [];
  followAll(orbits, { tolerance, legs, maxSteps: BATCH_STEPS + legs, everyStep: false }, (path, index) => {
    const filled = path.rows.length;
    out[index].set(path.rows);
    if (filled < legs * path.logs.length) unfinished.push({ index, rest: remainderOf(orbits[index], path), filled });
  });
  for (let { index, rest, filled } of unfinished) {
    for (; filled < legs * rest.logs.length; filled += rest.logs.length) {
      const logs = finish(rest, tolerance);
      if (!logs) throw tooFast(rest);
      out[index].set(sharesOf(rest.system.shape, logs), filled);
      rest = { ...orbits[index], logs };
    }
  }
}

export function tooFast({ system }: Orbit): DemeError {
  return new DemeError(
    `The shares keep moving too fast to follow to the end, with payoffs up to ${+system.spread.toPrecision(2)} apart. ` +
      "Shorten evolve.time, or slow the dynamics with an evolve.selection below 1.",
  );
}
