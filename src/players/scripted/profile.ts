// A profile as an automaton, and what it needs of a game to play it repeatedly.
import type { Game } from "../../games/game.js";
import { beta, type Random } from "../../math/random.js";
import { zeros } from "../../support/arrays.js";
import { InputError, type KeyPath } from "../../support/errors.js";
import type { Automaton } from "../automaton.js";
import { bandCount, profileSize, sizePlayed, stateAfter, talliesOf } from "../profile-states.js";
import { PROFILE_STATES, type Profile } from "../type-schema.js";
import { dilemmaOf, memoryOne, reactive } from "./machines.js";

/** Under Jeffreys's prior: the mean of Beta(k + 1/2, n - k + 1/2) for each state, or one draw from it. */
export function profileChances(profile: Profile, size: number, random?: Random): number[] {
  return tallyChances(talliesOf(profile, size), random);
}

export function tallyChances(tallies: ReturnType<typeof talliesOf>, random?: Random): number[] {
  const chances = zeros(tallies.length);
  for (let state = 0; state < tallies.length; state++) {
    const times = tallies[state][0];
    const seen = tallies[state][1];
    chances[state] = random ? beta(random, times + 0.5, seen - times + 0.5) : (times + 0.5) / (seen + 1);
  }
  return chances;
}

export function profileAutomaton(profile: Profile, game: Game, key: KeyPath, random?: Random): Automaton {
  const dilemma = dilemmaOf(game, "A profile", key);
  const size = sizePlayed(profile, game);
  const chances = profileChances(profile, size, random);
  if (size === 2) return memoryOne(dilemma, chances);
  const [cooperate] = dilemma.actions;
  return {
    ...reactive(dilemma, chances, () => 0),
    next(_, [played], seat) {
      const others = played.filter((action, other) => other !== seat && action === cooperate).length;
      return stateAfter(played[seat] === cooperate, others, size);
    },
  };
}

/** Warnings about the profile `name` in repeated play of this game. Throws if it lacks the counts for that. */
export function checkRepeatedProfile(name: string, profile: Profile, game: Game, key: KeyPath): string[] {
  if (sizePlayed(profile, game) > 2) return [];
  const size = profileSize(game);
  if (profile.c && size > 2) {
    throw new InputError(
      `"c" and "d" have ${profile.c.length} counts each, and a group of ${size} needs ${bandCount(size)}. ` +
        "Fit the profile in a group of this size, with deme fingerprint.",
      key,
    );
  }
  const missing = PROFILE_STATES.filter((state) => profile[state] === undefined);
  if (missing.length > 0) {
    const needed = size > 2 ? `"c" and "d", ${bandCount(size)} each,` : missing.join(", ");
    throw new InputError(`Repeated play needs counts for ${needed} too. Write [0, 0] for a state never seen.`, key);
  }
  if (game.players === 2)
    return profile.c ? [`${name} was fitted in a group, and takes its one opponent for all of the others.`] : [];
  const remedy = size > 2 ? " deme fingerprint fits a profile that reacts to how many did." : "";
  return [`${name} takes the others as cooperating only when all of them did.${remedy}`];
}
