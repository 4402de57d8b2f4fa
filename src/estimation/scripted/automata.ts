// The automata of a population's types with no model, and posterior draws of those that were fitted to counts.
import type { Game } from "../../games/game.js";
import { createGame, type GameSpec } from "../../games/registry.js";
import { stream } from "../../math/random.js";
import type { Automaton } from "../../players/automaton.js";
import { automatonOf } from "../../players/scripted/player.js";
import { isSampled, isUncertain, type PlayerType, type ProfileType, type ScriptedType } from "../../players/types.js";
import { memoizeLast } from "../../support/memoize.js";
import { nameOrder } from "../../tournament/groups.js";

/** By type. A live type has none, and is never looked up. */
export type Machines = readonly Automaton[];

export interface TypeAutomata {
  readonly game: Game;
  readonly types: readonly PlayerType[];
  /** Every type, in order of name. */
  readonly order: readonly number[];
  /** Those with no model, in order of name. */
  readonly scripted: readonly number[];
  readonly machines: Machines;
  /** With each profile at its observed frequencies, and no prior but in the states never seen. */
  readonly observed: Machines;
  /** Whether any of them is a profile, or a pool that is resampled. */
  readonly uncertain: boolean;
  sampler(seed: string): () => Machines;
}

/** Drawn machines are kept for the next point of a sweep, up to this many. */
const KEPT_MACHINES = 50_000;
const FEW_TYPES = 12;

/** Beside counts this many times as large, the prior is lost in rounding. */
const OUTWEIGHING = 2 ** 70;

function withoutPrior(type: ProfileType): ProfileType {
  const scaled = <T>(counts: T): T =>
    JSON.parse(JSON.stringify(counts), (_, count) => (typeof count === "number" ? count * OUTWEIGHING : count));
  if ("responses" in type) return { ...type, responses: scaled(type.responses) };
  return "profile" in type ? { ...type, profile: scaled(type.profile) } : type;
}

export const typeAutomataOf = memoizeLast((spec: GameSpec, types: readonly PlayerType[]) =>
  automataIn(createGame(spec), types),
);

export function automataIn(game: Game, types: readonly PlayerType[]): TypeAutomata {
  const order = nameOrder(types);
  const machines = types.map((type) => (isSampled(type) ? undefined : automatonOf(type, game))) as Machines;
  const profiles = order.filter((type) => isUncertain(types[type]));

  function freshSampler(seed: string): () => Machines {
    const streams = profiles.map((type) => stream(seed, "profile", types[type].name));
    return () => {
      const drawn = [...machines];
      profiles.forEach((type, i) => {
        drawn[type] = automatonOf(types[type] as ScriptedType, game, streams[i]);
      });
      return drawn;
    };
  }
  const keptFor = memoizeLast((seed: string) => ({ draw: freshSampler(seed), draws: [] as Machines[], users: 0 }));
  const most = Math.floor(
    KEPT_MACHINES / machines.reduce((sum, machine) => sum + (machine?.pool?.members.length ?? 1), 0),
  );

  return {
    game,
    types,
    order,
    scripted: order.filter((type) => !isSampled(types[type])),
    machines,
    observed: machines.map((machine, i) =>
      types[i].source === "profile" ? automatonOf(withoutPrior(types[i]), game) : machine,
    ),
    uncertain: profiles.length > 0,
    sampler(seed) {
      const kept = keptFor(seed);
      // Only a second sampler shows that there is a next point, for which many are worth keeping.
      if (kept.users++ === 0 && machines.length > FEW_TYPES) return freshSampler(seed);
      const { draw, draws } = kept;
      let index = 0;
      let beyond: (() => Machines) | undefined;
      return () => {
        if (index < most) return draws[index++] ?? draws[draws.push(draw()) - 1];
        if (!beyond) {
          beyond = freshSampler(seed);
          for (let skipped = 0; skipped < most; skipped++) beyond();
        }
        return beyond();
      };
    },
  };
}
