// From players, and the matches of those that are live, to a payoff table and draws of it.
import { decidesAlone, type PlaySetup } from "../players/setup.js";
import type { Evidence } from "./evidence.js";
import { outcomesOf, scoredMatches } from "./live-cells.js";
import { independentSource } from "./one-shot/source.js";
import { type PopulationSource, recordedSource } from "./recorded.js";
import { type Roster, rosterOf } from "./scripted/roster.js";
import { type Schedule, scheduleOf } from "./scripted/schedule.js";
import { scriptedSource } from "./scripted/source.js";

interface TableOptions {
  /** Payoff units charged for each token that a model generates. */
  tokenPrice?: number;
}

/** Exact wherever the players allow it. `evidence` may be left out if no type is live. */
export function playedSource(
  setup: PlaySetup,
  evidence: Evidence | undefined,
  { tokenPrice = 0 }: TableOptions = {},
): PopulationSource {
  const { noise, seed } = setup;
  const roster = rosterOf(setup.game, setup.types);
  const { game, types, scripted } = roster;
  const hasLive = scripted.length < types.length;
  const schedule = scheduleOf(setup.horizon, seed);
  if (hasLive ? decidesAlone(setup) : choosesIndependently(roster, schedule)) {
    return independentSource(roster, evidence, { noise, seed, tokenPrice });
  }
  const rest = scriptedSource(roster, noise, schedule, seed);
  if (!hasLive) return rest;
  return recordedSource({
    types: types.map(({ name }) => name),
    groupSize: game.players,
    matches: scoredMatches(setup, game, evidence, tokenPrice),
    outcomes: outcomesOf(game),
    rest,
  });
}

/** Whether machines make the same simultaneous choice in every round, whatever has happened. */
function choosesIndependently({ game, types, machines }: Roster, schedule: Schedule): boolean {
  if (game.phases > 1) return false;
  if (typeof schedule !== "number" && schedule.length === 1) return true;
  // A profile's draws have memory even where its estimate has none.
  return game.stages === 1 && types.every((type, i) => machines[i].states === 1 && !("profile" in type));
}
