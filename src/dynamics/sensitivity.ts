// Whether who ends largest under the replicator equation is a property of the payoffs, or only of the moment at which
// the run stops or of where it starts.
import { range } from "d3-array";
import { extent } from "../math/sums.js";
import { extended } from "../support/extended.js";
import { columnOf, payoffsIn } from "../table/face.js";
import type { Payoffs, PayoffTable } from "../table/table.js";
import { payoffValues } from "../table/two-populations.js";
import type { Evolved, EvolveJob } from "./dynamic.js";
import type { Evolution } from "./evolution.js";
import { evolveAll } from "./evolve.js";
import type { EvolveSpec } from "./registry.js";
import { selectionTable } from "./replicator/regular.js";
import type { ReplicatorSpec } from "./replicator/spec.js";
import { randomCountOf } from "./start.js";

/** Time x selection x the range of payoffs, below which a run may have stopped before its orbit has. */
const SETTLING = 1_000;
/** In discrete time every generation is computed. */
const MOST = { time: 1e12, generations: 1e6, starts: 12 };
/** The share of all other types together, in a start at nearly all of one. */
const RARE = 1e-3;

type Ended = Pick<Evolution, "leaders">;

/** The spec with a time by which the orbit has had its chance to settle, rounded up to two digits. */
function settling(spec: ReplicatorSpec, payoffs: Payoffs): ReplicatorSpec {
  const [least, most] = extent(payoffValues(payoffs));
  const time = Math.min(SETTLING / (spec.selection * (most - least)), spec.discrete ? MOST.generations : MOST.time);
  if (!(time > spec.time) || spec.selection * (most - least) === 0) return spec;
  const unit = 10 ** Math.floor(Math.log10(time) - 1);
  const rounded = Number((unit * Math.ceil(time / unit - 1e-9)).toPrecision(3));
  return extended(spec, { time: spec.discrete ? Math.ceil(rounded) : rounded });
}

/** Where an orbit is at a `time` by which it has had its chance to settle. */
interface Later {
  time: number;
  evolved: Evolved;
}

/** Undefined if the run was long enough already. */
export function followedFurther(spec: EvolveSpec, job: EvolveJob): Later | undefined {
  if (spec.dynamics !== "replicator") return undefined;
  const longer = settling(spec, job.payoffs);
  return longer === spec ? undefined : { time: longer.time, evolved: evolveAll([job], longer, { seed: job.seed })[0] };
}

/** Says so if a type that ends largest no longer does `later`, or no longer alone. */
export function transientOf({ leaders }: Ended, later: Later | undefined): string | undefined {
  if (!later || later.evolved.leaders.toSorted().join() === leaders.toSorted().join()) return undefined;
  const cause = "The run stops at an early moment of its orbit, since payoffs differ too little for its length";
  return later.evolved.outcome === "cycle"
    ? `${cause}. Followed to time ${later.time}, the population cycles, so no time would settle who ends largest.`
    : `${cause}, and who is largest changes later. Set evolve.time to ${later.time} to settle it.`;
}

export function transientNote(spec: EvolveSpec, payoffs: PayoffTable, seed: string, ended: Ended): string | undefined {
  return transientOf(ended, followedFurther(spec, { payoffs, seed }));
}

/** Says so if a population that starts as nearly all of a type that the leaders cannot invade ends without them. */
export function otherStartNote(
  spec: EvolveSpec,
  payoffs: PayoffTable,
  seed: string,
  { leaders }: Ended,
): string | undefined {
  if (spec.dynamics !== "replicator" || randomCountOf(spec.start) !== undefined) return undefined;
  const { types, groupSize } = payoffs;
  const { start, assortment } = spec;
  const selected = selectionTable(spec, payoffs);
  const earns = (type: number, among: number): number =>
    payoffsIn(selected, type, [columnOf(types, new Array(groupSize - 1).fill(among))])[0];
  const invades = (type: number, among: number): boolean =>
    assortment * earns(type, type) + (1 - assortment) * earns(type, among) > earns(among, among);
  // A type that the scenario starts without is no part of its question.
  const present = range(types).filter((type) => !Array.isArray(start) || start[type] > 0);
  const resisting = present.filter(
    (type) => !leaders.includes(type) && !leaders.some((leader) => invades(leader, type)),
  );
  const holds = (resident: number): boolean => {
    const shares = range(types).map((type) =>
      type === resident ? 1 : present.includes(type) ? RARE / present.length : 0,
    );
    const [end] = evolveAll(
      [{ payoffs, seed, averaged: undefined }],
      extended(settling(spec, payoffs), { start: shares }),
      { seed, rough: true },
    );
    return end.leaders.every((type) => !leaders.includes(type));
  };
  return resisting.slice(0, MOST.starts).some(holds)
    ? "The start can decide who ends largest: from other starting shares another type would. `equilibria: true` gives the basins."
    : undefined;
}
