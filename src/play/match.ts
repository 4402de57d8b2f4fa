// One match: episodes of rounds of phases, among players of any kind.

import { turnsAfter } from "../games/decisions.js";
import { type Action, DELEGATE, type Game, type Moves, type Turn, type Utterance } from "../games/game.js";
import { underTerms } from "../games/mechanisms/mechanism.js";
import type { Random } from "../math/random.js";
import { mapped } from "../support/arrays.js";
import { type Negotiator, negotiate, termsAdopted } from "./adoption.js";
import { failedSeats, gather } from "./answers.js";
import type { EpisodeRecord, MatchRecord, RoundRecord } from "./record.js";
import { loneRound, wholeRound } from "./round.js";
import { converse, type Talker, withSaid } from "./talk.js";

/** One seat's player for one match. Undefined from `decide` or `reflect` means that no reply could be read. */
export interface Player extends Talker, Negotiator {
  startEpisode(episode: number): void;
  decide(turn: Turn): Action | Promise<Action | undefined>;
  observe(round: RoundRecord): void;
  reflect?(): Promise<string | undefined>;
}

export interface MatchRules {
  rounds: number;
  episodes: number;
  reflect: boolean;
  noise: number;
  /** The stream that an episode's noise comes from. */
  noiseStream(episode: number): Random;
  /** The seat that speaks first in the first round, and heads the ballot. It moves on with each round and episode. */
  opener?: number;
  /** The stream that settles a tied vote. Needed where players propose a mechanism. */
  tieStream?(episode: number): Random;
  /** For decisions put on their own: the phases supposed to have gone before. Seats may then be empty. */
  aloneAfter?: Moves;
  /** For a donor's decision: the recipient's public record. */
  recipient?: string;
  /** Hears the share of the match that is played, after each round. */
  onRound?(share: number): void;
}

type PhaseMoves = (Action | null)[];

function slip(turn: Turn | null, action: Action | null, noise: number, random: Random): Action | null {
  if (turn?.decision.kind !== "choice" || random() >= noise || action === DELEGATE) return action;
  const others = turn.decision.actions.filter((other) => other !== action);
  return others[Math.floor(random() * others.length)];
}

/** A finished round, or the seats that failed in it. */
async function playRound(
  game: Game,
  players: readonly (Player | null)[],
  { noise, aloneAfter, recipient }: MatchRules,
  round: number,
  stock: number | undefined,
  random: Random | undefined,
  said?: readonly Utterance[],
): Promise<RoundRecord | number[]> {
  const actions: PhaseMoves[] = [];
  const intended: PhaseMoves[] = [];
  let turns: (Turn | null)[];
  do {
    turns = mapped(
      turnsAfter(game, aloneAfter ?? [...actions], round, stock),
      (turn, seat) => players[seat] && turn && (said || recipient ? { ...turn, said, record: recipient } : turn),
    );
    const asked = mapped(turns, (turn, seat) => turn && (players[seat] as Player).decide(turn));
    const chosen: readonly unknown[] = asked.some((answer) => answer instanceof Promise) ? await gather(asked) : asked;
    if (chosen.includes(undefined)) return failedSeats(chosen);
    const meant = chosen as PhaseMoves;
    intended.push(meant);
    actions.push(random ? mapped(turns, (turn, seat) => slip(turn, meant[seat], noise, random)) : meant);
  } while (!aloneAfter && actions.length < game.phases);

  const record = aloneAfter ? loneRound(game, turns, actions[0]) : wholeRound(game, actions, round, stock);
  const slipped = actions.some((played, phase) => played.some((action, seat) => action !== intended[phase][seat]));
  if (!slipped) return record;
  return { ...record, intended: aloneAfter ? loneRound(game, turns, intended[0]).actions : intended };
}

/** Plays to the end, or to the first decision that cannot be read. No move is ever made up. */
export async function playMatch(
  game: Game,
  players: readonly (Player | null)[],
  plan: MatchRules,
): Promise<Pick<MatchRecord, "episodes" | "failed">> {
  const episodes: EpisodeRecord[] = [];
  for (let index = 0; index < plan.episodes; index++) {
    const episode: EpisodeRecord = { rounds: [] };
    episodes.push(episode);
    const random = plan.noise > 0 ? plan.noiseStream(index) : undefined;
    for (const player of players) player?.startEpisode(index);
    const first = (plan.opener ?? 0) + index;
    let ruled = game;
    if (game.proposed && plan.tieStream) {
      const { adoption, failed } = await negotiate(players, first, plan.tieStream(index));
      episode.adoption = adoption;
      if (failed.length > 0) return { episodes, failed };
      for (const player of players) player?.adopt?.(adoption);
      ruled = underTerms(game, termsAdopted(adoption));
    }
    let stock = game.stock?.start;
    for (let round = 0; round < plan.rounds; round++) {
      const talk =
        game.talk && stock !== 0 ? await converse(game.talk, players, first + round, { round, stock }) : undefined;
      const played = talk?.failed.length
        ? talk.failed
        : await playRound(ruled, players, plan, round, stock, random, talk?.said);
      if (Array.isArray(played)) {
        if (talk) episode.lastSaid = talk.said;
        return { episodes, failed: played };
      }
      const result = talk ? withSaid(ruled, played, talk.said, round) : played;
      if (episode.adoption) result.measures.adopted = players.map(() => Number(episode.adoption?.binds));
      episode.rounds.push(result);
      // Rounds after a collapse are kept, since dropping them would reward it, but there is nothing in them to see.
      if (stock !== 0) for (const player of players) player?.observe(result);
      stock = result.stock?.after;
      plan.onRound?.((index + (round + 1) / plan.rounds) / plan.episodes);
    }
    if (!plan.reflect) continue;
    const notes = await gather<string | null | undefined>(players.map((player) => player?.reflect?.() ?? null));
    episode.reflections = notes.map((note) => note ?? null);
    if (notes.includes(undefined)) return { episodes, failed: failedSeats(notes) };
  }
  return { episodes };
}
