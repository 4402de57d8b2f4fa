// The work that is sent to other threads and machines. Tasks and their results are plain data.
import { LRUCache } from "lru-cache";
import type { Evolved, Progress } from "../../dynamics/dynamic.js";
import { advance, combineParts, runPart } from "../../dynamics/evolve.js";
import { type Survey, surveyPoint } from "../../evidence/adaptive.js";
import type { Evidence } from "../../evidence/evidence.js";
import { settingsOf } from "../../scenario/setting.js";
import type { StoredPoint } from "../../snapshot/format.js";
import { type ChunkLabel, encodePoints } from "../../snapshot/points.js";
import { DemeError } from "../../support/errors.js";
import { leavingOut } from "../leave-out.js";
import type { GameSetting } from "../plays.js";
import { type Draft, type Drafter, drafterOf, evolutionOf, finishDrafts, type Recipe } from "../points.js";
import { DEFAULT_DRAWS, type PlayResult } from "../tables.js";

/** A run of points, as the bytes of their chunk. */
export interface ChunkTask {
  kind: "chunk";
  recipe: Recipe;
  start: number;
  count: number;
  /** The play of each point, where points have one. */
  plays: PlayResult[];
  playOf: number[];
  /** Points that an earlier version of the scenario already has. */
  known: StoredPoint[];
  /** The evolution of a chunk's one point, if it was run in slices or in parts. */
  evolved?: { result: Evolved } | { parts: unknown[] };
}

interface PointTask {
  recipe: Recipe;
  index: number;
  play?: PlayResult;
}

/** A stretch of one long evolution. */
export interface SliceTask extends PointTask {
  kind: "slice";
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

export type Task = ChunkTask | SliceTask | PartsTask | SurveyTask;

interface Results {
  chunk: { bytes: Uint8Array; notes: string[] };
  slice: Progress;
  parts: unknown[];
  survey: Survey;
}

export type TaskResult<T extends Task> = Results[T["kind"]];

// Every task brings its own copies. Keeping the first lets the caches further down, which key on objects, do their work.
const drafters = new LRUCache<string, Drafter>({ max: 4 });
const plays = new LRUCache<string, PlayResult>({ max: 16 });

function draft(recipe: Recipe, index: number, play: PlayResult | undefined): Draft {
  const drafter = drafters.get(recipe.id) ?? drafterOf(recipe);
  if (!drafters.has(recipe.id)) drafters.set(recipe.id, drafter);
  if (play && !plays.has(play.digest)) plays.set(play.digest, play);
  return atPoint(index, () => drafter(index, play && plays.get(play.digest)));
}

/** Marks a failure with its point, so that the run can name the params. */
function atPoint<T>(index: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof DemeError ? Object.assign(error, { index }) : error;
  }
}

function finishChunk(drafts: Draft[], { recipe, evolved }: ChunkTask): StoredPoint[] {
  const given = (): Evolved[] | undefined =>
    evolved && [
      "result" in evolved ? evolved.result : combineParts(...evolutionOf(drafts[0], recipe.samples), evolved.parts),
    ];
  try {
    return finishDrafts(drafts, recipe, given());
  } catch (error) {
    // Going through a failed batch point by point finds the one at fault.
    if (error instanceof DemeError && !evolved) {
      for (const each of drafts) atPoint(each.setting.index, () => finishDrafts([each], recipe));
    }
    throw error;
  }
}

/** Points worked out together: enough to fill the kernel's lanes, and few enough that their garbage dies young. */
const BATCH = 64;

function runChunk(task: ChunkTask): Results["chunk"] {
  const { recipe, start, count } = task;
  const points: StoredPoint[] = new Array(count);
  for (const point of task.known) points[point.index - start] = point;
  const wanted = [...points.keys()].filter((i) => !points[i]);
  for (let first = 0; first < wanted.length; first += BATCH) {
    const drafts = wanted.slice(first, first + BATCH).map((i) => draft(recipe, start + i, task.plays[task.playOf[i]]));
    for (const point of finishChunk(drafts, task)) points[point.index - start] = point;
  }

  const notes = new Set<string>();
  for (const point of points) {
    for (const note of point.notes ?? []) notes.add(note);
    if (point.certainty?.note) notes.add(point.certainty.note);
  }
  const evidence = Object.fromEntries(task.plays.map(({ id, digest }) => [id, digest]));
  const label: ChunkLabel = { results: recipe.id, start, evidence, notes: [...notes] };
  return { bytes: encodePoints(label, points), notes: label.notes };
}

function runSurvey({ recipe, index, play }: SurveyTask): Survey {
  const { basis, evolve, seed, draws } = leavingOut(recipe.leftOut)(settingsOf(recipe.data)(index) as GameSetting);
  const { setup, adaptive, matches, tokenPrice } = basis;
  if (!adaptive || !evolve) throw new Error("Only an adaptive point can be surveyed.");
  const options = { adaptive, matches, draws: draws ?? DEFAULT_DRAWS, seed: String(seed), tokenPrice };
  return surveyPoint(setup, play?.evidence as Evidence, evolve, options);
}

export function runTask(task: Task): Results[Task["kind"]] {
  if (task.kind === "chunk") return runChunk(task);
  return atPoint(task.index, () => {
    if (task.kind === "survey") return runSurvey(task);
    const evolution = evolutionOf(draft(task.recipe, task.index, task.play), task.recipe.samples);
    if (task.kind === "slice") return advance(...evolution, task.state, task.budget);
    return Array.from({ length: task.count }, (_, i) => runPart(...evolution, task.from + i));
  });
}
