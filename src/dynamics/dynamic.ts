// What a dynamic implements. A new one is a file that exports a `Dynamic`, and one line in registry.ts.
import type { z } from "zod";
import type { Payoffs } from "../table/table.js";
import type { Evolution, Trajectory } from "./evolution.js";
import type { Frames } from "./network/frames.js";

/** One table to evolve. `seed` names the job's own random streams. */
export interface EvolveJob {
  payoffs: Payoffs;
  seed: string;
  /** Tables laid out like the payoffs, whose means over the population are wanted. Asking changes no bit of the rest. */
  averaged?: readonly Float64Array[];
}

/** A random player's mean value in each `averaged` table, over the same time, runs or starts as the shares. */
export interface Averages {
  /** The mean shares at the start. A dynamic that has no start gives equal shares. */
  startShares: number[];
  start: number[];
  end: number[];
  /** For each row of the trajectory, one number for each table. */
  path?: number[];
}

export interface EvolveOptions {
  /** Adds a trajectory of about this many rows, without changing a bit of the end state. */
  samples?: number;
  /** Names the random starts, so that the points and draws of a study share them. */
  seed?: string;
  /**
   * For draws, where only `shares` and `leaders` count. A dynamic may skip what they do not need: the replicator then
   * integrates once, unchecked, adds no note and does not tell a cycle from an unsettled end.
   */
  rough?: boolean;
}

/** A dynamic that gives no `averages` has no cooperation or welfare reported. */
export type Evolved = Evolution & { trajectory?: Trajectory; averages?: Averages; frames?: Frames };

/** A job or a part that is under way, with `done` between 0 and 1, or its result. */
export type JobProgress<State = unknown, Result = Evolved> = { state: State; done: number } | { result: Result };

/** The same job as pieces that may run anywhere in any order, and that combine to the same bits as the whole. */
export interface Parts<Spec, State = unknown, Part = unknown> {
  count(spec: Spec, payoffs: Payoffs): number;
  run(job: EvolveJob, spec: Spec, options: EvolveOptions, index: number): Part;
  /** For long parts: goes on from `state` for about `budget` nanoseconds. Slicing never changes the bits. */
  advance?(
    job: EvolveJob,
    spec: Spec,
    options: EvolveOptions,
    index: number,
    state: State | undefined,
    budget: number,
  ): JobProgress<State, Part>;
  /** Takes every part, in order of index. */
  combine(job: EvolveJob, spec: Spec, options: EvolveOptions, parts: readonly Part[]): Evolved;
}

/** What the report needs to know of a dynamic, so that it knows none by name. */
export interface DynamicTraits {
  /** Whether shares are averages over time, and not the population at its last moment. */
  timeAveraged: boolean;
  /** Whether the population is nearly always of one type, so that a share is a share of time. */
  monomorphic?: boolean;
  /** Whether anyone may meet anyone, as against neighbours only. */
  wellMixed: boolean;
  /** The key of `evolve` that sets the length of a trajectory, where there is one. */
  durationKey?: string;
}

/** States and parts are plain data that survive a structured clone and msgpack. */
export interface Dynamic<Spec extends { dynamics: string }, State = unknown, Part = unknown> {
  /** A strict object whose `dynamics` is a literal: the name that scenarios use. */
  schema: z.ZodType<Spec> & z.core.$ZodTypeDiscriminable;
  traits: DynamicTraits;
  /** Refuses what cannot run on this table, by an InputError whose key starts with "evolve". */
  check(spec: Spec, payoffs: Payoffs): void;
  /** Roughly how many nanoseconds one job takes. */
  work(spec: Spec, payoffs: Payoffs): number;
  /** Runs checked tables of one shape. A result never depends on what else is in the batch. */
  evolveAll(jobs: readonly EvolveJob[], spec: Spec, options: EvolveOptions): Evolved[];
  parts?: Parts<Spec, State, Part>;
}
