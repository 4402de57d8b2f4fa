// The overall measures of types and groups at an even sample of a sweep's points.
import type { Estimates } from "../../analysis/measures.js";
import type { Snapshot } from "../../snapshot/format.js";
import { hasMixedGroups } from "../words/measures.js";
import { indicesOf, type Lattice, latticeOf, sizesOf } from "./lattice.js";
import { plainValue } from "./sample.js";

/** A sweep that also evolves can have millions of points, and each one read costs a whole chunk. */
const MOST_POINTS = { evolving: 36, measuring: 900 };
const MOST_ESTIMATES = 20_000;

export interface Measured {
  name: string;
  measures: Estimates;
}

export interface MeasuredPoint {
  index: number;
  /** Its value on each axis of the sweep. */
  values: (number | string)[];
  types: Measured[];
  groups: Measured[];
}

export interface MeasuredSweep {
  lattice: Lattice;
  points: MeasuredPoint[];
  /** Whether, at any of them, rounds count by their chance of being reached. */
  weighted: boolean;
  /** Whose measures tell the story: groups where any is mixed, else types. */
  kind: "type" | "group";
}

export async function measuredSweep(snapshot: Snapshot): Promise<MeasuredSweep | undefined> {
  const { manifest } = snapshot;
  if (!manifest.measures) return undefined;
  const first = (await snapshot.point(0))?.measures;
  const each = first ? first.types.length + first.groups.length : manifest.types.length;
  const budget = Math.min(MOST_POINTS[manifest.evolves ? "evolving" : "measuring"], Math.ceil(MOST_ESTIMATES / each));
  const lattice = latticeOf(sizesOf(manifest), budget);
  const overall = (breakdowns: readonly Measured[]): Measured[] =>
    breakdowns.map(({ name, measures }) => ({ name, measures }));
  const points: MeasuredPoint[] = [];
  let weighted = false;
  for (const index of indicesOf(lattice)) {
    const { measures, params = {} } = (await snapshot.point(index)) ?? {};
    if (!measures) continue;
    weighted ||= measures.weighted;
    const values = manifest.sweep.axes.map(({ key }) => plainValue(params[key]));
    points.push({ index, values, types: overall(measures.types), groups: overall(measures.groups) });
  }
  return { lattice, points, weighted, kind: first && hasMixedGroups(first) ? "group" : "type" };
}
