// The cells whose players all have no model: solved exactly where the chain allows it, and simulated where not.

import { binaryActions } from "../../games/decisions.js";
import { stream } from "../../math/random.js";
import type { RoundWeighting } from "../../play/horizon.js";
import { pooledCopy } from "../../support/arrays.js";
import { extended } from "../../support/extended.js";
import { memoizeLast } from "../../support/memoize.js";
import { sharedCells } from "../../support/shared-loop.js";
import { compositionCount } from "../../table/compositions.js";
import { emptyTable, type PayoffTable } from "../../table/table.js";
import { groupsFrom, namesAt, placesOf, roleAssignmentsOf } from "../../tournament/groups.js";
import { type DrawnTable, simulationNote } from "../estimator.js";
import type { TableEstimator } from "../recorded.js";
import { type Machines, memoryOneChances, type TypeAutomata } from "./automata.js";
import { chainOf, type MatchChain, REWARDS, shapesOf, solveChain, solveWork } from "./chain.js";
import { fillPairs, pairRewards, type Rewards } from "./memory-one.js";
import { cellSimulation } from "./simulate.js";

interface CellGroup {
  members: number[];
  places: number[];
}

/** The types whose pairs take the short way for one round of memory. */
interface Pairs {
  types: number[];
  payoffs: Rewards;
  cooperation: Rewards;
}

/** How each cell is to be had. It holds for every constant continuation. */
interface CellMethods {
  pairs?: Pairs;
  /** A chain for each role assignment of the roles. */
  solved: (CellGroup & { chains: MatchChain[]; hasProfile: boolean })[];
  tooLarge: CellGroup[];
}

/** The moves, over all players, that chains may hold: in one cell at least and at most, and in a table. */
const CHAIN_MOVES = { least: 2_000, most: 400_000, table: 8_000_000 };
/** In a cell of a game with a stock, where a round that rations it takes about a millisecond to pay exactly. */
const STOCK_MOVES = 10_000;
/** The same for nominal nanoseconds of simulation. */
const SIMULATION_WORK = { least: 1e6, most: 2e8, table: 1e10 };

function shareOf({ least, most, table }: typeof CHAIN_MOVES, cells: number): number {
  return Math.min(most, Math.max(least, table / cells));
}

const cellMethodsOf = memoizeLast((automata: TypeAutomata, noise: number, rounds: number): CellMethods => {
  const { game, types, scripted, machines } = automata;
  const actions = binaryActions(game);
  const short = scripted.filter((type) => machines[type].memoryOne);
  const pairs = actions && short.length > 0 ? { types: short, ...pairRewards(game, actions) } : undefined;
  const plan: CellMethods = { pairs, solved: [], tooLarge: [] };
  if (short.length === scripted.length) return plan;
  const shapes = shapesOf(automata);
  const moves = shareOf(CHAIN_MOVES, compositionCount(scripted.length, game.players));
  const steps = (game.stock ? Math.min(moves, STOCK_MOVES) : moves) / game.players;
  for (const members of groupsFrom(scripted, game.players)) {
    if (members.every((type) => machines[type].memoryOne)) continue;
    const { present, places } = placesOf(members, types.length);
    const chains = roleAssignmentsOf(game, members).map((seats) =>
      chainOf(automata, shapes, seats, present, noise, { rounds, steps }),
    );
    const hasProfile = present.some((type) => types[type].source === "profile");
    if (chains.every((chain) => chain !== undefined)) plan.solved.push({ members, places, chains, hasProfile });
    else plan.tooLarge.push({ members, places });
  }
  return plan;
});

const simulatedCells = memoizeLast(
  (
    plan: CellMethods,
    automata: TypeAutomata,
    noise: number,
    weighting: RoundWeighting,
    seed: number,
    isShared: boolean,
  ) => {
    const work = shareOf(SIMULATION_WORK, plan.tooLarge.length);
    const simulations = plan.tooLarge.map(({ members }) =>
      cellSimulation(automata, members, { noise, weighting, seed, work }),
    );
    const played = sharedCells(simulations, isShared ? work * simulations.length : 0, ({ play }) => play());
    return plan.tooLarge.map((group, i) => ({ ...group, cell: simulations[i].cellFrom(played[i]) }));
  },
);

function put(table: Float64Array, places: readonly number[], values: ArrayLike<number>): void {
  for (let k = 0; k < places.length; k++) table[places[k]] = values[k];
}

function copyOf({ types, groupSize, payoffs, cooperation }: DrawnTable): DrawnTable {
  return { types, groupSize, payoffs: pooledCopy(payoffs), cooperation: cooperation && pooledCopy(cooperation) };
}

/** Cells with a live player are left at 0. `seed` names the simulations, if there are any. */
export function scriptedEstimator(
  automata: TypeAutomata,
  noise: number,
  weighting: RoundWeighting,
  seed: number,
  isShared = false,
): TableEstimator {
  const { game, types, machines } = automata;
  const plan = cellMethodsOf(
    automata,
    noise,
    typeof weighting === "number" ? Number.POSITIVE_INFINITY : weighting.length,
  );
  const { pairs, solved } = plan;
  const simulated = plan.tooLarge.length > 0 ? simulatedCells(plan, automata, noise, weighting, seed, isShared) : [];
  const varying = solved.filter(({ hasProfile }) => hasProfile);
  const error = simulated.reduce((most, { cell }) => Math.max(most, cell.error), 0);

  /** For each of the group's types, one of a step's rewards as a mean over the role assignments. */
  function reader({ places, chains }: CellMethods["solved"][number], players: Machines): (reward: number) => number[] {
    const means = chains.map((chain) => solveChain(chain, players, weighting));
    return (reward) =>
      places.map((_, k) => means.reduce((sum, mean) => sum + mean[k * REWARDS + reward], 0) / means.length);
  }

  function solvePairs(of: Pairs, chances: Float64Array, payoffs: Float64Array, rates?: Float64Array): void {
    const targets = [{ matrix: payoffs, rewards: of.payoffs }];
    if (rates) targets.push({ matrix: rates, rewards: of.cooperation });
    fillPairs(targets, chances, of.types, noise, weighting);
  }

  /** Fills in the `rates` of cooperation too, if they are given. */
  function solveInto(
    table: PayoffTable,
    groups: CellMethods["solved"],
    players: Machines,
    rates?: Float64Array,
  ): PayoffTable {
    if (pairs) solvePairs(pairs, memoryOneChances(players), table.payoffs, rates);
    for (const group of groups) {
      const read = reader(group, players);
      put(table.payoffs, group.places, read(0));
      if (!rates) continue;
      const asked = read(2);
      const cooperation = read(1).map((cooperated, k) => cooperated / asked[k]);
      put(rates, group.places, cooperation);
    }
    return table;
  }

  function estimate(withCooperation = false): DrawnTable {
    const table = emptyTable(types.length, game.players);
    const cooperation = withCooperation ? table.payoffs.map(() => Number.NaN) : undefined;
    solveInto(table, solved, machines, cooperation);
    for (const { places, cell } of simulated) {
      put(table.payoffs, places, cell.payoffs);
      if (cooperation) put(cooperation, places, cell.cooperation);
    }
    return cooperation ? extended(table, { cooperation }) : table;
  }

  return {
    uncertain: automata.uncertain || error > 0,
    // No match can pay the whole of a stock in every round.
    span: game.stock ? undefined : game.range[1] - game.range[0],
    drawWork:
      varying.reduce((sum, { chains }) => chains.reduce((work, chain) => work + solveWork(chain, weighting), sum), 0) +
      simulated.reduce((sum, { cell }) => sum + cell.drawWork, 0),
    estimate: () => estimate(),
    observed: () => solveInto(estimate(), varying, automata.observed),
    sampler(drawSeed, withCooperation) {
      const fixed = estimate(withCooperation);
      if (pairs && automata.chanceSampler && varying.length + simulated.length === 0) {
        const drawChances = automata.chanceSampler(drawSeed);
        const drawPairs = (): DrawnTable => {
          const table = copyOf(fixed);
          solvePairs(pairs, drawChances(), table.payoffs, table.cooperation);
          return table;
        };
        return Object.assign(drawPairs, { skip: drawChances });
      }
      const drawMachines = automata.sampler(drawSeed);
      const streamsOf = (name: string) =>
        simulated.map(({ members }) => stream(drawSeed, name, namesAt(members, types)));
      const [streams, splits] = [streamsOf("cell"), streamsOf("cell cooperation")];
      const draw = (): DrawnTable => {
        const drawn = drawMachines();
        const table = copyOf(fixed);
        const { cooperation } = table;
        if (automata.uncertain) solveInto(table, varying, drawn, cooperation);
        for (let i = 0; i < simulated.length; i++) {
          const { places, cell } = simulated[i];
          put(table.payoffs, places, cell.draw(drawn, streams[i]));
          if (cooperation) put(cooperation, places, cell.drawnCooperation({ random: splits[i], unreached: 0 }));
        }
        return table;
      };
      return simulated.length > 0 ? draw : Object.assign(draw, { skip: drawMachines });
    },
    cooperation() {
      const { cooperation, ...table } = estimate(true);
      return cooperation?.some((rate) => !Number.isNaN(rate)) ? { ...table, payoffs: cooperation } : undefined;
    },
    notes: () =>
      simulated.length > 0
        ? [simulationNote(simulated.length, compositionCount(types.length, game.players), error)]
        : [],
  };
}
