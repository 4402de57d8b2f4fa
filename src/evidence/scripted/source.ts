// The cells whose players all have no model: solved exactly where the chain allows it, and simulated where not.
import { binaryActions } from "../../games/decisions.js";
import { stream } from "../../math/random.js";
import { compositionCount } from "../../table/compositions.js";
import { emptyTable, type PayoffTable } from "../../table/table.js";
import { castingsOf, groupsFrom, placesOf } from "../groups.js";
import type { PopulationSource } from "../recorded.js";
import { remembering } from "../remember.js";
import { simulationNote } from "../source.js";
import { type Chain, chainOf, REWARDS, shapesOf } from "./chain.js";
import { fillPairs, pairRewards, type Rewards } from "./memory-one.js";
import type { Machines, Roster } from "./roster.js";
import type { Schedule } from "./schedule.js";
import { simulatedCell } from "./simulated-cell.js";
import { solveChain, solveWork } from "./solve.js";

interface Group {
  members: number[];
  places: number[];
}

/** How each cell is to be had. It holds for every constant continuation. */
interface Plan {
  /** The types whose pairs take the short way for one round of memory. */
  pairs?: { types: number[]; payoffs: Rewards; cooperation: Rewards };
  /** A chain for each casting of the roles. */
  solved: (Group & { chains: Chain[]; hasProfile: boolean })[];
  tooLarge: Group[];
}

/** The moves, over all players, that chains may hold: in one cell at least and at most, and in a table. */
const CHAIN_MOVES = { least: 2_000, most: 400_000, table: 8_000_000 };
/** The same for nominal nanoseconds of simulation. */
const SIMULATION_WORK = { least: 1e6, most: 2e8, table: 1e10 };

function shareOf({ least, most, table }: typeof CHAIN_MOVES, cells: number): number {
  return Math.min(most, Math.max(least, table / cells));
}

const planOf = remembering((roster: Roster, noise: number, rounds: number): Plan => {
  const { game, types, scripted, machines } = roster;
  const actions = binaryActions(game);
  const short = scripted.filter((type) => machines[type].memoryOne);
  const pairs = actions && short.length > 0 ? { types: short, ...pairRewards(game, actions) } : undefined;
  const plan: Plan = { pairs, solved: [], tooLarge: [] };
  if (short.length === scripted.length) return plan;
  const shapes = shapesOf(roster);
  const steps = shareOf(CHAIN_MOVES, compositionCount(scripted.length, game.players)) / game.players;
  for (const members of groupsFrom(scripted, game.players)) {
    if (members.every((type) => machines[type].memoryOne)) continue;
    const { present, places } = placesOf(members, types.length);
    const chains = castingsOf(game, members).map((seats) =>
      chainOf(roster, shapes, seats, present, noise, { rounds, steps }),
    );
    const hasProfile = present.some((type) => types[type].source === "profile");
    if (chains.every((chain) => chain !== undefined)) plan.solved.push({ members, places, chains, hasProfile });
    else plan.tooLarge.push({ members, places });
  }
  return plan;
});

const simulatedCells = remembering((plan: Plan, roster: Roster, noise: number, schedule: Schedule, seed: number) => {
  const work = shareOf(SIMULATION_WORK, plan.tooLarge.length);
  return plan.tooLarge.map((group) => ({
    ...group,
    cell: simulatedCell(roster, group.members, { noise, schedule, seed, work }),
  }));
});

function put(table: PayoffTable, places: readonly number[], values: ArrayLike<number>): void {
  for (let k = 0; k < places.length; k++) table.payoffs[places[k]] = values[k];
}

/** Cells with a live player are left at 0. `seed` names the simulations, if there are any. */
export function scriptedSource(roster: Roster, noise: number, schedule: Schedule, seed: number): PopulationSource {
  const { game, types, machines } = roster;
  const plan = planOf(roster, noise, typeof schedule === "number" ? Number.POSITIVE_INFINITY : schedule.length);
  const { pairs, solved } = plan;
  const simulated = plan.tooLarge.length > 0 ? simulatedCells(plan, roster, noise, schedule, seed) : [];
  const varying = solved.filter(({ hasProfile }) => hasProfile);
  const error = simulated.reduce((most, { cell }) => Math.max(most, cell.error), 0);

  /** For each of the group's types, one of a step's rewards as a mean over the castings. */
  function reader({ places, chains }: Plan["solved"][number], players: Machines): (reward: number) => number[] {
    const means = chains.map((chain) => solveChain(chain, players, schedule));
    return (reward) =>
      places.map((_, k) => means.reduce((sum, mean) => sum + mean[k * REWARDS + reward], 0) / means.length);
  }

  function solveInto(table: PayoffTable, groups: Plan["solved"], players: Machines): PayoffTable {
    if (pairs) fillPairs(table.payoffs, players, pairs.types, noise, schedule, pairs.payoffs);
    for (const group of groups) put(table, group.places, reader(group, players)(0));
    return table;
  }

  function estimate(): PayoffTable {
    const table = solveInto(emptyTable(types.length, game.players), solved, machines);
    for (const { places, cell } of simulated) put(table, places, cell.payoffs);
    return table;
  }

  return {
    uncertain: roster.uncertain || error > 0,
    span: game.range[1] - game.range[0],
    drawWork:
      varying.reduce((sum, { chains }) => chains.reduce((work, chain) => work + solveWork(chain, schedule), sum), 0) +
      simulated.reduce((sum, { cell }) => sum + cell.drawWork, 0),
    estimate,
    drawer(drawSeed) {
      const fixed = estimate();
      const drawMachines = roster.drawer(drawSeed);
      const streams = simulated.map(({ members }) =>
        stream(
          drawSeed,
          "cell",
          members.map((type) => types[type].name),
        ),
      );
      return () => {
        const drawn = drawMachines();
        const table = { ...fixed, payoffs: fixed.payoffs.slice() };
        if (roster.uncertain) solveInto(table, varying, drawn);
        for (const [i, { places, cell }] of simulated.entries()) put(table, places, cell.draw(drawn, streams[i]));
        return table;
      };
    },
    cooperation() {
      const table = emptyTable(types.length, game.players);
      table.payoffs.fill(Number.NaN);
      if (pairs) fillPairs(table.payoffs, machines, pairs.types, noise, schedule, pairs.cooperation);
      for (const group of solved) {
        const read = reader(group, machines);
        const asked = read(2);
        put(
          table,
          group.places,
          read(1).map((cooperated, k) => cooperated / asked[k]),
        );
      }
      for (const { places, cell } of simulated) put(table, places, cell.cooperation);
      return table.payoffs.every(Number.isNaN) ? undefined : table;
    },
    notes: () =>
      simulated.length > 0
        ? [simulationNote(simulated.length, compositionCount(types.length, game.players), error)]
        : [],
  };
}
