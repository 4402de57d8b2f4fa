// Follows a queue of orbits by Taylor series, refilling each lane as soon as its orbit is done.
import { useLists } from "./groups";
import {
  fromOf,
  LANES,
  laneWeights,
  listed,
  logs,
  populations,
  SPREAD,
  sample,
  shared,
  toOf,
  trial,
  types,
  UNIT,
  VECTOR,
  weightCount,
} from "./layout";
import { evaluate, takeStep } from "./step";
import { add, all, exp, get, mul, set } from "./vector";

export { configure } from "./layout";

/** An orbit in the queue, as the host lays it out: these doubles, then its log-shares, then room for its rows. */
class LaneOrbit {
  /** The address of its table. */
  weights: f64;
  /** The length of a leg. */
  time: f64;
  /** Its SPREAD and UNIT. It keeps the unit when it leaves its lane, and so can go on as if it had not. */
  spread: f64;
  unit: f64;
  /** The time since its start, or -1 once it has ended. */
  elapsed: f64;
  steps: f64;
  rows: f64;
  /** The address of the one that follows it in the queue, or 0. */
  next: f64;
}

/** The address of the orbit in each lane, or 0. */
const FLYING: usize = memory.data(8, 4);
/** Vectors that are read or written a lane at a time. */
const LEFT: usize = memory.data(16, 16);
const STEP: usize = memory.data(16, 16);
const WAIT: usize = memory.data(16, 16);
/** Below this log-share, `exp` no longer falls. */
const VANISHED: f64 = -693;
/** How much shorter a unit is tried after the series overflowed. */
const RETRY: f64 = 1e-6;

// @inline
function orbitIn(lane: usize): usize {
  return load<usize>(FLYING + 4 * lane);
}

// @inline
function copy(to: usize, toStride: usize, from: usize, fromStride: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) store<f64>(to + i * toStride, load<f64>(from + i * fromStride));
}

function board(lane: usize, address: usize): void {
  const orbit = changetype<LaneOrbit>(address);
  store<usize>(FLYING + 4 * lane, address);
  store<f64>(UNIT + 8 * lane, orbit.unit);
  store<f64>(SPREAD + 8 * lane, orbit.spread);
  copy(logs + 8 * lane, VECTOR, address + offsetof<LaneOrbit>(), 8, types);
  if (!shared) copy(laneWeights + 8 * lane, VECTOR, usize(orbit.weights), 8, weightCount);
}

/** Row 0 is where the orbit stands; the rows that it was asked for follow. */
function writeRow(source: usize, lane: usize, row: f64): void {
  copy(orbitIn(lane) + offsetof<LaneOrbit>() + usize(row) * types * 8, 8, source + 8 * lane, VECTOR, types);
}

/** Writes the shares of these log-shares to `sample`. */
function exponentiate(source: usize): void {
  for (let side: usize = 0; side < populations; side++) {
    let sum = all(0);
    for (let i = fromOf(side); i < toOf(side); i++) {
      set(sample, i, v128.and(exp(get(source, i)), f64x2.gt(get(source, i), all(VANISHED))));
      sum = add(sum, get(sample, i));
    }
    // A number times its rounded reciprocal is never above 1.
    const scale = f64x2.div(all(1), sum);
    for (let i = fromOf(side); i < toOf(side); i++) set(sample, i, mul(get(sample, i), scale));
  }
}

// @inline
function isLastStep(lane: usize): bool {
  return load<f64>(STEP + 8 * lane) === load<f64>(LEFT + 8 * lane);
}

/** Writes the shares at the end of each leg that ends within the step. Steps take no notice of legs. */
function writeLegs(legs: f64): void {
  for (;;) {
    let due: usize = 0;
    v128.store(WAIT, all(0));
    for (let lane: usize = 0; lane < LANES; lane++) {
      const orbit = changetype<LaneOrbit>(orbitIn(lane));
      if (orbitIn(lane) === 0 || orbit.rows === legs) continue;
      const step = load<f64>(STEP + 8 * lane);
      const wait = (orbit.rows + 1) * orbit.time - orbit.elapsed;
      if (!isLastStep(lane) && (wait > step || step === 0)) continue;
      store<f64>(WAIT + 8 * lane, wait);
      due |= 1 << lane;
    }
    if (due === 0) return;
    if (legs > 1) evaluate(v128.load(WAIT), sample);
    exponentiate(legs > 1 ? sample : trial);
    for (let lane: usize = 0; lane < LANES; lane++) {
      if (((due >> lane) & 1) === 1) writeRow(sample, lane, ++changetype<LaneOrbit>(orbitIn(lane)).rows);
    }
  }
}

/** Moves each lane that took a step to its trial. */
function keepTrial(step: v128): void {
  const moved = f64x2.gt(step, all(0));
  for (let i: usize = 0; i < types; i++) set(logs, i, v128.bitselect(get(trial, i), get(logs, i), moved));
  const retried = v128.bitselect(mul(v128.load(UNIT), all(RETRY)), v128.load(UNIT), f64x2.gt(v128.load(LEFT), all(0)));
  v128.store(UNIT, v128.bitselect(step, retried, moved));
}

/** Follows the orbits from the one at `queue` on. The rest is as in a `StepPlan`. */
export function follow(lists: usize, queue: usize, logTolerance: f64, legs: f64, maxSteps: f64, everyStep: bool): void {
  const sharedWeights = usize(changetype<LaneOrbit>(queue).weights);
  useLists(lists);
  memory.fill(listed, 0, 4 * types);
  // A lane with no orbit starts as a copy of the first, so that it never computes on slow, subnormal leftovers.
  for (let lane: usize = 0; lane < LANES; lane++) board(lane, queue);
  memory.fill(FLYING, 0, 4 * LANES);
  for (let next = queue; ; ) {
    let boarded = false;
    let flying = false;
    // Like orbits that start together have their long steps together, and then one evaluation gives a row in every lane.
    let mayBoard = true;
    for (let lane: usize = 0; lane < LANES; lane++) if (legs > 1 && orbitIn(lane) !== 0) mayBoard = false;
    for (let lane: usize = 0; lane < LANES; lane++) {
      if (orbitIn(lane) === 0 && mayBoard && next !== 0) {
        board(lane, next);
        next = usize(changetype<LaneOrbit>(next).next);
        boarded = true;
      }
      const orbit = changetype<LaneOrbit>(orbitIn(lane));
      store<f64>(LEFT + 8 * lane, orbitIn(lane) === 0 ? -1 : max(0, legs * orbit.time - orbit.elapsed));
      if (orbitIn(lane) !== 0) flying = true;
    }
    if (!flying) return;
    v128.store(STEP, takeStep(v128.load(LEFT), logTolerance, sharedWeights, boarded && !shared));
    if (!everyStep) writeLegs(legs);
    keepTrial(v128.load(STEP));
    for (let lane: usize = 0; lane < LANES; lane++) {
      if (orbitIn(lane) === 0) continue;
      const orbit = changetype<LaneOrbit>(orbitIn(lane));
      const step = load<f64>(STEP + 8 * lane);
      orbit.elapsed += step;
      if (everyStep && step > 0) writeRow(logs, lane, ++orbit.rows);
      const ends = isLastStep(lane) || (!everyStep && orbit.rows === legs);
      if (++orbit.steps < maxSteps && !ends) continue;
      if (ends) orbit.elapsed = -1;
      orbit.unit = load<f64>(UNIT + 8 * lane);
      writeRow(logs, lane, 0);
      store<usize>(FLYING + 4 * lane, 0);
    }
  }
}
