// Hands out the chunks that a snapshot lacks, and writes each as it comes back.
import { mkdir, rm } from "node:fs/promises";
import { workOf } from "../dynamics/evolve.js";
import { pointConfigsOf } from "../scenario/point.js";
import { paramsOf } from "../scenario/sweep.js";
import { DamagedChunk } from "../snapshot/chunk.js";
import { diskError, writeAtomically } from "../snapshot/disk.js";
import type { StoredPoint } from "../snapshot/format.js";
import { checkpointPath, resultsDir } from "../snapshot/layout.js";
import { placeOf } from "../snapshot/open.js";
import { type ChunkLabel, checkPoints } from "../snapshot/points.js";
import { monitor, type Progress } from "../support/monitor.js";
import { forEach, upTo } from "../support/ordered.js";
import { throwIfInterrupted } from "../support/yield-point.js";
import { LONG_WORK, shapeAt } from "./describe.js";
import { evolveLong } from "./long.js";
import type { SweepSpec, TournamentResult } from "./points.js";
import type { Study } from "./prepare.js";
import type { Listener } from "./progress.js";
import { type Earlier, earlierResults, type Lineage, writeLineage } from "./reuse.js";
import type { TaskRunner } from "./workers/runner.js";
import type { ChunkTask } from "./workers/tasks.js";

export interface Computation {
  dir: string;
  study: Study;
  sweep: SweepSpec;
  lineage: Lineage;
  /** In the order of the study's tournaments. */
  tournaments: TournamentResult[];
  runner: TaskRunner;
  listener: Listener;
  signal?: AbortSignal;
}

/** What a snapshot already has, and what it lacks. */
export interface ChunkInventory {
  missing: number[];
  /** By chunk, so that their order does not depend on which came back first. */
  notes: Map<number, Pick<ChunkLabel, "notes" | "caveats">>;
}

/** Checks every chunk. One that is damaged, or that rests on other evidence, is removed. */
export async function inventoryChunks({
  dir,
  study,
  lineage,
  tournaments,
  listener,
  signal,
}: Computation): Promise<ChunkInventory> {
  const folder = resultsDir(dir, lineage.results.id);
  await mkdir(folder, { recursive: true }).catch((error) => Promise.reject(diskError(error, folder)));
  await writeLineage(dir, lineage);
  const digests = new Map(tournaments.map(({ id, digest }) => [id, digest]));
  const inventory: ChunkInventory = { missing: [], notes: new Map() };
  await forEach(upTo(Math.ceil(study.scenario.points / lineage.results.chunkSize)), 4, async (chunk) => {
    throwIfInterrupted(signal);
    const place = placeOf(dir, lineage.results, chunk);
    monitor.progress?.({
      stage: "Checking saved points",
      unit: "points",
      done: place.start,
      total: study.scenario.points,
    });
    const label = await checkPoints(place).catch((error) => {
      if (!(error instanceof DamagedChunk)) throw error;
      listener.warn(`${error.path} is damaged (${error.fault}) and will be recomputed.`);
      return null;
    });
    if (label && Object.entries(label.evidence).every(([id, digest]) => digests.get(id) === digest)) {
      inventory.notes.set(chunk, { notes: label.notes, caveats: label.caveats });
      return;
    }
    if (label !== undefined) await rm(place.path);
    inventory.missing.push(chunk);
  });
  inventory.missing.sort((a, b) => a - b);
  return inventory;
}

async function chunkTask(
  { study, sweep, lineage, tournaments }: Computation,
  chunk: number,
  earlier?: Earlier,
): Promise<ChunkTask> {
  const start = chunk * lineage.results.chunkSize;
  const count = Math.min(lineage.results.chunkSize, study.scenario.points - start);
  const places = study.tournamentOf.subarray(start, start + count);
  const used = [...new Set(places)];
  const known: StoredPoint[] = [];
  if (earlier) {
    const paramsAt = paramsOf(lineage.design);
    for (let index = start; index < start + count; index++) {
      const params = paramsAt(index);
      const point = await earlier(params, tournaments[study.tournamentOf[index]]);
      if (point) known.push({ ...point, index, params });
    }
  }
  const tournamentOf = Array.from(places, (place) => used.indexOf(place));
  return {
    kind: "chunk",
    sweep,
    start,
    count,
    tournaments: used.map((place) => tournaments[place]),
    tournamentOf: tournamentOf,
    known,
  };
}

/** Left to the collector, every few dozen chunks would set off a collection of the whole heap. */
function free({ buffer, byteLength }: Uint8Array): void {
  // Bytes from a queue lie in a buffer that holds more.
  if (byteLength !== buffer.byteLength) return;
  const { port1 } = new MessageChannel();
  // What is handed to a closed port is dropped at once.
  port1.close();
  port1.postMessage(undefined, [buffer as ArrayBuffer]);
}

/**
 * Computes the missing chunks, and returns how many points that took. The rest were there, or were copied. `meanwhile` is
 * called once only the last chunk is under way, when there is a core to spare.
 */
export async function computeMissing(
  computation: Computation,
  inventory: ChunkInventory,
  meanwhile: () => void,
): Promise<number> {
  const { dir, study, sweep, lineage, runner, listener } = computation;
  const { id, chunkSize } = lineage.results;
  const total = study.scenario.points;
  const earlier = inventory.missing.length > 0 ? await earlierResults(dir, lineage) : undefined;
  const configAt = pointConfigsOf(sweep.data, sweep.leftOut);
  let done = inventory.missing.reduce((left, chunk) => left - Math.min(chunkSize, total - chunk * chunkSize), total);
  let computed = 0;
  let unfinished = inventory.missing.length;
  const advance = (points: number): void => {
    done += points;
    listener.progress({ stage: "Evolving", unit: "points", done, total });
  };
  advance(0);

  const compute = async (chunk: number): Promise<void> => {
    const task = await chunkTask(computation, chunk, earlier);
    const checkpoint = checkpointPath(dir, id, chunk);
    let credited = 0;
    const credit = (share: number): void => {
      advance(share - credited);
      credited = share;
    };
    const config = chunkSize === 1 && task.known.length === 0 ? configAt(chunk) : undefined;
    const table = config?.evolve && shapeAt(study, config);
    if (config?.evolve && table && workOf(config.evolve, table) > LONG_WORK) {
      const point = { sweep, index: chunk, tournament: task.tournaments[0], spec: config.evolve, table };
      task.evolved = await evolveLong({ ...point, checkpoint, runner, warn: listener.warn, onProgress: credit });
    }
    // A chunk of several points is short. A lone point shows its own stage, and one of many counts in part.
    const onProgress = (progress: Progress): void => {
      if (total === 1) listener.progress(progress);
      else if (task.count === 1 && progress.total > 0) credit(Math.max(credited, progress.done / progress.total));
    };
    if (inventory.missing.length === 1) setImmediate(meanwhile);
    const { bytes, ...told } = await runner.run(task, onProgress);
    if (--unfinished === 1) setImmediate(meanwhile);
    await writeAtomically(placeOf(dir, lineage.results, chunk).path, bytes);
    free(bytes);
    if (task.evolved) await rm(checkpoint, { force: true });
    inventory.notes.set(chunk, told);
    computed += task.count - task.known.length;
    advance(task.count - credited);
  };
  await forEach(inventory.missing, runner.width, (chunk) =>
    compute(chunk).catch((error) => {
      // The points beside a failed one may have hours to go, and have their checkpoints.
      runner.close().catch(() => undefined);
      throw error;
    }),
  );
  return computed;
}
