// The work that is sent to other threads and machines. Tasks and their results are plain data.

import { LRUCache } from "lru-cache";
import type { Evolved, JobProgress } from "../../dynamics/dynamic.js";
import { advance, advancePart, combineParts, runPart } from "../../dynamics/evolve.js";
import type { Evidence } from "../../estimation/evidence.js";
import { pointConfigsOf } from "../../scenario/point.js";
import type { StoredPoint } from "../../snapshot/format.js";
import { type ChunkLabel, encodePoints } from "../../snapshot/points.js";
import { DemeError } from "../../support/errors.js";
import { type Survey, surveyPoint } from "../../uncertainty/adaptive.js";
import { assistDraws, DEFAULT_DRAWS } from "../../uncertainty/draws.js";
import { type HistorySurvey, surveyHistories } from "../../uncertainty/histories/survey.js";
import {
  computePoints,
  drawsOf,
  evolutionOf,
  type PointInput,
  type PointInputs,
  pointInputsOf,
  type SweepSpec,
  type TournamentResult,
} from "../points.js";

/** A run of points, as the bytes of their chunk. */
export interface ChunkTask {
  kind: "chunk";
  sweep: SweepSpec;
  start: number;
  count: number;
  /** The tournament of each point, where points have one. */
  tournaments: TournamentResult[];
  tournamentOf: number[];
  /** Points that an earlier version of the scenario already has. */
  known: StoredPoint[];
  /** The evolution of a chunk's one point, if it was run in slices or in parts. */
  evolved?: { result: Evolved } | { parts: unknown[] };
}

interface PointTask {
  sweep: SweepSpec;
  index: number;
  tournament?: TournamentResult;
}

/** A stretch of one long evolution, or of one of its parts. */
export interface SliceTask extends PointTask {
  kind: "slice";
  part?: number;
  state: unknown;
  budget: number;
}

/** Some of the independent parts of one long evolution. */
export interface PartsTask extends PointTask {
  kind: "parts";
  from: number;
  count: number;
}

/** How decided one point is, for adaptive play. */
export interface SurveyTask extends PointTask {
  kind: "survey";
}

/** The same, between waves of histories. */
export interface HistoriesTask extends PointTask {
  kind: "histories";
}

export type Task = HistoriesTask | ChunkTask | SliceTask | PartsTask | SurveyTask;

interface Results {
  chunk: Pick<ChunkLabel, "notes" | "caveats"> & { bytes: Uint8Array };
  slice: JobProgress<unknown, unknown>;
  parts: unknown[];
  survey: Survey;
  histories: HistorySurvey;
}

export type TaskResult<T extends Task> = Results[T["kind"]];

// Every task brings its own copies. Keeping the first lets the caches further down, which key on objects, do their work.
const inputMakers = new LRUCache<string, PointInputs>({ max: 4 });
const tournaments = new LRUCache<string, TournamentResult>({ max: 16 });

function firstCopyOf(tournament: TournamentResult | undefined): TournamentResult | undefined {
  if (tournament && !tournaments.has(tournament.digest)) tournaments.set(tournament.digest, tournament);
  return tournament && tournaments.get(tournament.digest);
}

function input(sweep: SweepSpec, index: number, tournament: TournamentResult | undefined): PointInput {
  const inputAt = inputMakers.get(sweep.id) ?? pointInputsOf(sweep);
  if (!inputMakers.has(sweep.id)) inputMakers.set(sweep.id, inputAt);
  return atPoint(index, () => inputAt(index, firstCopyOf(tournament)));
}

/** Marks a failure with its point, so that the run can name the params. */
function atPoint<T>(index: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof DemeError ? Object.assign(error, { index }) : error;
  }
}

function finishChunk(inputs: PointInput[], { sweep, evolved }: ChunkTask): StoredPoint[] {
  const given = (): Evolved[] | undefined =>
    evolved && [
      "result" in evolved ? evolved.result : combineParts(...evolutionOf(inputs[0], sweep.samples), evolved.parts),
    ];
  try {
    return computePoints(inputs, sweep, given());
  } catch (error) {
    // Going through a failed batch point by point finds the one at fault.
    if (error instanceof DemeError && !evolved) {
      for (const each of inputs) atPoint(each.config.index, () => computePoints([each], sweep));
    }
    throw error;
  }
}

/** Points worked out together: enough to fill the kernel's lanes, and few enough that their garbage dies young. */
const BATCH = 64;

function runChunk(task: ChunkTask): Results["chunk"] {
  const { sweep, start, count } = task;
  const points: StoredPoint[] = new Array(count);
  for (const point of task.known) points[point.index - start] = point;
  const wanted = [...points.keys()].filter((i) => !points[i]);
  for (let first = 0; first < wanted.length; first += BATCH) {
    const inputs = wanted
      .slice(first, first + BATCH)
      .map((i) => input(sweep, start + i, task.tournaments[task.tournamentOf[i]]));
    for (const point of finishChunk(inputs, task)) points[point.index - start] = point;
  }

  const notes = new Set<string>();
  for (const point of points) {
    for (const note of point.notes ?? []) notes.add(note);
    if (point.certainty?.note) notes.add(point.certainty.note);
  }
  const evidence = Object.fromEntries(task.tournaments.map(({ id, digest }) => [id, digest]));
  const told = { notes: [...notes], caveats: [...new Set(points.flatMap(({ caveats = [] }) => caveats))] };
  return { ...told, bytes: encodePoints({ results: sweep.id, start, evidence, ...told }, points) };
}

function runSurvey({ sweep, index, tournament }: SurveyTask): Survey {
  const { origin, evolve, seed, draws } = pointConfigsOf(sweep.data, sweep.leftOut)(index);
  if (!origin.tournament?.adaptive || !evolve) throw new Error("Only an adaptive point can be surveyed.");
  const { setup, adaptive, matches, tokenPrice } = origin.tournament;
  const options = { adaptive, matches, draws: draws ?? DEFAULT_DRAWS, seed: String(seed), tokenPrice };
  return surveyPoint(setup, tournament?.evidence as Evidence, evolve, options);
}

function runHistories({ sweep, index, tournament }: HistoriesTask): HistorySurvey {
  const { origin, evolve, draws = DEFAULT_DRAWS } = pointConfigsOf(sweep.data, sweep.leftOut)(index);
  const evidence = (firstCopyOf(tournament)?.evidence as Evidence | undefined)?.histories;
  if (!origin.tournament?.histories || !evolve || !evidence) throw new Error("This point asks no histories.");
  const { setup, histories: plan, tokenPrice } = origin.tournament;
  return surveyHistories(setup, evidence, { plan, evolve, draws, tokenPrice });
}

/** Takes cells and draws off the thread that has this chunk of one point. */
export function assistTask(task: Task): void {
  if (task.kind !== "chunk") return;
  const { sweep, start, tournaments, tournamentOf } = task;
  const [estimator, spec, options] = drawsOf(input(sweep, start, tournaments[tournamentOf[0]]), sweep);
  assistDraws(estimator, spec, { ...options, samples: sweep.samples });
}

export function runTask(task: Task): Results[Task["kind"]] {
  if (task.kind === "chunk") return runChunk(task);
  return atPoint(task.index, () => {
    if (task.kind === "survey") return runSurvey(task);
    if (task.kind === "histories") return runHistories(task);
    const evolution = evolutionOf(input(task.sweep, task.index, task.tournament), task.sweep.samples);
    if (task.kind === "slice") {
      const { part, state, budget } = task;
      return part === undefined ? advance(...evolution, state, budget) : advancePart(...evolution, part, state, budget);
    }
    return Array.from({ length: task.count }, (_, i) => runPart(...evolution, task.from + i));
  });
}
