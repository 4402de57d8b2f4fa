// The keys of evolution on a graph, and what they must satisfy on a given table.
import * as z from "zod";
import { graphOf, graphSize } from "../../graphs/build.js";
import { componentsOf, degreeOf, type Graph } from "../../graphs/graph.js";
import { graphSchema, isRandom, nodeSchema } from "../../graphs/spec.js";
import { flag, numeric, probability, whole } from "../../input/fields.js";
import { extent } from "../../math/sums.js";
import { InputError } from "../../support/errors.js";
import { requireWithin } from "../../support/limits.js";
import type { Payoffs, PayoffTable } from "../../table/table.js";
import { MUTATION_HELP, populationKeys, populationTable, requireSelectionFits } from "../finite/keys.js";
import {
  checkSimulation,
  MOST_RUNS,
  MOST_STEPS,
  type SimulationSpec,
  STREAMS_HELP,
  streamsKey,
  totalRuns,
} from "../finite/spec.js";
import { startKey } from "../start.js";
import type { Earning } from "./population.js";

export const GRAPH_KEY = ["evolve", "graph"];
/** A node's type takes one byte. */
const MOST_TYPES = 256;
/** The kernel has room to sort this many co-players. */
const MOST_PLAYERS = 2_048;

/** By default a stream has about this many updates, which are worth a thread. */
const STREAMS = { updates: 1e7, most: 64 };

export const payoffsKey = z
  .enum(["averaged", "accumulated"])
  .default("averaged")
  .describe("Whether a node earns the mean of its games, or their sum.");

const placement = z.union(
  [
    z.array(nodeSchema),
    z.strictObject({ hubs: whole(0).describe("This many of the nodes with the most neighbours.") }),
    z.strictObject({ random: whole(0).describe("This many nodes, drawn afresh for each run.") }),
  ],
  { error: "Give a list of nodes, { hubs: N } or { random: N }." },
);

export const networkSchema = z.strictObject({
  dynamics: z.literal("network").describe("Individuals on the nodes of a graph, who play and copy their neighbours."),
  graph: graphSchema,
  rule: z
    .enum(["death-birth", "birth-death", "imitation", "fermi", "copy-the-best"])
    .default("death-birth")
    .describe("How a node comes to take a neighbour's type."),
  payoffs: payoffsKey,
  selfInteraction: flag().default(false).describe("Whether each node also plays itself."),
  selection: populationKeys.selection,
  mutation: probability().default(0.01).describe(MUTATION_HELP),
  steps: whole(1, MOST_STEPS)
    .optional()
    .describe("Updates in a run, idle ones included. By default 100 sweeps, or 100,000 updates if that is more."),
  sweeps: numeric(z.number().gt(0))
    .optional()
    .describe("The length of a run in updates for each node, in place of `steps`."),
  burnIn: whole(0, MOST_STEPS).optional().describe("How many of the first steps the averages leave out."),
  burnInSweeps: numeric(z.number().min(0)).optional().describe("The same in sweeps, in place of `burnIn`."),
  runs: whole(1, MOST_RUNS).default(10).describe("Independent runs from each start."),
  streams: streamsKey.describe(`${STREAMS_HELP} By default, one for every ten million updates, up to 64.`),
  start: startKey,
  place: z
    .record(z.string(), placement)
    .optional()
    .describe("Puts types, by name, on chosen nodes at the start. `start` fills the rest."),
  exact: flag().default(false).describe("Solves a small graph, in place of simulating it."),
});

export interface NetworkSpec extends z.output<typeof networkSchema> {
  /** The names of the table's types, which `place` needs. No scenario key: `inStudy` sets it. */
  typeNames?: readonly string[];
}

/** The spec with what only its study knows: the names of the types, and the seed that picks a random graph. */
export function inStudy(spec: NetworkSpec, typeNames: readonly string[], seed: number): NetworkSpec {
  const graph = isRandom(spec.graph) ? ({ seed, ...spec.graph } as NetworkSpec["graph"]) : spec.graph;
  // An exact solution has no runs for draws to cut, and no start that could leave a type out.
  return { ...spec, graph, typeNames, ...(spec.exact && { runs: 1, start: "uniform" }) };
}

export function refuse(message: string, ...key: (string | number)[]): never {
  throw new InputError(message, ["evolve", ...key]);
}

export const graphIn = ({ graph }: NetworkSpec): Graph => graphOf(graph, "1", GRAPH_KEY);

/** Copy-the-best only ranks payoffs, so selection plays no part in it. */
export function earningOf({ payoffs, selfInteraction, selection, rule }: NetworkSpec): Earning {
  return { payoffs, selfInteraction, selection: rule === "copy-the-best" ? 1 : selection };
}

/** The runs on this many nodes, as those of a well-mixed population are described. */
export function runsOf(spec: NetworkSpec, size: number): SimulationSpec {
  const { dynamics, selection, mutation, runs, start, sweeps, burnInSweeps = 0 } = spec;
  // Under copy-the-best one step updates every node.
  const sweep = spec.rule === "copy-the-best" ? 1 : size;
  const usual = sweep === 1 ? 100 : Math.max(100_000, 100 * sweep);
  const steps = spec.steps ?? (sweeps === undefined ? usual : Math.max(1, Math.round(sweeps * sweep)));
  const burnIn = spec.burnIn ?? Math.round(burnInSweeps * sweep);
  const simulation = { dynamics, size, selection, mutation, runs, start, steps, burnIn };
  const updates = (totalRuns(simulation) * steps * size) / sweep;
  const usualStreams = Math.min(STREAMS.most, Math.ceil(updates / STREAMS.updates));
  return { ...simulation, streams: spec.streams ?? usualStreams };
}

/** A mutant cannot reach another component, so it cannot take over. */
export function requireConnected(graph: Graph, what: string, key: readonly string[]): void {
  const components = componentsOf(graph);
  if (components === 1) return;
  throw new InputError(`${what} needs a connected graph, and this one has ${components} components.`, key);
}

function checkGroups({ selfInteraction }: NetworkSpec, graph: Graph, players: number): void {
  requireWithin(players, MOST_PLAYERS, "players in a group on a graph", GRAPH_KEY);
  const rule = `In a game of ${players} players each node hosts a group of itself and its neighbours`;
  if (selfInteraction) refuse(`${rule}, so leave this out.`, "selfInteraction");
  if (graph.weights) refuse(`${rule}, so edges can have no weights. Set weighted: false.`, "graph");
  for (let node = 0; node < graph.nodes; node++) {
    const degree = degreeOf(graph, node);
    if (degree === players - 1) continue;
    const name = graph.names?.[node] ?? node;
    refuse(`${rule}, so each needs ${players - 1} of them, and node ${name} has ${degree}.`, "graph");
  }
}

export function networkTable(spec: NetworkSpec, payoffs: Payoffs): PayoffTable {
  return populationTable({ dynamics: spec.dynamics, selection: 0, size: Number.MAX_SAFE_INTEGER }, payoffs);
}

export function checkNetwork(spec: NetworkSpec, payoffs: Payoffs): void {
  const table = networkTable(spec, payoffs);
  graphSize(spec.graph, GRAPH_KEY);
  requireWithin(table.types, MOST_TYPES, "types on a graph", ["evolve", "dynamics"]);
  if (spec.steps !== undefined && spec.sweeps !== undefined) refuse("Give steps or sweeps, not both.", "sweeps");
  if (spec.burnIn !== undefined && spec.burnInSweeps !== undefined)
    refuse("Give burnIn or burnInSweeps, not both.", "burnInSweeps");
  const graph = graphIn(spec);
  if (table.groupSize > 2) checkGroups(spec, graph, table.groupSize);
  if (spec.payoffs === "accumulated" && spec.rule !== "copy-the-best") {
    // A sum feels the size of the payoffs, and not only their range.
    const size = graph.nodes * (graph.weights ? extent(graph.weights)[1] : 1);
    requireSelectionFits({ ...spec, size }, Float64Array.of(0, ...extent(table.payoffs)));
  }
  const runs = runsOf(spec, graph.nodes);
  requireWithin(runs.steps, MOST_STEPS, "steps", ["evolve", "sweeps"]);
  checkSimulation(
    { ...runs, ...(spec.exact && { burnIn: 0 }), ...(spec.rule === "copy-the-best" && { selection: 0 }) },
    table,
  );
}
