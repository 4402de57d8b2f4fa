// Hands orbits to the kernel, which follows one in each lane of a SIMD vector.

import { zeros } from "../../support/arrays.js";
import { firstStep, type PathVisitor, type StepPlan } from "../replicator/plain.js";
import type { Orbit, System } from "../replicator/system.js";
import { type Backend, kernelBackend } from "./backend.js";

/** Where the fields of the kernel's `LaneOrbit` stand, in doubles. */
const FIELD = { weights: 0, time: 1, spread: 2, unit: 3, elapsed: 4, steps: 5, rows: 6, next: 7, logs: 8 } as const;
/** About the most doubles in one call, so that they are still in the cache when they are read. */
const CALL_DOUBLES = 2 ** 16;
const WIDEST = 8;
/** Larger tables go one at a time, since a copy for each lane would not fit in the cache. */
const LANE_WEIGHTS = 2 ** 17;

/**
 * The kernel skips a type that is gone in all its lanes. So with this many starts and types on one table, the orbits are
 * sorted by the types that they are losing, `every` so many steps `until` most have ended.
 */
const SORTED = { orbits: 64, types: 5, every: 12, until: 72 };
/** A type is being lost below this log-share. */
const FADING = -20;
/** A key has a bit for each of so many types, above the orbit's place in the call. */
const KEYED_TYPES = 52 - Math.log2(CALL_DOUBLES);

/** Links the orbits that have not ended, and gives the place of the first, or 0. */
function sortedQueue(heap: Float64Array, queue: number, count: number, stride: number, types: number): number {
  const keys = new Float64Array(count);
  let open = 0;
  for (let index = 0, at = queue; index < count; index++, at += stride) {
    if (heap[at + FIELD.elapsed] < 0) continue;
    let key = 0;
    for (let i = 0; i < types && i < KEYED_TYPES; i++) key = 2 * key + +(heap[at + FIELD.logs + i] < FADING);
    keys[open++] = key * CALL_DOUBLES + index;
  }
  const sorted = keys.subarray(0, open).sort();
  let next = 0;
  for (let place = 0; place < open; place++) {
    const key = sorted[place];
    const at = queue + (key - CALL_DOUBLES * Math.floor(key / CALL_DOUBLES)) * stride;
    heap[at + FIELD.next] = 8 * next;
    next = at;
  }
  return next;
}

function writeWeights(heap: Float64Array, at: number, { shape, weights, twins }: System): void {
  for (let i = 0; i < weights.length; i++) heap[at + i] = weights[i];
  if (!twins) return;
  for (const { from, to, offset, columns } of shape.populations) {
    const rowOf = (type: number): number => at + offset + (type - from) * columns;
    for (let type = from; type < to; type++) heap.copyWithin(rowOf(type), rowOf(twins[type]), rowOf(twins[type] + 1));
  }
}

function readRow(heap: Float64Array, at: number, types: number): number[] {
  const row = zeros(types);
  for (let i = 0; i < types; i++) row[i] = heap[at + i];
  return row;
}

function call(backend: Backend, orbits: readonly Orbit[], plan: StepPlan, stride: number, visit: PathVisitor): void {
  const { system } = orbits[0];
  const { types, degree, weightCount } = system.shape;
  const shared = orbits.every((orbit) => orbit.system === system);
  const { heap, queue } = backend.prepare(
    system,
    shared,
    orbits.length * stride + (shared ? 1 : orbits.length) * weightCount,
  );
  const tables = queue + orbits.length * stride;
  orbits.forEach((orbit, index) => {
    const at = queue + index * stride;
    const table = shared ? tables : tables + index * weightCount;
    if (!shared || index === 0) writeWeights(heap, table, orbit.system);
    heap[at + FIELD.weights] = 8 * table;
    heap[at + FIELD.time] = orbit.time;
    heap[at + FIELD.spread] = Math.max(1, degree) * orbit.system.spread;
    heap[at + FIELD.unit] = firstStep(orbit);
    for (let field = FIELD.elapsed; field < FIELD.next; field++) heap[at + field] = 0;
    heap[at + FIELD.next] = index + 1 < orbits.length ? 8 * (at + stride) : 0;
    for (let i = 0; i < types; i++) heap[at + FIELD.logs + i] = orbit.logs[i];
  });
  const isMany = shared && orbits.length >= SORTED.orbits && types >= SORTED.types;
  const sorts = isMany && system.mutation === 0 && plan.legs === 1 && !plan.everyStep;
  const lastPause = sorts ? Math.min(SORTED.until, plan.maxSteps - 1) : 0;
  let next = queue;
  for (let maxSteps = SORTED.every; next !== 0 && maxSteps <= lastPause; maxSteps += SORTED.every) {
    backend.follow(next, { tolerance: plan.tolerance, legs: 1, maxSteps, everyStep: false });
    next = sortedQueue(heap, queue, orbits.length, stride, types);
  }
  if (next !== 0) backend.follow(next, plan);
  for (let index = 0, at = queue; index < orbits.length; index++, at += stride) {
    const first = at + FIELD.logs + types;
    const rows = heap.subarray(first, first + heap[at + FIELD.rows] * types);
    const legs = plan.everyStep ? 0 : heap[at + FIELD.rows];
    const elapsed = heap[at + FIELD.elapsed] < 0 ? 0 : heap[at + FIELD.elapsed] - legs * heap[at + FIELD.time];
    visit({ rows, logs: readRow(heap, at + FIELD.logs, types), elapsed }, index);
  }
}

/** Follows orbits of one shape and one mutation rate, in continuous time and with no mutation matrix. */
export function followInKernel(orbits: readonly Orbit[], plan: StepPlan, visit: PathVisitor, backend?: Backend): void {
  if (orbits.length === 0) return;
  const { types, weightCount } = orbits[0].system.shape;
  const stride = FIELD.logs + types * (1 + (plan.everyStep ? plan.maxSteps : plan.legs));
  for (let first = 0; first < orbits.length; ) {
    let next = first + 1;
    for (let doubles = 0; next < orbits.length && (doubles < CALL_DOUBLES || (next - first) % WIDEST > 0); next++) {
      const sameTable = orbits[next].system === orbits[first].system;
      if (!sameTable && weightCount > LANE_WEIGHTS) break;
      doubles += stride + (sameTable ? 0 : weightCount);
    }
    const offset = first;
    call(backend ?? kernelBackend(), orbits.slice(first, next), plan, stride, (path, at) => visit(path, offset + at));
    first = next;
  }
}
