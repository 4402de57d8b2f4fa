import type { Trajectory } from "../../dynamics/evolution.js";
import { decimal } from "./numbers.js";

/** Warns where most of the change falls between the first two moments, so that its course was not recorded. */
export function jumpNote({ times, shares }: Trajectory, dynamics: string): string | undefined {
  if (times.length < 3) return undefined;
  const types = shares.length / times.length;
  let [first, later] = [0, 0];
  for (let at = types; at < shares.length; at++) {
    const moved = Math.abs(shares[at] - shares[at - types]);
    if (at < 2 * types) first += moved;
    else later += moved;
  }
  if (first < 0.1 || first < 4 * later) return undefined;
  const key = dynamics === "replicator" ? "time" : "steps";
  return `Most of the change comes before the first recorded moment, time ${decimal(times[1])}, and is drawn as a straight jump. A shorter evolve.${key} shows its course.`;
}
