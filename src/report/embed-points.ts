// Chooses the points that a self-contained report holds: an even sample in full, and the rest without trajectories.
import { groups } from "d3-array";
import { pointConfigsIn } from "../snapshot/configs.js";
import type { Snapshot, StoredPoint } from "../snapshot/format.js";
import { BLOCK, type ExplorerData, encoded, type ShownPoint } from "./explorer-data.js";
import { shownConfig } from "./rules.js";
import { indicesOf, pointCount, type SweepGrid, thinned } from "./sweep/grid.js";
import type { SweepSample } from "./sweep/sample.js";
import { count } from "./words/numbers.js";

export interface PointLimits {
  /** Points that are held in full. */
  points: number;
  /** Of those, once packed. */
  pointBytes: number;
  /** For recomputing trajectories that the snapshot did not keep. */
  milliseconds: number;
  /** A sweep of up to this many points is held whole but for trajectories, if that takes at most `blockBytes` of JSON. */
  blockPoints: number;
  blockBytes: number;
}

export interface EmbeddedPoints {
  /** By name, packed. */
  pieces: Map<string, Promise<string>>;
  /** Those behind the points that are held in full. */
  tournaments: Set<string>;
  /** Where the sliders stop. */
  stops: SweepGrid;
  held?: SweepGrid;
  omission?: string;
}

type Pack = (json: string) => Promise<string>;

/** How many points can be held in full, going by the one that the page opens on and by the last. */
async function allowanceOf(
  { manifest }: Snapshot,
  source: ExplorerData,
  limits: PointLimits,
  packed: Pack,
): Promise<number> {
  const recomputed = manifest.evolves && !manifest.trajectories.keep;
  let [bytes, milliseconds] = [0, 0];
  for (const index of new Set([source.study.opening, manifest.points - 1])) {
    const started = performance.now();
    const point = await source.point(index);
    // The first one also pays for warming up, so the later time stands.
    if (point && recomputed) milliseconds = performance.now() - started;
    const json = encoded(point);
    if (json.length > 10 * limits.pointBytes) return 0;
    bytes = Math.max(bytes, (await packed(json)).length);
    if (milliseconds > 2 * limits.milliseconds) break;
  }
  return Math.floor(
    Math.min(limits.points, Math.max(1, limits.milliseconds / milliseconds), limits.pointBytes / bytes),
  );
}

/** Every point as it is stored, less its trajectory. Empty where they would not fit, going by the first. */
async function withoutTrajectories(snapshot: Snapshot, limits: PointLimits): Promise<ShownPoint[]> {
  const { points } = snapshot.manifest;
  if (points > limits.blockPoints) return [];
  const configAt = pointConfigsIn(snapshot);
  const shorten = ({ trajectory: _, cooperation: __, network: ___, certainty, ...point }: StoredPoint): ShownPoint => {
    const config = shownConfig(configAt(point.index));
    return {
      ...point,
      certainty: certainty && { ...certainty, ahead: undefined, trajectory: undefined },
      ...config,
      trajectoryOmitted: point.evolution !== undefined && config.rules.durationKey !== undefined,
    };
  };
  const all: ShownPoint[] = [];
  for await (const point of snapshot.points()) {
    all.push(shorten(point));
    if (all.length === 1 && encoded(all[0]).length * points > limits.blockBytes) return [];
  }
  return all;
}

export async function embedPoints(
  snapshot: Snapshot,
  source: ExplorerData & { sample: SweepSample },
  limits: PointLimits,
  packed: Pack,
): Promise<EmbeddedPoints> {
  const { points, evolves } = snapshot.manifest;
  const { study, sample } = source;
  const allowance = await allowanceOf(snapshot, source, limits, packed);
  const even = thinned(sample.lattice, Math.max(1, allowance));
  const linked = study.account.answer.rows.flatMap(({ point }) => point ?? []).slice(0, allowance - 1);
  const pieces = new Map<string, Promise<string>>();
  const tournaments = new Set<string>();
  const chosen = allowance > 0 ? [...new Set([study.opening, ...linked, ...indicesOf(even)])] : [];
  for (const index of chosen.sort((a, b) => a - b)) {
    const point = await source.point(index);
    if (point) pieces.set(`point-${index}`, packed(encoded(point)));
    if (point?.play !== undefined) tournaments.add(point.play);
  }
  if (chosen.length === points) return { pieces, tournaments, stops: sample.lattice };

  const full = `It holds ${count(pieces.size)} of the ${count(points)} points in full`;
  const shortened = await withoutTrajectories(snapshot, limits);
  for (const [block, members] of groups(shortened, ({ index }) => Math.floor(index / BLOCK)))
    pieces.set(`block-${block}`, packed(encoded(members)));
  const held = allowance > 0 ? even : { ...even, kept: even.kept.map(() => []) };
  if (shortened.length > 0) {
    const rest = { held, omission: `${full}, and the rest without their trajectories.` };
    const lacking = shortened.some(({ trajectoryOmitted }) => trajectoryOmitted);
    return { pieces, tournaments, stops: sample.lattice, ...(lacking && rest) };
  }
  if (!evolves) return { pieces, tournaments, stops: even, held, omission: `${full}.` };
  const mapped = pointCount(sample.lattice);
  const which = mapped < points ? `the ${count(mapped)} on its map` : "the rest";
  return { pieces, tournaments, stops: sample.lattice, held, omission: `${full}, and only the results of ${which}.` };
}
