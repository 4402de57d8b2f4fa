// Building blocks of automata: stateless, reactive and memory-one.

import { binaryActions, choicesOf } from "../../games/decisions.js";
import type { Action, Game, Moves, Turn } from "../../games/game.js";
import { InputError, type KeyPath } from "../../support/errors.js";
import { extended } from "../../support/extended.js";
import type { Automaton, Mix } from "../automaton.js";
import { type MemoryOne, PROFILE_STATES } from "../type-schema.js";

export function surely(action: Action): Mix {
  return { actions: [action], chances: [1] };
}

/** A player that takes no notice of earlier rounds. */
export function stateless(act: (turn: Turn) => Mix): Automaton {
  return { states: 1, act: (_, turn) => act(turn), next: () => 0 };
}

/** A game of two actions as a reciprocator sees it: the others cooperated if at least `threshold` of them did. */
export interface Dilemma {
  /** The cooperative one first, and then in the game's own order. */
  actions: readonly string[];
  listed: readonly string[];
  players: number;
  threshold: number;
}

/** `who` names the player in the error that a game of another shape gets. */
export function dilemmaOf(game: Game, who: string, key: KeyPath, threshold: number = game.players - 1): Dilemma {
  const actions = binaryActions(game);
  if (actions) return { actions, listed: choicesOf(game)[0], players: game.players, threshold };
  const remedy = 'Use "always", "mix" or "responses" here.';
  throw new InputError(
    `${who} needs a game that is one choice between two actions, and ${game.kind} is not. ${remedy}`,
    key,
  );
}

function othersCooperated({ actions, threshold }: Dilemma, moves: Moves, seat: number): boolean {
  let count = 0;
  for (let other = 0; other < moves[0].length; other++) if (other !== seat && moves[0][other] === actions[0]) count++;
  return count >= threshold;
}

/** A player with a chance of cooperating in each state, which moves on by whether it and the others cooperated. */
export function reactive(
  dilemma: Dilemma,
  chances: readonly number[],
  next: (state: number, own: boolean, others: boolean) => number,
): Automaton {
  const { actions, listed } = dilemma;
  // In the game's order, so that a coin's moves, and the stored replies to them, do not depend on `cooperative`.
  const mixes = chances.map((chance) => ({
    actions: listed,
    chances: listed.map((action) => (action === actions[0] ? chance : 1 - chance)),
  }));
  return {
    states: chances.length,
    act: (state) => mixes[state],
    next: (state, moves, seat) => next(state, moves[0][seat] === actions[0], othersCooperated(dilemma, moves, seat)),
  };
}

/** `chances` are those of cooperating at first and after cc, cd, dc and dd. */
export function memoryOne(dilemma: Dilemma, chances: readonly number[]): Automaton {
  const machine = chances.every((chance) => chance === chances[0])
    ? reactive(dilemma, [chances[0]], () => 0)
    : reactive(dilemma, chances, (_, own, others) => 1 + (own ? 0 : 2) + (others ? 0 : 1));
  return dilemma.players === 2 ? extended(machine, { memoryOne: chances }) : machine;
}

export function givenMemoryOne(chances: MemoryOne, game: Game, key: KeyPath): Automaton {
  const byState = PROFILE_STATES.map((state) => chances[state]);
  return memoryOne(dilemmaOf(game, "A memory-one strategy", key), byState);
}
