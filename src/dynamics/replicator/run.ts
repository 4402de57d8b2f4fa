// Integrates a batch of starts, and gives the shares, end state and trajectory of each.
import { mapped } from "../../support/arrays.js";
import type { EvolveOptions } from "../dynamic.js";
import type { EndState } from "../evolution.js";
import { findCycles } from "./cycle.js";
import { classifyEndState } from "./end-state.js";
import { findEnds, type OrbitEnd, USUAL_TOLERANCE } from "./ends.js";
import { sharesOf } from "./field.js";
import { followThrough } from "./follow.js";
import type { ReplicatorSpec } from "./spec.js";
import { seeded } from "./starts.js";
import type { Orbit } from "./system.js";

type Start = Omit<Orbit, "time">;

export interface Run {
  shares: number[];
  endState: EndState;
  /** How far the shares may be off, where they could not be pinned down. Otherwise 0. */
  doubt: number;
  /** A row of shares for each of the sample times, if they were asked for. */
  samples?: Float64Array;
}

/** The times of a trajectory's rows, from 0 to the end. Generations are whole, so there the last gap may be shorter. */
export function sampleTimes(spec: ReplicatorSpec, samples: number): Float64Array {
  if (spec.time === 0) return Float64Array.of(0);
  const legs = Math.max(1, samples - 1);
  if (!spec.discrete) return Float64Array.from({ length: legs + 1 }, (_, row) => (row / legs) * spec.time);
  const gap = Math.ceil(spec.time / legs);
  return Float64Array.from({ length: Math.ceil(spec.time / gap) + 1 }, (_, row) => Math.min(row * gap, spec.time));
}

/** Rows of shares but for the first and last. Where the end's run gave none, they come from a run of their own. */
function sampleAll(orbits: readonly Orbit[], ends: readonly OrbitEnd[], times: Float64Array): Float64Array[] {
  const samples = mapped(ends, (end) => end.samples ?? new Float64Array(times.length * end.logs.length));
  const missing = times.length > 2 ? [...ends.keys()].filter((index) => !ends[index].samples) : [];
  for (const tolerance of new Set(missing.map((index) => ends[index].tolerance))) {
    const chosen = missing.filter((index) => ends[index].tolerance === tolerance);
    const legs = chosen.map((index) => ({ ...orbits[index], time: times[1] }));
    const between = chosen.map((index) => samples[index].subarray(orbits[index].logs.length));
    followThrough(legs, tolerance, times.length - 2, between);
  }
  return samples;
}

function byMembers(one: readonly number[], other: readonly number[]): number {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return (one[at] ?? -1) - (other[at] ?? -1);
}

export function runAll(starts: readonly Start[], spec: ReplicatorSpec, options: EvolveOptions): Run[] {
  const { time } = spec;
  const orbits = mapped(starts, ({ system, logs }) => ({ system, logs: seeded(system, logs), time }));
  const times = options.samples ? sampleTimes(spec, options.samples) : undefined;
  const tolerance = spec.tolerance ?? (options.rough ? USUAL_TOLERANCE : undefined);
  const ends = findEnds(orbits, tolerance, times ? times.length - 1 : 1);
  const runs = mapped(ends, ({ logs, doubt }, index): Run => {
    const { system } = orbits[index];
    const shares = sharesOf(system.shape, time > 0 ? logs : starts[index].logs);
    return { shares, endState: classifyEndState(system, logs, shares, time), doubt, samples: undefined };
  });
  if (!options.rough) {
    const moving = [...runs.keys()].filter((index) => runs[index].endState.outcome === "unsettled");
    // Orbits among the same types go side by side, so that the kernel can skip the types that all of them lack.
    moving.sort((a, b) => byMembers(runs[a].endState.members, runs[b].endState.members));
    const onward = mapped(moving, (index) => ({ system: orbits[index].system, logs: ends[index].logs, time }));
    findCycles(onward).forEach((members, at) => {
      if (members) Object.assign(runs[moving[at]].endState, { outcome: "cycle", members });
    });
  }
  if (times) {
    let first: number[];
    sampleAll(orbits, ends, times).forEach((samples, index) => {
      const { system, logs } = starts[index];
      if (index === 0 || logs !== starts[index - 1].logs) first = sharesOf(system.shape, logs);
      for (let type = 0, last = samples.length - logs.length; type < logs.length; type++) {
        samples[type] = first[type];
        samples[last + type] = runs[index].shares[type];
      }
      runs[index].samples = samples;
    });
  }
  return runs;
}
