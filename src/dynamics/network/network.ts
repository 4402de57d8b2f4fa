// Evolution on a graph as a dynamic: simulated, or solved where the graph is small.
import { graphSize } from "../../graphs/build.js";
import { componentsOf, type Graph } from "../../graphs/graph.js";
import type { PayoffTable } from "../../table/table.js";
import { averagerOf } from "../averages.js";
import type { Dynamic, Evolved, EvolveJob, EvolveOptions } from "../dynamic.js";
import { joinNotes } from "../evolution.js";
import { averagesOfRuns } from "../finite/averages.js";
import { resultOf } from "../finite/result.js";
import { totalRuns } from "../finite/spec.js";
import { slicedParts, streamCount, summed } from "../finite/streams.js";
import { checkExact, exactWork, solve } from "./exact.js";
import { neutralOnGraph } from "./selection.js";
import { momentsOnGraph, NetworkSimulation, type NetworkState, type NetworkTotals } from "./simulation.js";
import { checkNetwork, GRAPH_KEY, graphIn, type NetworkSpec, networkSchema, networkTable, runsOf } from "./spec.js";
import { placementOf } from "./start.js";

/** Roughly the nanoseconds that it takes to update one node, as if no step were idle. */
function updateCost({ graph, rule }: NetworkSpec, { groupSize }: PayoffTable): number {
  const { nodes, edges } = graphSize(graph, GRAPH_KEY);
  const reads = groupSize > 2 ? groupSize ** 3 : (2 * edges) / nodes;
  if (rule === "fermi" || rule === "copy-the-best") return 10 + 3 * reads;
  return (rule === "birth-death" ? 400 : 10) + reads * (4 + reads);
}

function graphNotes(graph: Graph): string[] {
  const components = componentsOf(graph);
  const apart = `The graph has ${components} components, and no type spreads from one to another.`;
  return components > 1 ? [...graph.notes, apart] : graph.notes;
}

function withNotes(evolved: Evolved, spec: NetworkSpec, { rough }: EvolveOptions): Evolved {
  return rough ? evolved : { ...evolved, ...joinNotes(...graphNotes(graphIn(spec)), evolved.note) };
}

function simulated(
  parts: readonly NetworkTotals[],
  job: EvolveJob,
  spec: NetworkSpec,
  options: EvolveOptions,
): Evolved {
  const table = networkTable(spec, job.payoffs);
  const runs = runsOf(spec, graphIn(spec).nodes);
  if (parts.length !== streamCount(runs)) throw new Error("The graph is not of the size that was planned.");
  const { stats, averageSums } = summed(parts);
  const [{ frames }] = parts;
  const start = spec.place ? averageSums.startShares : spec.start;
  // Random starts count as runs, since the list that stands for them here has none.
  const described = spec.place ? { ...runs, start, runs: totalRuns(runs) } : runs;
  const neighbourhood = { neutral: neutralOnGraph(table, spec), isPlaced: spec.place !== undefined };
  const evolved = resultOf(table, described, stats, options.samples, neighbourhood);
  const averager = averagerOf(job);
  if (averager && job.averaged)
    evolved.averages = averagesOfRuns(
      averageSums,
      runs,
      stats.runs.means,
      averager,
      job.averaged,
      momentsOnGraph(spec, runs),
    );
  return withNotes({ ...evolved, ...(frames && { frames }) }, spec, options);
}

/** An exact solution has one part, which is the result itself. */
type NetworkPart = NetworkTotals | Evolved;

export const network: Dynamic<NetworkSpec, NetworkState, NetworkPart> = {
  schema: networkSchema,
  traits: { timeAveraged: true, wellMixed: false, durationKey: "steps" },
  check(spec, payoffs) {
    checkNetwork(spec, payoffs);
    const table = networkTable(spec, payoffs);
    placementOf(spec, graphIn(spec), table.types);
    if (spec.exact) checkExact(spec, table);
  },
  work(spec, payoffs) {
    const table = networkTable(spec, payoffs);
    if (spec.exact) return exactWork(spec, table);
    const { nodes } = graphSize(spec.graph, GRAPH_KEY);
    const runs = runsOf(spec, nodes);
    const updates = runs.steps * (spec.rule === "copy-the-best" ? nodes : 1) + 4 * nodes + 100;
    return 100_000 + totalRuns(runs) * updates * updateCost(spec, table);
  },
  ...slicedParts<NetworkSpec, NetworkState, NetworkPart>({
    // The graph need not be built to know its size.
    count: (spec) => (spec.exact ? 1 : streamCount(runsOf(spec, graphSize(spec.graph, GRAPH_KEY).nodes))),
    advance(job, spec, options, part, state, budget) {
      const table = networkTable(spec, job.payoffs);
      if (spec.exact) return { result: withNotes(solve(table, job, spec), spec, options) };
      const simulation = new NetworkSimulation(table, job, spec, options, part, state);
      simulation.advance(Math.max(1, Math.floor(budget / updateCost(spec, table))));
      const { finished, records, done } = simulation;
      const progress = finished ? { result: records } : { state: simulation.save(), done };
      simulation.population.memory.release();
      return progress;
    },
    combine: (job, spec, options, parts) =>
      spec.exact ? (parts[0] as Evolved) : simulated(parts as NetworkTotals[], job, spec, options),
  }),
};
