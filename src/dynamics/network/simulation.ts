// Runs an update rule on a graph, and stops it wherever there is something to record. Neither stopping nor recording
// draws a number, so the result has the same bits however it is sliced or sampled.
import { Generator } from "../../math/generator.js";
import { dot, sum } from "../../math/sums.js";
import type { PayoffTable } from "../../table/table.js";
import { addScaled } from "../averages.js";
import type { EvolveJob, EvolveOptions } from "../dynamic.js";
import { emptySums, momentStep, momentsOf } from "../finite/averages.js";
import { startCounts, weightsOf } from "../finite/simulation.js";
import { batchEdges, type SimulationSpec, sampleSteps } from "../finite/spec.js";
import { closeBatch, closeRun, emptyStatistics, record } from "../finite/statistics.js";
import { firstRunOf, type RunTotals, seedOf } from "../finite/streams.js";
import { CopyTheBest } from "./best.js";
import { BirthDeath } from "./birth-death.js";
import { type Frames, planFrames, writeFrame } from "./frames.js";
import { LocalProcess } from "./local.js";
import { NetworkPopulation } from "./population.js";
import type { NetworkContext, NetworkProcess, ProcessState } from "./process.js";
import { earningOf, graphIn, type NetworkSpec, runsOf } from "./spec.js";
import { type Placement, placementOf, startTypes } from "./start.js";

/** The first part also has pictures of its first run. */
export interface NetworkTotals extends RunTotals {
  frames?: Frames;
}

/** What has been recorded so far, and how far the run under way has come in each list of steps. */
interface Records extends NetworkTotals {
  run: number;
  batch: number;
  sample: number;
  moment: number;
  frame: number;
}

export interface NetworkState {
  records: Records;
  generator: number[];
  process: ProcessState;
  types: Uint8Array;
  streams: Int32Array;
  marks: Float64Array;
  lags: Float64Array;
}

function processOf({ rule, payoffs }: NetworkSpec, context: NetworkContext): NetworkProcess {
  if (rule === "copy-the-best") return new CopyTheBest(context, payoffs);
  return rule === "birth-death" ? new BirthDeath(context) : new LocalProcess(context, rule);
}

/** How many steps of each run are looked at for the population's averages. A look costs about a sweep, so a short run takes few. */
export function momentsOnGraph({ rule }: NetworkSpec, runs: SimulationSpec): number {
  const sweeps = (runs.steps - runs.burnIn) / (rule === "copy-the-best" ? 1 : runs.size);
  return Math.min(momentsOf(runs), Math.ceil(sweeps / (runs.size > 1_000 ? 4 : 1)));
}

export class NetworkSimulation {
  readonly records: Records;
  private readonly runs: SimulationSpec;
  /** The runs of this part are those from `first` up to `end`. */
  private readonly first: number;
  private readonly end: number;
  private readonly moments: number;
  private readonly placement: Placement;
  readonly population: NetworkPopulation;
  private readonly generator: Generator;
  private readonly process: NetworkProcess;
  private readonly edges: number[];
  private readonly sampleSteps: number[];
  private readonly shown: number[];

  constructor(
    table: PayoffTable,
    private readonly job: EvolveJob,
    spec: NetworkSpec,
    private readonly options: EvolveOptions,
    part: number,
    saved?: NetworkState,
  ) {
    const graph = graphIn(spec);
    const { samples, rough } = options;
    const runs = runsOf(spec, graph.nodes);
    this.runs = runs;
    this.first = firstRunOf(runs, part);
    this.end = firstRunOf(runs, part + 1);
    this.moments = momentsOnGraph(spec, runs);
    this.edges = batchEdges(runs);
    this.sampleSteps = sampleSteps(runs.steps, samples);
    this.placement = placementOf(spec, graph, table.types);
    const population = new NetworkPopulation(graph, table, earningOf(spec));
    const generator = new Generator(saved?.generator ?? seedOf(job.seed, spec.dynamics, part));
    this.population = population;
    this.generator = generator;
    this.process = processOf(spec, { population, generator, mutation: table.types > 1 ? spec.mutation : 0 });
    const pictures =
      samples && !rough && part === 0
        ? planFrames(graph, table.types, (most) => sampleSteps(runs.steps, Math.min(most, samples)))
        : undefined;
    this.shown = pictures?.shown ?? [];
    if (saved) {
      this.records = structuredClone(saved.records);
      population.set(saved.types);
      for (const part of ["streams", "marks", "lags"] as const) population.memory[part].set(saved[part]);
      this.process.begin(saved.process);
      return;
    }
    population.memory.streams.set(seedOf(job.seed, "updates", part));
    const stats = emptyStatistics(table.types, this.sampleSteps.length);
    const place = { run: this.first, batch: 0, sample: 0, moment: 0, frame: 0 };
    this.records = { ...place, stats, averageSums: emptySums(), frames: pictures?.frames };
    this.begin();
  }

  get finished(): boolean {
    return this.records.run === this.end;
  }

  /** From 0 to 1. */
  get done(): number {
    return (this.records.run - this.first + this.process.step / (this.runs.steps + 1)) / (this.end - this.first);
  }

  save(): NetworkState {
    const { types, streams, marks, lags } = this.population.memory;
    const { records, generator, process } = this;
    const copies = { types: types.slice(), streams: streams.slice(), marks: marks.slice(), lags: lags.slice() };
    return { records, generator: generator.save(), process: process.save(), ...copies };
  }

  /** Goes on until about this many nodes have been updated or looked at. */
  advance(updates: number): void {
    const { records, process, population } = this;
    for (let left = updates; left > 0 && !this.finished; ) {
      const batch = this.edges[records.batch] - 1;
      const sample = this.sampleSteps[records.sample] ?? batch;
      const frame = records.frames?.steps[records.frame] ?? batch;
      const moment = momentStep(this.runs, records.run, records.moment, this.moments);
      const until = Math.min(batch, sample, frame, moment);
      left -= process.run(until, left);
      if (process.step < until) return;
      left -= population.graph.nodes / 4;
      if (until === this.sampleSteps[records.sample]) this.takeSample();
      if (records.frames?.steps[records.frame] === until)
        writeFrame(records.frames, records.frame++, this.shown, population.types);
      if (until === moment) this.takeMoment();
      if (until === batch) this.endBatch();
    }
  }

  private begin(): void {
    const { population, placement, generator, records, runs } = this;
    const { types } = population.table;
    const seed = this.options.seed ?? "";
    const free = { ...runs, size: runs.size - sum(placement.given) };
    population.set(startTypes(placement, startCounts(free, types, records.run, seed, generator), generator));
    const [first] = population.types;
    population.memory.marks.set([0, population.counts[first] === runs.size ? 0 : -1, first]);
    this.process.begin();
    const weights = weightsOf(runs, types, records.run, seed);
    addScaled(records.averageSums.startShares, weights, free.size / (runs.size * sum(weights)));
    addScaled(records.averageSums.startShares, placement.given, 1 / runs.size);
    addScaled(records.averageSums.start, this.means());
  }

  private means(): number[] {
    return this.population.meansOf(this.job.averaged ?? []);
  }

  private takeSample(): void {
    const { records, population } = this;
    const means = this.means();
    addScaled(records.stats.samples, population.counts, 1, records.sample * population.counts.length);
    addScaled(records.averageSums.path, means, 1, records.sample++ * means.length);
  }

  private takeMoment(): void {
    const { records, runs } = this;
    const { counts } = this.population;
    records.moment++;
    records.stats.squares += (dot(counts, counts) * (runs.steps - runs.burnIn)) / this.moments;
    addScaled(records.averageSums.end, this.means());
    addScaled(records.averageSums.shares, counts, 1 / runs.size);
  }

  private endBatch(): void {
    const { records, edges, population, runs } = this;
    const { counts, lags, marks } = population.memory;
    const [origin, fixedAt, fixedType] = marks;
    const held = edges[records.batch] - origin;
    const sums = Float64Array.of(...lags.map((lag, type) => Math.max(0, counts[type] * held + lag)), 0);
    if (records.batch > 0) closeBatch(records.stats, sums, edges, records.batch, runs.size);
    lags.fill(0);
    marks[0] = edges[records.batch++];
    if (records.batch < edges.length) return;
    closeRun(records.stats, counts, edges, runs.size);
    if (fixedAt >= 0) record(records.stats.fixations, fixedType, fixedAt);
    Object.assign(records, { run: records.run + 1, batch: 0, sample: 0, moment: 0 });
    if (!this.finished) this.begin();
  }
}
