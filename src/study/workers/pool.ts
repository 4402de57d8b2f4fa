// Runs tasks on worker threads of this machine.
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { Piscina } from "piscina";
import { DemeError, InterruptedError, messageOf } from "../../support/errors.js";
import type { Progress } from "../../support/monitor.js";
import { packagePath } from "../../support/package.js";
import { createSharing, stopSharing } from "../../support/shared-loop.js";
import { resultOf, type TaskOutcome, type TaskRunner, type ThreadMessage, type TicketedTask } from "./runner.js";
import type { Task } from "./tasks.js";

/** A task whose thread dies is given to another, in case the thread was at fault and not the task. */
const ATTEMPTS = 3;
/** A long sweep runs a tenth faster with V8's full young generation. Other studies only hold more memory with it. */
const LONG_SWEEP = 1_000;

export interface PoolOptions {
  workers?: number;
  /** How many points the study has, if the pool serves only one. */
  points?: number;
  signal?: AbortSignal;
  warn(message: string): void;
  /** The threads' entry point, in CommonJS: scripts/assets/bundle.mjs says why. */
  entry?: string;
}

export interface Pool extends TaskRunner {
  readonly threads: number;
  answer(task: Task): Promise<TaskOutcome>;
}

/** A task under way, with how many assistants it has asked for and been sent. */
interface Owner {
  task: TicketedTask;
  onProgress?(progress: Progress): void;
  wanted: number;
  sent: number;
}

type Threads = Piscina<TicketedTask, TaskOutcome>;

const usualEntry = (): string => packagePath("dist/bundle/worker.cjs");

function startThreads(threads: number, points: number, entry: string): Threads {
  const pool = new Piscina<TicketedTask, TaskOutcome>({
    filename: pathToFileURL(entry).href,
    // One starts at once, and loads while the run checks and plays.
    minThreads: 1,
    maxThreads: threads,
    // Threads keep caches, so they must outlast a wait for model calls.
    idleTimeout: 3_600_000,
    recordTiming: false,
    // Lets a thread's event loop turn between tasks, which frees the messages that it left unread as an assistant.
    atomics: "disabled",
    // From 2 GB up, V8 lets garbage grow to four times the live heap. Tables are typed arrays and lie outside it.
    resourceLimits: { maxOldGenerationSizeMb: 2_000, maxYoungGenerationSizeMb: points < LONG_SWEEP ? 24 : 48 },
    // The caller's own flags, such as --input-type, may be illegal in a thread.
    execArgv: [],
  });
  // A thread that dies between tasks has lost nothing, and is replaced when one is needed.
  pool.on("error", () => undefined);
  return pool;
}

let spare: Threads | undefined;

/** Lets a worker load while this thread loads the rest of a run. The next pool takes it over, if it suits the study. */
export function startEarly(workers = availableParallelism()): void {
  spare ??= startThreads(workers, 1, usualEntry());
}

/** Worker threads on this machine. Most start as tasks need them, and idle ones assist a task that asks. */
export function openPool(options: PoolOptions): Pool {
  const { workers, points = LONG_SWEEP, signal, warn, entry = usualEntry() } = options;
  const threads = workers ?? availableParallelism();
  let closed = false;
  const owners = new Map<number, Owner>();
  let busy = 0;
  let tickets = 0;

  const isSpareFit = spare?.maxThreads === threads && points < LONG_SWEEP && entry === usualEntry();
  if (!isSpareFit) spare?.destroy().catch(() => undefined);
  const piscina = spare && isSpareFit ? spare : startThreads(threads, points, entry);
  spare = undefined;
  piscina.on("message", hear);
  const close = async (): Promise<void> => {
    closed = true;
    signal?.removeEventListener("abort", close);
    await piscina.destroy();
  };
  signal?.addEventListener("abort", close);

  const send = async (task: TicketedTask): Promise<TaskOutcome> => {
    busy++;
    try {
      return await piscina.run(task);
    } finally {
      busy--;
      // By then a task that has ended wants no more assistants, and the one that follows it has its thread.
      setImmediate(sendAssistants);
    }
  };
  function sendAssistants(): void {
    for (const owner of owners.values()) {
      for (; !closed && busy < threads && owner.sent < owner.wanted; owner.sent++) {
        // The owner then computes what is missing, and so meets any error itself.
        const stop = (): void => stopSharing(owner.task.sharing);
        send({ ...owner.task, assists: true }).then((outcome) => "failure" in outcome && stop(), stop);
      }
    }
  }
  function hear(message: ThreadMessage): void {
    const owner = owners.get(message.ticket);
    if (!owner) return;
    if ("progress" in message) owner.onProgress?.(message.progress);
    else {
      owner.wanted = Math.max(owner.wanted, message.assistants);
      sendAssistants();
    }
  }

  const answer = async (given: Task, onProgress?: Owner["onProgress"]): Promise<TaskOutcome> => {
    for (let attempt = 1; !closed && !signal?.aborted; attempt++) {
      const task = { ...given, ticket: ++tickets, sharing: createSharing() };
      owners.set(task.ticket, { task, onProgress, wanted: 0, sent: 0 });
      try {
        return await send(task);
      } catch (error) {
        if (closed) break;
        if (attempt === ATTEMPTS) {
          throw new DemeError(`A worker thread died ${ATTEMPTS} times on the same task: ${messageOf(error)}`);
        }
        warn(`A worker thread died (${messageOf(error)}). Its task runs again.`);
      } finally {
        owners.delete(task.ticket);
        stopSharing(task.sharing);
      }
    }
    throw new InterruptedError("Interrupted.");
  };
  const run: Pool["run"] = async (task, onProgress) => resultOf(await answer(task, onProgress));
  return { threads, width: 2 * threads, answer, run, close };
}
