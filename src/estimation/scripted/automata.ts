// The automata of a population's types with no model, and posterior draws of those that were fitted to counts.
import type { Game } from "../../games/game.js";
import { createGame, type GameSpec } from "../../games/registry.js";
import { type Random, stream } from "../../math/random.js";
import type { Automaton } from "../../players/automaton.js";
import { talliesOf } from "../../players/profile-states.js";
import { automatonOf } from "../../players/scripted/player.js";
import { tallyChances } from "../../players/scripted/profile.js";
import { isSampled, isUncertain, type PlayerType, type ProfileType, type ScriptedType } from "../../players/types.js";
import { pooledCopy, pooledDoubles } from "../../support/arrays.js";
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
  /** The `memoryOneChances` of the same draws, at a fraction of the cost, if nothing else differs between them. */
  chanceSampler?(seed: string): () => Float64Array;
}

/** How many are kept for the next point of a sweep. A draw is small if `SMALL` of its kind fit. */
const KEPT = { machines: 50_000, chances: 1_000_000 };
const SMALL = 10_000;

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

  const streamsOf = (seed: string): Random[] => profiles.map((type) => stream(seed, "profile", types[type].name));
  function machineSampler(seed: string): () => Machines {
    const streams = streamsOf(seed);
    return () => {
      const drawn = [...machines];
      profiles.forEach((type, i) => {
        drawn[type] = automatonOf(types[type] as ScriptedType, game, streams[i]);
      });
      return drawn;
    };
  }
  const tallies = profiles.flatMap((index) => {
    const type = types[index];
    return "profile" in type && machines[index].memoryOne ? [talliesOf(type.profile, 2)] : [];
  });
  function chanceSampler(seed: string): () => Float64Array {
    const [streams, fixed] = [streamsOf(seed), memoryOneChances(machines)];
    return () => {
      const drawn = pooledCopy(fixed);
      for (let i = 0; i < profiles.length; i++) drawn.set(tallyChances(tallies[i], streams[i]), 5 * profiles[i]);
      return drawn;
    };
  }
  const most = Math.floor(
    KEPT.machines / machines.reduce((sum, machine) => sum + (machine?.pool?.members.length ?? 1), 0),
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
    sampler: keptForSweep(machineSampler, most),
    chanceSampler:
      tallies.length === profiles.length ? keptForSweep(chanceSampler, KEPT.chances / (5 * types.length)) : undefined,
  };
}

/** The points of a sweep all make the same draws, so the first `most` are kept. */
function keptForSweep<Draw>(sampler: (seed: string) => () => Draw, most: number): (seed: string) => () => Draw {
  const keptFor = memoizeLast((seed: string) => ({ draw: sampler(seed), draws: [] as Draw[], users: 0 }));
  return (seed) => {
    const kept = keptFor(seed);
    // Only a second sampler shows that there is a next point, unless the draws are so small that it does not matter.
    if (kept.users++ === 0 && most < SMALL) return sampler(seed);
    const { draw, draws } = kept;
    let index = 0;
    let beyond: (() => Draw) | undefined;
    return () => {
      if (index < most) {
        if (index === draws.length) draws.push(draw());
        return draws[index++];
      }
      if (!beyond) {
        beyond = sampler(seed);
        for (let skipped = 0; skipped < most; skipped++) beyond();
      }
      return beyond();
    };
  };
}

/** Five for each type, which mean something where it has one round of memory. */
export function memoryOneChances(machines: Machines): Float64Array {
  const chances = pooledDoubles(5 * machines.length);
  for (let type = 0; type < machines.length; type++) chances.set(machines[type]?.memoryOne ?? [], 5 * type);
  return chances;
}
