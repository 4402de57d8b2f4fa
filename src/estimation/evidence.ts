// Matches condensed to the numbers that a payoff table needs. Rounds are kept apart and unweighted, so that one
// tournament can be scored under any horizon that its players were not told, and at any price of tokens.

import type { Action } from "../games/game.js";
import { sum } from "../math/sums.js";
import { roundsPlayed } from "../play/horizon.js";
import type { Call, MatchRecord } from "../play/record.js";
import { decidesAlone, type PlaySetup } from "../players/setup.js";
import { isSampled } from "../players/types.js";
import { DemeError } from "../support/errors.js";
import { extended } from "../support/extended.js";
import type { HistoryEvidence } from "./histories/evidence.js";

/** What is kept of each seat in each round, as offsets within its entry. */
export const SEAT = { points: 0, cooperated: 1, asked: 2, tokens: 3, size: 4 } as const;

/** The matches of one composition, in order of their numbers. */
export interface PlayedMatches {
  /** The type in each seat, as its place in the group's names: [match][seat]. */
  seats: Uint16Array;
  /** Whether the round was finished: [match][episode][round]. Older snapshots hold this and `sums` summed over episodes. */
  finished: Uint32Array;
  /** [match][episode][round][seat][SEAT]. */
  sums: Float64Array;
}

/** One type's decisions in one role, in order of their numbers. */
export interface Decisions {
  /** Before noise. Null where no reply could be read. */
  actions: (Action | null)[];
  tokens: number[];
}

export interface GroupEvidence {
  /** Sorted. One name, where types decide alone. */
  names: string[];
  matches: number;
  /** The matches that ended on a reply that could not be read. */
  failed: number;
  /** By place in `names`: the calls made, and those whose replies could not be read. A type's count is at its first. */
  calls: number[];
  invalid: number[];
  played?: PlayedMatches;
  /** By seat, where types decide alone. Null for a seat that was not sampled. */
  decisions?: (Decisions | null)[];
}

/** Plain data with no text. Groups are in order of their names. */
export interface Evidence {
  groups: GroupEvidence[];
  /** Where histories were asked. There are then no groups. */
  histories?: HistoryEvidence;
}

interface Collector {
  /** Records may come in any order. One that comes twice counts once. */
  add(record: MatchRecord): void;
  evidence(): Evidence;
}

/** One match, until it is packed with the rest of its group. */
interface Digest extends Pick<GroupEvidence, "calls" | "invalid"> {
  failed: boolean;
  played?: PlayedMatches;
  decisions?: ({ action: Action | null; tokens: number } | null)[];
}

export function groupKey(names: readonly string[]): string {
  return JSON.stringify(names);
}

export function createCollector(setup: PlaySetup): Collector {
  const alone = decidesAlone(setup);
  const length = { episodes: setup.episodes.count, rounds: roundsPlayed(setup.horizon) };
  const live = new Set(setup.types.filter(isSampled).map(({ name }) => name));
  const groups = new Map<string, { names: string[]; digests: Map<number, Digest> }>();
  return {
    add(record) {
      const seated = record.seats.filter((name) => name !== null).sort();
      if (!seated.some((name) => live.has(name))) return;
      const names = alone ? [seated[0]] : seated;
      const key = groupKey(names);
      const group = groups.get(key) ?? { names, digests: new Map() };
      groups.set(key, group);
      group.digests.set(record.match, digestOf(record, names, alone ? undefined : length));
    },
    evidence: () => ({
      groups: [...groups]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([, { names, digests }]) =>
          pack(
            names,
            [...digests].sort(([a], [b]) => a - b).map(([, digest]) => digest),
          ),
        ),
    }),
  };
}

/** The tokens that a call is charged for: all that the model generated, seen or not. */
function tokensOf({ reply: { tokens } }: Call): number {
  return tokens.output + tokens.thinking;
}

/** The dimensions of a match's arrays. */
type MatchShape = Record<"episodes" | "rounds", number>;

/** `length` is undefined for decisions made alone. */
function digestOf(record: MatchRecord, names: readonly string[], length: MatchShape | undefined): Digest {
  const places = Array.from(record.seats, (name) => names.indexOf(name as string));
  const paid = record.calls.filter(({ purpose }) => purpose !== "comprehension");
  const calls = names.map(() => 0);
  const invalid = names.map(() => 0);
  for (const { seat, problem } of paid) {
    calls[places[seat]]++;
    if (problem !== undefined) invalid[places[seat]]++;
  }
  const counts = { failed: record.failed !== undefined, calls, invalid };
  if (length) return extended(counts, { played: playedOf(record, places, paid, length) });
  // A role's decision stands even if the same trial failed in another role, so it is read from its own calls.
  const round = record.episodes[0]?.rounds[0];
  const decisions = record.seats.map((name, seat) => {
    if (name === null) return null;
    const own = paid.filter((call) => call.seat === seat);
    const settled = record.failed?.includes(seat) ? undefined : own.at(-1)?.action;
    const action = round ? (round.intended ?? round.actions)[0][seat] : (settled ?? null);
    return { action, tokens: sum(own.map(tokensOf)) };
  });
  return { ...counts, decisions };
}

function playedOf(
  record: MatchRecord,
  places: readonly number[],
  calls: readonly Call[],
  { episodes, rounds }: MatchShape,
): PlayedMatches {
  const finished = new Uint32Array(episodes * rounds);
  const sums = new Float64Array(finished.length * places.length * SEAT.size);
  const entry = (episode: number, round: number, seat: number): number =>
    ((episode * rounds + round) * places.length + seat) * SEAT.size;
  for (const [episode, played] of record.episodes.entries()) {
    played.rounds.forEach(({ payoffs, measures }, round) => {
      finished[episode * rounds + round] = 1;
      payoffs.forEach((payoff, seat) => {
        const at = entry(episode, round, seat);
        const cooperated = measures.cooperation?.[seat];
        sums[at + SEAT.points] = payoff;
        if (typeof cooperated !== "number") return;
        sums[at + SEAT.cooperated] = cooperated;
        sums[at + SEAT.asked] = 1;
      });
    });
  }
  for (const call of calls) {
    // A round that another seat broke off paid nothing, and must not make this one look dearer.
    const isLost = call.purpose !== "reflection" && !finished[call.episode * rounds + call.round];
    if (isLost && !record.failed?.includes(call.seat)) continue;
    // A reflection or a proposal serves the whole episode, so every round bears an equal part of it.
    const isOfRound = call.purpose === "decision" || call.purpose === "message";
    const first = isOfRound ? call.round : 0;
    const count = isOfRound ? 1 : rounds;
    for (let round = first; round < first + count; round++) {
      sums[entry(call.episode, round, call.seat) + SEAT.tokens] += tokensOf(call) / count;
    }
  }
  return { seats: new Uint16Array(places), finished, sums };
}

function pack(names: string[], digests: readonly Digest[]): GroupEvidence {
  const total = (read: (digest: Digest) => number): number => sum(digests.map(read));
  const group = {
    names,
    matches: digests.length,
    failed: total(({ failed }) => Number(failed)),
    calls: names.map((_, place) => total(({ calls }) => calls[place])),
    invalid: names.map((_, place) => total(({ invalid }) => invalid[place])),
  };
  const [{ played, decisions = [] }] = digests;
  if (!played) {
    const ofSeat = (seat: number): Decisions => ({
      actions: digests.map((digest) => digest.decisions?.[seat]?.action ?? null),
      tokens: digests.map((digest) => digest.decisions?.[seat]?.tokens ?? 0),
    });
    return { ...group, decisions: decisions.map((decision, seat) => decision && ofSeat(seat)) };
  }
  const all = {
    seats: new Uint16Array(digests.length * played.seats.length),
    finished: new Uint32Array(digests.length * played.finished.length),
    sums: new Float64Array(digests.length * played.sums.length),
  };
  digests.forEach((digest, match) => {
    for (const key of ["seats", "finished", "sums"] as const) {
      all[key].set((digest.played as PlayedMatches)[key], match * played[key].length);
    }
  });
  return { ...group, played: all };
}

/** Past this share, a cell's unreadable replies may bend the table. */
const TOLERATED = 0.05;
const CELLS_NAMED = 5;

export type GroupLosses = Pick<GroupEvidence, "names" | "matches" | "failed" | "calls" | "invalid">;

/** What a reader should know before trusting the payoffs, or the measures, that these groups give. */
export function evidenceWarnings(setup: PlaySetup, { groups }: { groups: GroupLosses[] }, what = "payoffs"): string[] {
  const warnings: string[] = [];
  const rateOf = ({ failed, matches, invalid, calls }: GroupLosses): number =>
    Math.max(failed / matches, sum(invalid) / Math.max(1, sum(calls)));
  const troubled = groups.filter((group) => rateOf(group) > TOLERATED).sort((a, b) => rateOf(b) - rateOf(a));
  for (const { names, invalid, calls, failed, matches } of troubled.slice(0, CELLS_NAMED)) {
    const ended = `${failed} of ${matches} ${decidesAlone(setup) ? "samples were lost" : "matches ended early"}`;
    warnings.push(
      `${names.join(" + ")}: ${sum(invalid)} of ${sum(calls)} replies were invalid, and ${ended}. ` +
        `Its ${what} rest on the replies that could be read, which may not be typical.`,
    );
  }
  if (troubled.length > CELLS_NAMED) {
    warnings.push(`More than 5% of replies or matches were invalid in ${troubled.length - CELLS_NAMED} more cells.`);
  }
  return warnings;
}

/** The error for a cell with nothing to score. `lack` reads after the group's name: "finished no round". */
export function nothingToScore(names: readonly string[], group: GroupEvidence | undefined, lack: string): DemeError {
  const cell = names.join(" + ");
  if (!group) return new DemeError(`There is no payoff table: ${cell} has not played.`);
  const culprits = names.flatMap((name, place) =>
    group.invalid[place] > 0 ? [`${group.invalid[place]} of the ${group.calls[place]} replies of ${name}`] : [],
  );
  return new DemeError(
    `There is no payoff table: ${cell} ${lack}, since ${culprits.join(" and ")} could not be read. No move is ever ` +
      'made up. Give the model more tokens or "structured: true", play more matches, or leave the type out.',
  );
}
