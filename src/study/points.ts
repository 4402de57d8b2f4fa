// Works out points: the table, its evolution and its draws. A pure function of the scenario and the evidence.

import { LRUCache } from "lru-cache";
import type { MeasureSummary } from "../analysis/measure-summary.js";
import type { SocietySummary } from "../analysis/society.js";
import type { Averages, Evolved, EvolveJob, EvolveOptions } from "../dynamics/dynamic.js";
import type { Evolution } from "../dynamics/evolution.js";
import { evolveAll } from "../dynamics/evolve.js";
import { graphIn } from "../dynamics/network/spec.js";
import { boundTo, type EvolveSpec } from "../dynamics/registry.js";
import { selectionTable } from "../dynamics/replicator/regular.js";
import { otherStartNote, transientNote } from "../dynamics/sensitivity.js";
import { describeStructure } from "../dynamics/structure/structure.js";
import type { PayoffEstimator } from "../estimation/estimator.js";
import type { Evidence } from "../estimation/evidence.js";
import { createGame } from "../games/registry.js";
import { isGiven } from "../graphs/spec.js";
import type { LogEvidence } from "../logs/payoffs.js";
import { checkSetup } from "../players/check.js";
import { tableParams } from "../scenario/effects.js";
import { pathOf } from "../scenario/keys.js";
import { requireSameTypes } from "../scenario/origin.js";
import { type PointConfig, pointConfigsOf, type ScenarioData } from "../scenario/point.js";
import { keysSetBy } from "../scenario/sweep.js";
import type { StoredPoint } from "../snapshot/format.js";
import { isBimatrix, type Payoffs } from "../table/table.js";
import { verdictRule } from "../uncertainty/adaptive.js";
import { DEFAULT_DRAWS, type DrawOptions } from "../uncertainty/draws.js";
import { factorsOf, type TypeFactor } from "../uncertainty/factors.js";
import { historyRule } from "../uncertainty/histories/spec.js";
import { averagingJob, courseOf, pathOf as pathOver } from "../uncertainty/population.js";
import { summarisePosterior } from "../uncertainty/posterior.js";
import { type PopulationQuantity, QUANTITIES } from "../uncertainty/summary.js";
import { factorsByRole } from "../uncertainty/two-populations.js";

/** All that is needed to work out any point of a study, beside its evidence. */
export interface SweepSpec {
  /** Changes whenever the rest does. */
  id: string;
  data: ScenarioData;
  leftOut: string[];
  /** How many moments of each trajectory to give. Undefined for none. */
  samples?: number;
  /** The sets of types, such as all of one model, whose summed shares get bands. */
  groups: number[][];
  /** The factors of a log's types. A game's come from each point's own types. */
  factors?: TypeFactor[];
}

/** What a tournament comes to, as plain data with no text. */
export interface TournamentResult {
  id: string;
  /** Changes if and only if the rest does. */
  digest: string;
  /** Left out in the first release's snapshots, whose stored numbers follow its way of scoring rounds. */
  scoring?: 2;
  evidence?: Evidence | LogEvidence;
  measures?: MeasureSummary;
  society?: SocietySummary;
}

/** A point up to its payoff table. A run that only measures has none. */
export interface PointInput {
  config: PointConfig;
  tournament?: TournamentResult;
  table?: EstimatedTable;
}

interface EstimatedTable {
  estimator: PayoffEstimator;
  estimate: Payoffs;
}

/** How many payoffs are kept for points that share a table. */
const SHARED_PAYOFFS = 2_000_000;

export type PointInputs = (index: number, tournament: TournamentResult | undefined) => PointInput;

export function pointInputsOf({ data, leftOut }: SweepSpec): PointInputs {
  const configAt = pointConfigsOf(data, leftOut);
  const shared = tableParams(data);
  const tables = new LRUCache<string, EstimatedTable>({
    maxSize: SHARED_PAYOFFS,
    sizeCalculation: ({ estimate }) => Math.min(SHARED_PAYOFFS, 500 + payoffCount(estimate)),
  });
  const mayRename = data.design.axes
    .flatMap(keysSetBy)
    .some((key) => ["types", "table", "populations"].includes(String(pathOf(key, data.keys)[0])));
  const first = mayRename ? configAt(0).origin.types() : undefined;
  return (index, tournament) => {
    const config = configAt(index);
    const { origin } = config;
    if (config.evolve === undefined) return { config, tournament };
    if (origin.log)
      config.evolve = boundTo(
        config.evolve,
        () => (tournament?.evidence as LogEvidence | undefined)?.types ?? [],
        config.seed,
      );
    const key = shared && JSON.stringify([tournament?.digest, ...shared.map((param) => config.params[param])]);
    let table = key === undefined ? undefined : tables.get(key);
    if (table === undefined) {
      // Only some points of a large sweep were checked before it began.
      if (origin.tournament) checkSetup(origin.tournament.entered);
      if (first) requireSameTypes(first, origin.types(), config.params);
      const estimator = origin.estimator(tournament?.evidence, tournament && !tournament.scoring);
      table = { estimator, estimate: estimator.estimate() };
      if (key !== undefined) tables.set(key, table);
    }
    return { config, tournament, table };
  };
}

export function payoffCount(payoffs: Payoffs): number {
  return isBimatrix(payoffs) ? 2 * payoffs.rowPayoffs.length : payoffs.payoffs.length;
}

/**
 * What the dynamics need for a point. Streams are named by the seed and not by the point's place in a sweep, so a
 * point has the same bits in any sweep and on its own, and neighbours differ by their params and not by chance.
 */
export function evolutionOf(input: PointInput, samples?: number): [EvolveJob, EvolveSpec, EvolveOptions] {
  const seed = String(input.config.seed);
  const { estimator, estimate: payoffs } = input.table as EstimatedTable;
  // On a graph the shares do not say who meets whom, so the figures of welfare and cooperation need the run's own means.
  const isShown = samples !== undefined && (input.config.evolve?.dynamics === "network" || isTreatment(input));
  const isAveraged = drawCountOf(input) > 0 || isShown;
  const job = isAveraged ? averagingJob(payoffs, estimator.cooperation()?.payoffs, seed) : { payoffs, seed };
  return [job, input.config.evolve as EvolveSpec, { seed, samples }];
}

/** Whether every param is a name, as a variant or a mechanism is. Such points are ranked by their cooperation. */
function isTreatment({ config }: PointInput): boolean {
  const values = Object.values(config.params);
  return values.length > 0 && values.every((value) => typeof value !== "number");
}

function drawCountOf({ config, table }: PointInput): number {
  return config.draws ?? (table?.estimator.uncertain ? DEFAULT_DRAWS : 0);
}

/** What `planDraws` and `summarisePosterior` take to make the very draws that the point's results rest on. */
export function drawsOf(
  input: PointInput,
  sweep: Pick<SweepSpec, "factors">,
): [PayoffEstimator, EvolveSpec, DrawOptions] {
  const { seed, origin, evolve } = input.config;
  const { tournament } = origin;
  const rule = tournament?.histories
    ? historyRule(tournament.histories, tournament.setup)
    : tournament?.adaptive && verdictRule(tournament.adaptive, tournament.matches);
  const factors = !tournament
    ? sweep.factors
    : tournament.byRole
      ? factorsByRole(tournament.setup.types, createGame(tournament.setup.game).roles)
      : factorsOf(tournament.setup.types);
  const options = { draws: drawCountOf(input), seed: String(seed), factors, ...rule };
  return [(input.table as EstimatedTable).estimator, evolve as EvolveSpec, options];
}

/** Evolves points in as few batches as their configs allow. */
function evolveInputs(inputs: readonly PointInput[], samples: number | undefined): Evolved[] {
  const evolved: Evolved[] = new Array(inputs.length);
  const sizeOf = ({ table }: PointInput): number => payoffCount((table as EstimatedTable).estimate);
  for (let left = Array.from(inputs.keys()); left.length > 0; ) {
    const first = inputs[left[0]];
    const [{ evolve, seed }, size] = [first.config, sizeOf(first)];
    // Configs with equal `evolve` share one object.
    const isAlike = (at: number): boolean =>
      inputs[at].config.evolve === evolve && inputs[at].config.seed === seed && sizeOf(inputs[at]) === size;
    const batch = left.filter(isAlike);
    const evolutions = batch.map((at) => evolutionOf(inputs[at], samples));
    const [[, spec, options]] = evolutions;
    const jobs = evolutions.map(([job]) => job);
    evolveAll(jobs, spec, options).forEach((result, place) => {
      evolved[batch[place]] = result;
    });
    left = batch.length === left.length ? [] : left.filter((at) => !isAlike(at));
  }
  return evolved;
}

function pointOf({ config: { index, params }, tournament }: PointInput): StoredPoint {
  return {
    index,
    params,
    play: tournament?.id,
    ...(tournament?.measures && { measures: tournament.measures }),
    ...(tournament?.society && { society: tournament.society }),
  };
}

function pathsOf(averages: Averages): Partial<Record<PopulationQuantity, Float64Array>> {
  const known = QUANTITIES.filter((quantity) => courseOf(quantity, averages));
  return Object.fromEntries(known.map((quantity) => [quantity, pathOver(quantity, averages)]));
}

/** All but the paths. A rest pattern would take several times as long. */
function evolutionIn(evolved: Evolved): Evolution {
  const evolution: Record<string, unknown> = {};
  for (const key in evolved) {
    const value = evolved[key as keyof Evolved];
    if (value !== undefined && key !== "trajectory" && key !== "averages" && key !== "frames") evolution[key] = value;
  }
  return evolution as unknown as Evolution;
}

function finish(input: PointInput, evolved: Evolved, sweep: SweepSpec): StoredPoint {
  const { samples, groups } = sweep;
  const { trajectory, averages, frames } = evolved;
  const evolution = evolutionIn(evolved);
  const { config } = input;
  const { equilibria } = config;
  const spec = config.evolve as EvolveSpec;
  const { estimator, estimate } = input.table as EstimatedTable;
  const point = pointOf(input);
  point.table = estimate;
  point.evolution = evolution;
  const seed = String(config.seed);
  const draws = drawCountOf(input);
  if (draws > 0) {
    const [, , options] = drawsOf(input, sweep);
    point.certainty = summarisePosterior(estimator, spec, { ...options, samples, groups, evolved });
  } else if (averages && isTreatment(input)) {
    point.means = { cooperation: courseOf("cooperation", averages), welfare: courseOf("welfare", averages) };
  }
  if (samples !== undefined) {
    point.trajectory = trajectory;
    point.cooperation = estimator.cooperation();
    if (frames) point.network = { frames, ...(averages && pathsOf(averages)) };
  }
  const notes = [...estimator.notes()];
  // A verdict's note says these itself. A sweep too large to keep its trajectories is spared the further runs.
  if (draws === 0 && samples !== undefined && !isBimatrix(estimate) && evolution.outcome !== "cycle") {
    const checks = [transientNote, otherStartNote];
    notes.push(...checks.flatMap((check) => check(spec, estimate, seed, evolution) ?? []));
  }
  // In a sweep the run's own notes are read, and seldom each point's.
  if (spec.dynamics === "network" && isGiven(spec.graph) && Object.keys(config.params).length > 0)
    notes.push(...graphIn(spec).notes);
  if (equilibria && spec.dynamics === "network")
    notes.push("Invasions, equilibria and basins are those of a well-mixed population, and not of the graph.");
  if (notes.length > 0) point.notes = notes;
  const caveats = estimator.caveats?.() ?? [];
  if (caveats.length > 0) point.caveats = caveats;

  if (equilibria)
    point.structure = describeStructure(
      spec.dynamics === "replicator" ? selectionTable(spec, estimate) : estimate,
      equilibria,
      seed,
    );
  return point;
}

/** The finished points. `evolved` gives their evolutions if those were run apart, as long ones are. */
export function computePoints(
  inputs: readonly PointInput[],
  sweep: SweepSpec,
  evolved?: readonly Evolved[],
): StoredPoint[] {
  if (inputs[0]?.table === undefined) return inputs.map(pointOf);
  const ends = evolved ?? evolveInputs(inputs, sweep.samples);
  return inputs.map((input, place) => finish(input, ends[place], sweep));
}
