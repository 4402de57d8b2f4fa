// A remote worker: takes tasks from the queue and runs them on its own threads. It needs no files and no keys.
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, InterruptedError } from "../../support/errors.js";
import { openPool } from "./pool.js";
import { announce, connect, fromWire, ownBuild, queueName, toWire } from "./redis.js";
import type { Task } from "./tasks.js";

/** A task whose worker has been silent for this long goes to another. */
const LOCK_MS = 8_000;
const ANNOUNCE_MS = 500;

export interface ServeOptions {
  workers?: number;
  signal: AbortSignal;
  warn(message: string): void;
  onReady(address: string, threads: number): void;
  onTask(): void;
}

/** Serves one run after another, until interrupted or until the only runs present are of another version. */
export async function serveQueue(
  url: string,
  { workers, signal, warn, onReady, onTask }: ServeOptions,
): Promise<never> {
  const { bullmq, redis, address } = await connect(url, warn);
  const pool = openPool({ workers, warn });
  const take = async ({ data }: { data: string }): Promise<string> => {
    const answer = toWire(await pool.answer(fromWire<Task>(data)));
    onTask();
    return answer;
  };
  const worker = new bullmq.Worker<string, string>(queueName(), take, {
    connection: redis,
    concurrency: pool.threads + 1,
    lockDuration: LOCK_MS,
    stalledInterval: LOCK_MS / 4,
    maxStalledCount: 20,
    drainDelay: 1,
    runRetryDelay: 500,
  });
  worker.on("error", () => undefined);
  onReady(address, pool.threads);

  try {
    while (!signal.aborted) {
      const pause = sleep(ANNOUNCE_MS, []);
      const runs =
        redis.status === "ready" ? await Promise.race([announce(redis, "workers").catch(() => []), pause]) : [];
      if (runs.length > 0 && !runs.some((build) => build === ownBuild())) {
        throw new InputError(
          `This worker is refused: it runs deme ${ownBuild()}, and the run on ${address} is on ${runs[0]}. ` +
            "Install the same version on every machine.",
        );
      }
      await pause;
    }
    throw new InterruptedError("Stopped. Its unfinished tasks go to other workers.");
  } finally {
    // The connection goes first, or tasks cut short by closing the pool would be reported as failed.
    await Promise.race([worker.close(true).catch(() => undefined), sleep(2_000, undefined, { ref: false })]);
    redis.disconnect();
    await pool.close();
  }
}
