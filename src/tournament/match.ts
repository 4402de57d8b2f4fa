// One description of a match to play, and the one function that plays it.

import type { Game, Moves } from "../games/game.js";
import { createGame } from "../games/registry.js";
import { stream } from "../math/random.js";
import type { Ask, Reply } from "../models/exchange.js";
import { roundsPlayed } from "../play/horizon.js";
import { type MatchRules, type Player, playMatch } from "../play/match.js";
import type { Call, MatchRecord } from "../play/record.js";
import { type Arrangement, arrangementOf } from "../play/seating.js";
import { openerOf } from "../play/talk.js";
import { type AskCode, codePlayer } from "../players/code/player.js";
import { livePlayer } from "../players/live/player.js";
import type { SeatContext } from "../players/live/requester.js";
import { counterbalanceOf, presentationOf } from "../players/prompt/labels.js";
import { automatonOf, scriptedPlayer } from "../players/scripted/player.js";
import { drawnFrom } from "../players/scripted/pool.js";
import { playerWithConduct } from "../players/scripted/social.js";
import { type PlaySetup, reflects } from "../players/setup.js";
import type { PlayerType } from "../players/types.js";
import type { SocietyHooks } from "../society/game.js";
import { isProbed, playProbe } from "../society/probe.js";
import { playRun } from "../society/run.js";
import type { Society } from "../society/society.js";
import { mapped } from "../support/arrays.js";
import { InputError } from "../support/errors.js";
import { pathCache } from "../support/path-cache.js";

/** Who sits in a seat. In a tournament the id is the type's name. */
export interface Agent {
  id: string;
  type: PlayerType;
}

export interface MatchSpec {
  /** Null for an empty seat, where decisions are sampled with nobody across the table. */
  seats: (Agent | null)[];
  /** Counts the group's matches from 0. */
  index: number;
  /** The sorted names that the match's replies and random streams are keyed by. */
  sampleKey: string[];
  arrangement: Arrangement;
  /** For decisions put on their own: the phases supposed to have gone before. */
  aloneAfter?: Moves;
  /** For a donor's decision: the recipient's public record. */
  recipient?: string;
  /** The user's name for the group. */
  group?: string;
  /** Whether it is evidence for the payoff table, and whether it counts in the measures of behaviour. */
  scored: boolean;
  measured: boolean;
  /** Set where it is a whole run of a society, or one sample of its probe. */
  society?: Society;
}

/** The matches of a tournament share one game, and so whatever players have worked out for its decisions. */
const games = pathCache<Game>(64);
const gameOf = ({ game }: PlaySetup): Game => games([game], () => createGame(game));

const agentOf = (type: PlayerType): Agent => ({ id: type.name, type });

/** A scored match of the group whose type indices are `members`, in any order. */
export function groupMatch(setup: PlaySetup, members: readonly number[], index: number): MatchSpec {
  const game = gameOf(setup);
  const agents = mapped(members, (type) => agentOf(setup.types[type])).sort((a, b) =>
    a.id < b.id ? -1 : Number(a.id > b.id),
  );
  const sampleKey = mapped(agents, ({ id }) => id);
  const arrangement = arrangementOf(
    game,
    index,
    counterbalanceOf(game, setup.prompt),
    sampleKey[0] === sampleKey.at(-1),
  );
  const seats = mapped(arrangement.seating, (place) => agents[place]);
  return { seats, index, sampleKey, arrangement, scored: true, measured: false };
}

/**
 * One trial of a type with nobody across the table, so the record's rounds have no payoffs. It decides once in each
 * distinct role, or with `single` only the game's single decision, which is less than a payoff table needs. Either way
 * a role's reply has the same key.
 */
export function soloMatch(setup: PlaySetup, type: number, index: number, single = false): MatchSpec {
  const game = gameOf(setup);
  const agent = agentOf(setup.types[type]);
  const { seat: only, earlier } = game.single ?? { seat: 0, earlier: [] };
  const sits = (seat: number): boolean =>
    single || game.symmetric ? seat === only : game.decision(0, seat, 0) !== null;
  const seats = game.roles.map((_, seat) => (sits(seat) ? agent : null));
  // A donor's trials go through the records in turn, so each record meets every arrangement.
  const { records = [undefined] } = game;
  const [recipient, lap] = [records[index % records.length], Math.floor(index / records.length)];
  const arrangement = arrangementOf(game, lap, counterbalanceOf(game, setup.prompt), true);
  const sampleKey = [agent.id];
  return { seats, index, sampleKey, arrangement, aloneAfter: earlier, recipient, scored: !single, measured: false };
}

const byMoment = (a: Call, b: Call): number =>
  a.episode - b.episode ||
  a.round - b.round ||
  a.phase - b.phase ||
  a.seat - b.seat ||
  a.step - b.step ||
  a.attempt - b.attempt;

const noCode: AskCode = async ({ type }) => {
  throw new InputError(`${type.name} is your own code, which cannot play here.`, ["types", type.entry]);
};

export type MatchWatcher = Pick<MatchRules, "onRound"> &
  Pick<SeatContext, "onCall"> & { askCode?: AskCode } & SocietyHooks;

export async function runMatch(
  setup: PlaySetup,
  spec: MatchSpec,
  ask: Ask,
  { onRound, onCall, askCode = noCode, ...hooks }: MatchWatcher = {},
): Promise<MatchRecord> {
  if (spec.society)
    return (isProbed(spec.society) ? playProbe : playRun)(spec.society, spec.index, { ...hooks, ask, askCode, onCall });
  const { index: match, sampleKey: group, aloneAfter, recipient } = spec;
  const { seed } = setup;
  const game = gameOf(setup);
  const seats = mapped(spec.seats, (agent) => agent?.id ?? null);
  const presentation = presentationOf(game, setup.prompt, spec.arrangement);
  const callsBySeat: Call[][] = [];
  const answersBySeat: Reply[][] = [];
  const players = mapped(spec.seats, (agent, seat): Player | null => {
    if (agent === null) return null;
    const { type } = agent;
    const conductStream = (episode: number) => stream(seed, "conduct", group, match, episode, seat);
    if (type.source === "code") {
      const player = codePlayer({ setup, game, type, seat, group, match, askCode });
      answersBySeat.push(player.answers);
      return playerWithConduct(player, type, game, conductStream);
    }
    if (type.source !== "live") {
      const automaton = automatonOf(type, game);
      const drawn = automaton.pool ? drawnFrom(automaton, stream(seed, "pool", group, match, seat)) : automaton;
      const player = scriptedPlayer(drawn, seat, (episode) => stream(seed, "moves", group, match, episode, seat));
      return playerWithConduct(player, type, game, conductStream);
    }
    const opponents = [...spec.seats.slice(seat + 1), ...spec.seats.slice(0, seat)].flatMap(
      (other) => other?.type ?? [],
    );
    const player = livePlayer({ setup, game, type, seat, group, opponents, match, presentation, ask, onCall });
    callsBySeat.push(player.calls);
    return player;
  });
  const played = await playMatch(game, players, {
    rounds: roundsPlayed(setup.horizon),
    episodes: setup.episodes.count,
    reflect: reflects(setup),
    noise: setup.noise,
    noiseStream: (episode) => stream(seed, "noise", group, match, episode),
    opener: openerOf(game, match, spec.arrangement.seating),
    tieStream: (episode) => stream(seed, "vote", group, match, episode),
    aloneAfter,
    recipient,
    onRound,
  });
  const isLive = callsBySeat.length > 0;
  return {
    group: spec.group ?? group.join(" + "),
    match,
    scored: spec.scored,
    source: isLive ? "live" : "simulated",
    seats,
    roles: [...game.roles],
    ...(aloneAfter && { alone: true }),
    ...(recipient && { recipient }),
    ...(isLive && presentation.record && { presentation: presentation.record }),
    ...played,
    calls: ([] as Call[]).concat(...callsBySeat).sort(byMoment),
    ...(answersBySeat.length > 0 && { answers: answersBySeat.flat() }),
  };
}
