// Reads the explorer's data from a snapshot on disk, thinned to what its figures can show.
import { LRUCache } from "lru-cache";
import type { Section } from "../analysis/section.js";
import type { Trajectory } from "../dynamics/evolution.js";
import { pointConfigsIn, tournamentConfig } from "../snapshot/configs.js";
import type { Detail, Snapshot, StoredPoint } from "../snapshot/format.js";
import { scoredTest } from "../tournament/schedule.js";
import type { Band, PosteriorSummary } from "../uncertainty/summary.js";
import type { ExplorerData, ReportStudy, ShownPoint } from "./explorer-data.js";
import { type AskedSummary, summariseHistories } from "./histories.js";
import { type MatchReader, matchFinder } from "./matches.js";
import { typeLegendOf } from "./population.js";
import { shownConfig } from "./rules.js";
import { summariseRun } from "./run-summary.js";
import { sizesOf, spread } from "./sweep/grid.js";
import { axesOn, createSweepSample, type SweepSample, sliceOf } from "./sweep/sample.js";
import { wasChecked } from "./words/evidence.js";

/** The shares that are kept in memory, at four bytes each: a million points of up to 24 types. */
export const SHARES_IN_MEMORY = 24_000_000;
const MOST_STOPS = 2_000;
const MOST_TIMES = 501;

/** Seven digits are more than a figure can show, and they pack into half the space. */
function rowsAt(values: Float64Array, rows: readonly number[], all: number): Float64Array {
  if (rows.length === all) return new Float64Array(new Float32Array(values));
  const width = values.length / all;
  const kept = new Float32Array(rows.length * width);
  for (const [at, row] of rows.entries()) kept.set(values.subarray(row * width, (row + 1) * width), at * width);
  return new Float64Array(kept);
}

function thinTrajectory({ times, shares }: Trajectory): Trajectory {
  const rows = spread(times.length, MOST_TIMES);
  return { times: Float64Array.from(rows, (row) => times[row]), shares: rowsAt(shares, rows, times.length) };
}

function thinBands(bands: NonNullable<PosteriorSummary["trajectory"]>): PosteriorSummary["trajectory"] {
  const rows = spread(bands.times.length, MOST_TIMES);
  const thin = (values: Float64Array): Float64Array => rowsAt(values, rows, bands.times.length);
  const ends = ({ low, high, median }: Band): Band => ({
    low: thin(low),
    high: thin(high),
    median: median && thin(median),
  });
  const groups = bands.groups?.map((group) => ({ members: group.members, ...ends(group) }));
  const quantities = Object.entries(bands.population ?? {}).map(([name, band]) => [
    name,
    { estimate: thin(band.estimate), ...ends(band) },
  ]);
  const population = bands.population && Object.fromEntries(quantities);
  return { times: Float64Array.from(rows, (row) => bands.times[row]), ...ends(bands), groups, population };
}

/** A point with no more than the figures need. */
function forFigures(point: StoredPoint): StoredPoint {
  const { trajectory, certainty, evolution } = point;
  const times = trajectory?.times.length ?? 0;
  const thinned = times > MOST_TIMES ? `Figures show ${MOST_TIMES} of the trajectory's ${times} moments.` : undefined;
  return {
    ...point,
    evolution: evolution && { ...evolution, note: [evolution.note, thinned].filter(Boolean).join(" ") || undefined },
    trajectory: trajectory && thinTrajectory(trajectory),
    certainty: certainty && {
      ...certainty,
      ahead: undefined,
      trajectory: certainty.trajectory && thinBands(certainty.trajectory),
    },
  };
}

async function sectionsOf(snapshot: Snapshot): Promise<Section[]> {
  const [{ reportSections }, { recordedPlay }] = await Promise.all([
    import("../analysis/report.js"),
    import("../snapshot/rows.js"),
  ]);
  return reportSections(recordedPlay(snapshot));
}

/** A snapshot's matches and asked histories. Where some were only measured, those of older snapshots are marked as newer ones are. */
export function matchReader(snapshot: Snapshot): MatchReader {
  const { measures, evolves, plays } = snapshot.manifest;
  return async function* (id, seated) {
    const play = measures && evolves ? plays.find((each) => each.id === id) : undefined;
    const tournament = play && tournamentConfig(snapshot, play).origin.tournament;
    const isScored = tournament && scoredTest(tournament);
    for await (const record of snapshot.records(id, seated))
      yield isScored ? { ...record, scored: isScored(record) } : record;
  };
}

/** Reads the sweep's summaries once, and keeps an even sample of at most `shares` of their shares. */
export async function snapshotData(
  snapshot: Snapshot,
  detail: Detail,
  shares: number,
): Promise<ExplorerData & { sample: SweepSample }> {
  const { manifest } = snapshot;
  const { sample, add } = createSweepSample(snapshot, shares);
  const summary = await summariseRun(snapshot, add);
  const sizes = sizesOf(manifest);
  const stops = { sizes, kept: sizes.map((size) => spread(size, MOST_STOPS)) };
  const study: ReportStudy = {
    account: summary,
    cast: typeLegendOf(manifest),
    evolves: manifest.evolves,
    scattered: sample.scattered,
    stops,
    axes: axesOn(snapshot, stops),
    opening:
      sample.indices[sample.outcomes.findIndex((outcome) => outcome > 0)] ?? summary.measured?.points[0]?.index ?? 0,
    played: manifest.plays.some(({ matches }) => matches > 0),
    ...(manifest.plays.some(({ asked }) => asked) && { asked: true }),
    checked: wasChecked(manifest),
    omissions: [],
  };
  const configAt = pointConfigsIn(snapshot);
  const recent = new LRUCache<number, Promise<ShownPoint | undefined>>({
    max: 8,
    memoMethod: (index) =>
      detail(index).then((point) => point && { ...forFigures(point), ...shownConfig(configAt(index)) }),
  });
  const histories = new LRUCache<string, Promise<AskedSummary>>({
    max: 4,
    memoMethod: (tournament) => summariseHistories(snapshot.records(tournament)),
  });
  let sections: Promise<Section[]> | undefined;
  return {
    study,
    sample,
    slice: async (axes, through) => sliceOf(sample, axes, through),
    point: (index) => recent.memo(index),
    ...matchFinder(
      matchReader(snapshot),
      manifest.types.map(({ name }) => name),
    ),
    questions: async (tournament) => Object.entries(await snapshot.questions(tournament)),
    histories: (tournament) => histories.memo(tournament),
    sections() {
      sections ??= study.played && manifest.recipe.origin !== "society" ? sectionsOf(snapshot) : Promise.resolve([]);
      return sections;
    },
  };
}
