// Runs one long evolution in parts across the workers, or in slices, with checkpoints.
import type { Evolved, JobProgress } from "../dynamics/dynamic.js";
import { hasSlices, partsOf, workOf } from "../dynamics/evolve.js";
import type { EvolveSpec } from "../dynamics/registry.js";
import { sum } from "../math/sums.js";
import { DamagedChunk, encodeChunk, pack, readFrames, unpack } from "../snapshot/chunk.js";
import { writeAtomically } from "../snapshot/disk.js";
import { forEach, inOrder, upTo } from "../support/ordered.js";
import type { Payoffs } from "../table/table.js";
import type { TaskRunner } from "./workers/runner.js";
import type { ChunkTask, SliceTask } from "./workers/tasks.js";

const SLICE_WORK = 5e8;
const PARTS_WORK = 5e7;
const SAVE_MS = 1_000;

export interface LongPoint extends Pick<SliceTask, "sweep" | "index" | "tournament"> {
  spec: EvolveSpec;
  table: Payoffs;
  checkpoint: string;
  runner: TaskRunner;
  warn(message: string): void;
  /** Hears the share that is done. */
  onProgress(done: number): void;
}

/** A checkpoint names the evidence that it rests on, and is of no use under other evidence. */
function saveCheckpoint({ checkpoint, tournament }: LongPoint, state: unknown): Promise<void> {
  return writeAtomically(checkpoint, encodeChunk(pack(tournament?.digest ?? ""), pack(state)));
}

async function resumed<State>({ checkpoint, tournament, warn }: LongPoint): Promise<State | undefined> {
  try {
    const frames = await readFrames(checkpoint, 2);
    return frames && unpack<string>(frames[0]) === (tournament?.digest ?? "") ? unpack<State>(frames[1]) : undefined;
  } catch (error) {
    if (!(error instanceof DamagedChunk)) throw error;
    warn(`${error.path} is damaged (${error.fault}), so that point starts again.`);
    return undefined;
  }
}

async function inSlices(point: LongPoint): Promise<ChunkTask["evolved"]> {
  const { sweep, index, tournament, runner } = point;
  let state = await resumed<unknown>(point);
  for (;;) {
    const progress = await runner.run({ kind: "slice", sweep, index, tournament, state, budget: SLICE_WORK });
    if ("result" in progress) return { result: progress.result as Evolved };
    state = progress.state;
    await saveCheckpoint(point, state);
    point.onProgress(progress.done);
  }
}

async function inParts(point: LongPoint, total: number): Promise<ChunkTask["evolved"]> {
  const { sweep, index, tournament, runner } = point;
  const parts = (await resumed<unknown[]>(point)) ?? [];
  const first = parts.length;
  const step = Math.max(1, Math.floor((PARTS_WORK * total) / workOf(point.spec, point.table)));
  const run = (task: number): Promise<unknown[]> => {
    const from = first + task * step;
    return runner.run({ kind: "parts", sweep, index, tournament, from, count: Math.min(step, total - from) });
  };
  let saved = Date.now();
  for await (const more of inOrder(upTo(Math.ceil((total - first) / step)), runner.width, run)) {
    parts.push(...more);
    point.onProgress(parts.length / total);
    if (Date.now() - saved < SAVE_MS) continue;
    await saveCheckpoint(point, parts);
    saved = Date.now();
  }
  return { parts };
}

/** Several parts side by side, each a slice at a time. The checkpoint holds how far each has come. */
async function inSlicedParts(point: LongPoint, total: number): Promise<ChunkTask["evolved"]> {
  const { sweep, index, tournament, runner } = point;
  type PartProgress = JobProgress<unknown, unknown>;
  const parts = (await resumed<PartProgress[]>(point)) ?? new Array<PartProgress>(total).fill({ state: null, done: 0 });
  let due = Date.now() + SAVE_MS;
  await forEach(upTo(total), runner.width, async (part) => {
    for (let progress = parts[part]; "state" in progress; progress = parts[part]) {
      const state = progress.state ?? undefined;
      parts[part] = await runner.run({ kind: "slice", sweep, index, tournament, part, state, budget: SLICE_WORK });
      point.onProgress(sum(parts.map((each) => ("done" in each ? each.done : 1))) / total);
      if (Date.now() < due) continue;
      // One save at a time, so that an earlier one cannot replace a later.
      due = Number.POSITIVE_INFINITY;
      await saveCheckpoint(point, parts);
      due = Date.now() + SAVE_MS;
    }
  });
  return { parts: parts.map((each) => ("result" in each ? each.result : undefined)) };
}

export function evolveLong(point: LongPoint): Promise<ChunkTask["evolved"]> {
  const parts = partsOf(point.spec, point.table);
  if (parts > 1 && hasSlices(point.spec)) return inSlicedParts(point, parts);
  // These parts cannot stop halfway, so those that are long themselves are saved one by one.
  return parts > 1 && workOf(point.spec, point.table) / parts < 20 * SLICE_WORK
    ? inParts(point, parts)
    : inSlices(point);
}
