// Where orbits end, to a known accuracy. A tolerance bounds the error of one step, and an orbit can magnify that
// without limit, so each is followed at tighter and tighter tolerances until two runs agree.
import { mapped } from "../../support/arrays.js";
import { ACCURACY } from "../evolution.js";
import { type Arrival, followToEnd, tooFast } from "./follow.js";
import type { Orbit } from "./system.js";

const TOLERANCES = [1e-6, 1e-8, 1e-10, 1e-12, 1e-14];
/** For a single, unchecked run. */
export const USUAL_TOLERANCE = TOLERANCES[1];

const ROUNDING = 1e-14;

export interface OrbitEnd extends Arrival {
  /** The tolerance of the run that gave it. */
  tolerance: number;
  /** How far the last two runs' shares were apart, where even they did not agree. Otherwise 0. */
  doubt: number;
}

/** The largest gap between two runs' shares. Rare types count too, as two runs can reach one vertex by chance. */
function gapBetween(loose: readonly number[], tight: readonly number[]): number {
  let gap = 0;
  for (let i = 0; i < tight.length; i++) {
    const apart = Math.abs(loose[i] - tight[i]);
    const higher = Math.max(loose[i], tight[i]);
    if (apart > ACCURACY && higher > -20) gap = Math.max(gap, Math.exp(higher) * Math.min(1, apart));
    if (apart > 1 + 0.1 * Math.abs(higher)) gap = Math.max(gap, 2 * ACCURACY);
  }
  return gap;
}

/** A second look at an orbit. Generations have no step to tighten, so they start again a rounding error away. */
function again(orbit: Orbit): Orbit {
  if (!orbit.system.discrete) return orbit;
  return {
    ...orbit,
    logs: orbit.logs.map((log, type) => log + ROUNDING * Math.sin(1 + (orbit.system.twins?.[type] ?? type))),
  };
}

/**
 * The ends of orbits of one shape: by one run at `tolerance` if it is given, else checked to `ACCURACY`. Most also get a row
 * of shares for each of `legs` equal stretches of their time.
 */
export function findEnds(orbits: readonly Orbit[], tolerance?: number, legs = 1): OrbitEnd[] {
  const first = tolerance ?? TOLERANCES[0];
  const ends = mapped(followToEnd(orbits, first, tolerance === undefined ? 1 : legs), (arrival, index): OrbitEnd => {
    if (!arrival) throw tooFast(orbits[index]);
    return { logs: arrival.logs, samples: arrival.samples, tolerance: first, doubt: 0 };
  });
  if (tolerance !== undefined) return ends;
  let open = [...orbits.keys()];
  for (const tighter of TOLERANCES.slice(1, orbits[0]?.system.discrete ? 2 : undefined)) {
    const reruns = followToEnd(
      mapped(open, (index) => again(orbits[index])),
      tighter,
      legs,
    );
    open = open.filter((index, at) => {
      const logs = reruns[at]?.logs;
      const end = ends[index];
      if (!logs && end.doubt === 0) throw tooFast(orbits[index]);
      if (!logs) return false;
      const gap = gapBetween(end.logs, logs);
      end.doubt = gap > ACCURACY ? gap : 0;
      end.tolerance = tighter;
      end.samples = reruns[at]?.samples;
      if (!orbits[index].system.discrete) end.logs = logs;
      return end.doubt > 0;
    });
  }
  return ends;
}
