// The record of a round, from its moves.

import { turnsAfter } from "../games/decisions.js";
import { type Action, DELEGATE, type Game, type Turn } from "../games/game.js";
import type { Random } from "../math/random.js";
import { sum } from "../math/sums.js";
import { mapped } from "../support/arrays.js";
import type { RoundRecord } from "./record.js";

type Measures = RoundRecord["measures"];

function addOwnMeasures(measures: Measures, game: Game, turn: Turn, action: Action): void {
  const own = game.ownMeasures(turn, action);
  for (const name of Object.keys(own) as (keyof typeof own)[]) {
    measures[name] ??= mapped(game.roles, () => null);
    measures[name][turn.seat] = own[name] as number;
  }
}

const delegations = (chosen: readonly (Action | null)[]): (number | null)[] =>
  chosen.map((action) => (action === null ? null : Number(action === DELEGATE)));

/** A share of the best total means nothing below zero, so games with losses count from their `lowest` payoff. */
export function efficiencyOf(payoffs: readonly number[], bestTotal: number, lowest: number): number | undefined {
  const floor = Math.min(0, lowest) * payoffs.length;
  return bestTotal > floor ? (sum(payoffs) - floor) / (bestTotal - floor) : undefined;
}

/** A round in which every decision was made. Measures count what a mediator played for those who delegated. */
export function wholeRound(
  game: Game,
  chosen: (Action | null)[][],
  round: number,
  stock = game.stock?.start,
  random?: Random,
): RoundRecord {
  const measures: Measures = {};
  const actions = (game.mediate?.(chosen) ?? chosen) as typeof chosen;
  if (game.mediate) measures.delegation = delegations(chosen[0]);
  actions.forEach((played, phase) => {
    for (const turn of turnsAfter(game, actions.slice(0, phase), round, stock)) {
      if (turn) addOwnMeasures(measures, game, turn, played[turn.seat] as Action);
    }
  });
  const payoffs = stock === 0 ? game.roles.map(() => 0) : game.payoffs(actions, round, stock, random);
  const after = stock && game.stock?.after(stock, actions);
  const forAll = (value: number): number[] => payoffs.map(() => value);
  const joint = game.jointMeasures?.(actions) ?? {};
  for (const name of Object.keys(joint) as (keyof typeof joint)[]) measures[name] = forAll(joint[name] as number);
  measures.welfare = forAll(sum(payoffs));
  // A contract widens the range, but changes no total.
  const [lowest] = (game.plain ?? game).range;
  const efficiency = game.bestTotal === undefined ? undefined : efficiencyOf(payoffs, game.bestTotal, lowest);
  if (efficiency !== undefined) measures.efficiency = forAll(efficiency);
  if (after !== undefined) measures.survival = forAll(Number(after > 0));
  const record: RoundRecord =
    actions === chosen ? { actions, payoffs, measures } : { actions, intended: chosen, payoffs, measures };
  if (stock !== undefined) record.stock = { before: stock, after: after ?? 0 };
  return record;
}

/** Decisions made with nobody across the table. There are no payoffs, and the moves supposed beforehand are not kept. */
export function loneRound(game: Game, turns: readonly (Turn | null)[], played: (Action | null)[]): RoundRecord {
  const measures: Measures = {};
  const actions = Array.from({ length: game.phases }, () => game.roles.map((): Action | null => null));
  for (const turn of turns) {
    if (!turn) continue;
    actions[turn.phase] = played;
    // What a mediator would play is unknown, and a measure of only those who did not delegate would mislead.
    if (game.mediate) measures.delegation = delegations(played);
    else addOwnMeasures(measures, game, turn, played[turn.seat] as Action);
  }
  return { actions, payoffs: [], measures };
}
