// Players given by their chance of cooperating after each outcome of the last round.
import type { Game } from "../../games/game.js";
import { beta, type Random } from "../../math/random.js";
import type { KeyPath } from "../../support/errors.js";
import type { Automaton } from "../automaton.js";
import { type MemoryOne, PROFILE_STATES, type Profile } from "../type-schema.js";
import { dilemmaOf, memoryOne } from "./machines.js";

/** A state seen fewer times than this is mostly prior, and is flagged. */
export const THIN = 5;

/** Under Jeffreys's prior: the mean of Beta(k + 1/2, n - k + 1/2) for each state, or one draw from it. */
export function profileChances(profile: Profile, random?: Random): number[] {
  return PROFILE_STATES.map((state) => {
    const [times, seen] = profile[state] ?? [0, 0];
    return random ? beta(random, times + 0.5, seen - times + 0.5) : (times + 0.5) / (seen + 1);
  });
}

export function profileAutomaton(profile: Profile, game: Game, key: KeyPath, random?: Random): Automaton {
  return memoryOne(dilemmaOf(game, "A profile", key), profileChances(profile, random));
}

export function givenMemoryOne(chances: MemoryOne, game: Game, key: KeyPath): Automaton {
  return memoryOne(
    dilemmaOf(game, "A memory-one strategy", key),
    PROFILE_STATES.map((state) => chances[state]),
  );
}
