// Runs a process event by event. It can stop between any two events, and neither stopping nor sampling draws a number
// or regroups a sum, so the result has the same bits however it is sliced or sampled.
import { Generator } from "../../math/generator.js";
import { dirichlet, stream } from "../../math/random.js";
import { sum } from "../../math/sums.js";
import type { PayoffTable } from "../../table/table.js";
import { type Averager, addScaled } from "../averages.js";
import type { EvolveOptions } from "../dynamic.js";
import { type AverageSums, emptySums, momentStep } from "./averages.js";
import { fitnessIn, linearFitnessIn } from "./fitness.js";
import { Population } from "./population.js";
import type { Process, ProcessContext } from "./process.js";
import { batchEdges, type SimulationSpec, sampleSteps } from "./spec.js";
import { closeBatch, closeRun, emptyStatistics, type RunStatistics, record } from "./statistics.js";
import { firstRunOf, seedOf } from "./streams.js";

/** The weights that run number `run` starts from. */
export function weightsOf(
  { start, runs }: SimulationSpec,
  types: number,
  run: number,
  seed: string,
): ArrayLike<number> {
  if (Array.isArray(start)) {
    const largest = Math.max(...start);
    return start.map((weight) => weight / largest);
  }
  const equal = new Array<number>(types).fill(1);
  return start === "uniform" ? equal : dirichlet(stream(seed, "start", Math.floor(run / runs)), equal);
}

/**
 * Whole counts for a run's start. They are rounded by systematic sampling, so each type's mean count is exactly its
 * share of the population, and no type gains by its place in the list.
 */
export function startCounts(
  spec: SimulationSpec,
  types: number,
  run: number,
  seed: string,
  generator: Generator,
): number[] {
  const weights = Array.from(weightsOf(spec, types, run, seed));
  const total = sum(weights);
  const offset = generator.uniform();
  let passed = 0;
  let placed = 0;
  return weights.map((weight) => {
    passed += weight;
    const exact = (passed / total) * spec.size;
    const before = placed;
    placed = Math.abs(exact - Math.round(exact)) < 1e-8 ? Math.round(exact) : Math.floor(exact + offset);
    return placed - before;
  });
}

/** Where the run under way stands. */
interface RunPosition {
  run: number;
  /** The step that brought the present counts about. */
  step: number;
  batch: number;
  sample: number;
  moment: number;
  fixed: boolean;
}

export interface SimulationState {
  place: RunPosition;
  generator: number[];
  counts: number[];
  sums: number[];
  /** Checkpoints store it under this key. */
  ledger: RunStatistics;
  averageSums: AverageSums;
}

export class Simulation {
  readonly stats: RunStatistics;
  readonly averageSums: AverageSums;
  private place: RunPosition;
  /** The runs of this part are those from `first` up to `end`. */
  private readonly first: number;
  private readonly end: number;
  private readonly edges: number[];
  private readonly sampleSteps: number[];
  private readonly population: Population;
  private readonly generator: Generator;
  private readonly process: Process;
  /** Each type's counts summed over the batch under way, and then the squared counts. */
  private readonly sums: Float64Array;

  constructor(
    table: PayoffTable,
    seed: string,
    private readonly spec: SimulationSpec,
    private readonly options: EvolveOptions,
    processIn: (context: ProcessContext) => Process,
    part: number,
    saved?: SimulationState,
    private readonly averager?: Averager,
  ) {
    this.first = firstRunOf(spec, part);
    this.end = firstRunOf(spec, part + 1);
    this.edges = batchEdges(spec);
    this.sampleSteps = sampleSteps(spec.steps, options.samples);
    this.population = new Population(table.types, spec.size);
    this.generator = new Generator(saved?.generator ?? seedOf(seed, spec.dynamics, part));
    this.process = processIn({
      population: this.population,
      fitness: (spec.fitness === "linear" ? linearFitnessIn : fitnessIn)(table, spec.selection, this.population),
      generator: this.generator,
      // A lone type has nothing to mutate to.
      mutation: table.types > 1 ? spec.mutation : 0,
    });
    this.sums = saved ? Float64Array.from(saved.sums) : new Float64Array(table.types + 1);
    this.stats = saved ? structuredClone(saved.ledger) : emptyStatistics(table.types, this.sampleSteps.length);
    this.averageSums = saved ? structuredClone(saved.averageSums) : emptySums();
    this.place = saved ? { ...saved.place } : this.begin(this.first);
    if (saved) this.population.set(saved.counts);
  }

  /** From 0 to 1, which it reaches only when the last run has ended. */
  get done(): number {
    return Math.min(
      1,
      (this.place.run - this.first + this.place.step / (this.spec.steps + 1)) / (this.end - this.first),
    );
  }

  get finished(): boolean {
    return this.place.run === this.end;
  }

  save(): SimulationState {
    const { place, stats, averageSums, generator } = this;
    const counts = Array.from(this.population.counts);
    return { place, ledger: stats, averageSums, counts, generator: generator.save(), sums: Array.from(this.sums) };
  }

  advance(events: number): void {
    for (let left = events; left > 0 && !this.finished; ) left -= this.follow(left);
  }

  private begin(run: number): RunPosition {
    const { population, spec, options, generator, averager, averageSums } = this;
    population.set(startCounts(spec, population.types, run, options.seed ?? "", generator));
    if (averager && run < this.end) {
      const weights = weightsOf(spec, population.types, run, options.seed ?? "");
      addScaled(averageSums.startShares, weights, 1 / sum(weights));
      addScaled(averageSums.start, averager.mixed(this.shares(), spec.size));
    }
    return { run, step: 0, batch: 0, sample: 0, moment: 0, fixed: false };
  }

  private shares(): number[] {
    return Array.from(this.population.counts, (count) => count / this.spec.size);
  }

  /** Counts the present state at every moment and sample step before `until`. */
  private average(averager: Averager, until: number): void {
    const { place, spec, averageSums } = this;
    const shares = this.shares();
    const means = averager.mixed(shares, spec.size);
    const first = place.moment;
    while (momentStep(spec, place.run, place.moment) < until) place.moment++;
    addScaled(averageSums.end, means, place.moment - first);
    addScaled(averageSums.shares, shares, place.moment - first);
    for (let row = place.sample; averager.overTime && this.sampleSteps[row] < until; row++) {
      addScaled(averageSums.path, means, 1, row * means.length);
    }
  }

  /** Takes the run under way on by at most this many events, and gives how many it took. */
  private follow(events: number): number {
    const { place, population, generator, process } = this;
    let mark = this.nextMark();
    for (let event = 1; event <= events; event++) {
      if (population.kinds === 1 && !place.fixed) {
        place.fixed = true;
        record(this.stats.fixations, population.present[0], place.step);
      }
      const next = place.step + 1 + generator.failures(process.activity());
      if (next < mark) this.hold(next - place.step);
      else {
        this.holdAcrossMarks(next);
        if (next > this.spec.steps) {
          closeRun(this.stats, population.counts, this.edges, population.size);
          this.place = this.begin(place.run + 1);
          return event;
        }
        mark = this.nextMark();
      }
      process.act();
      place.step = next;
    }
    return events;
  }

  /** The first step at which an event finds a batch to close or a sample to take. */
  private nextMark(): number {
    const { run, batch, sample, moment } = this.place;
    const looked = this.averager ? momentStep(this.spec, run, moment) : Number.POSITIVE_INFINITY;
    return Math.min(this.edges[batch], looked + 1, (this.sampleSteps[sample] ?? Number.POSITIVE_INFINITY) + 1);
  }

  private hold(steps: number): void {
    const { sums } = this;
    const { counts, present, kinds, types } = this.population;
    let squares = 0;
    for (let k = 0; k < kinds; k++) {
      const held = counts[present[k]] * steps;
      sums[present[k]] += held;
      squares += held * counts[present[k]];
    }
    sums[types] += squares;
  }

  private holdAcrossMarks(until: number): void {
    const { place, edges, stats } = this;
    const { counts, types, size } = this.population;
    if (this.averager) this.average(this.averager, until);
    for (; place.sample < this.sampleSteps.length && this.sampleSteps[place.sample] < until; place.sample++) {
      for (let type = 0; type < types; type++) stats.samples[place.sample * types + type] += counts[type];
    }
    let from = place.step;
    for (; place.batch < edges.length && edges[place.batch] <= until; place.batch++) {
      this.hold(edges[place.batch] - from);
      if (place.batch > 0) closeBatch(stats, this.sums, edges, place.batch, size);
      this.sums.fill(0);
      from = edges[place.batch];
    }
    if (place.batch < edges.length) this.hold(until - from);
  }
}
