// Chooses the data to embed in a self-contained report, within fixed limits, and lists what was left out.
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { max, sum } from "d3-array";
import { isInOrder, tournamentConfig } from "../snapshot/configs.js";
import type { Snapshot, TournamentInfo } from "../snapshot/format.js";
import { embedPoints, type PointLimits } from "./embed-points.js";
import { type EmbeddedData, type ExplorerData, encoded, type ReportStudy } from "./explorer-data.js";
import { withFewerHistories } from "./histories.js";
import { matchReader } from "./snapshot-data.js";
import { axesOn, type SweepSample } from "./sweep/sample.js";
import { tournamentSets } from "./tournament-sets.js";
import { count } from "./words/numbers.js";

export interface EmbedLimits extends PointLimits {
  /** Shares kept for the figures across the sweep. */
  shares: number;
  /** Of matches and comprehension checks, as JSON. They pack to about a tenth. */
  matchBytes: number;
  /** Rounds and replies read in search of matches. */
  scanned: number;
  /** Asked histories whose counts are listed. */
  histories: number;
}

export const EMBED_LIMITS: EmbedLimits = {
  shares: 300_000,
  points: 256,
  pointBytes: 4_000_000,
  milliseconds: 1_000,
  blockPoints: 5_000,
  blockBytes: 8_000_000,
  matchBytes: 24_000_000,
  scanned: 400_000,
  histories: 50_000,
};

const recordsIn = ({ matches, asked = 0 }: TournamentInfo): number => matches + asked;

const LEVEL = 4;

/**
 * Base64 cannot close a script element, whatever the text was. It is compressed on another thread, in one piece, since this
 * one may be too busy to take the output bit by bit.
 */
async function packed(json: string): Promise<string> {
  const chunkSize = 1_024 + (json.length >> 1);
  return (await promisify(gzip)(json, { level: LEVEL, chunkSize })).toString("base64");
}

/** The first matches of every group, as many as fit in `fair` bytes; the very first may take up to `most`. */
async function firstMatches(
  snapshot: Snapshot,
  tournament: string,
  { fair, most, scanned }: { fair: number; most: number; scanned: number },
): Promise<{ kept: string[]; bytes: number }> {
  let kept: { match: number; json: string }[] = [];
  let [bytes, read, limit] = [0, 0, Number.POSITIVE_INFINITY];
  let inOrder: boolean | undefined;
  for await (const record of matchReader(snapshot)(tournament)) {
    if (record.match >= limit) {
      inOrder ??= snapshot.manifest.plays.some(
        (play) => play.id === tournament && isInOrder(tournamentConfig(snapshot, play)),
      );
      if (inOrder) break;
    }
    if (record.match < limit) {
      // The page shows the moves of the user's own code, and not the lines that they came in.
      const json = JSON.stringify({ ...record, answers: record.answers && [] });
      if (json.length <= most) {
        kept.push({ match: record.match, json });
        bytes += json.length;
      }
    }
    while (bytes > fair && kept.length > 1) {
      const highest = max(kept, ({ match }) => match) ?? 0;
      limit = highest === 0 ? 0 : Math.ceil(0.75 * highest);
      kept = highest === 0 ? kept.slice(0, -1) : kept.filter(({ match }, place) => match < limit || place === 0);
      bytes = sum(kept, ({ json }) => json.length);
    }
    read += 1 + record.calls.length + sum(record.episodes, ({ rounds }) => rounds.length);
    if (read > scanned || limit === 0) break;
  }
  return { kept: kept.map(({ json }) => json), bytes };
}

/** The pieces of a report by name, packed, and the study as that report knows it. */
export async function embedData(
  snapshot: Snapshot,
  source: ExplorerData & { sample: SweepSample },
  limits: EmbedLimits,
): Promise<{ pieces: Map<string, string>; study: ReportStudy }> {
  const { pieces, tournaments, stops, held, omission } = await embedPoints(snapshot, source, limits, packed);
  const omissions = omission === undefined ? [] : [omission];

  let [room, left] = [limits.matchBytes, tournaments.size];
  const heldOf = new Map<string, number>();
  for (const tournament of tournaments) {
    const share = { fair: room / left--, most: room, scanned: limits.scanned / tournaments.size };
    const { kept, bytes } = await firstMatches(snapshot, tournament, share);
    if (kept.length > 0) pieces.set(`matches-${tournament}`, packed(`[${kept.join(",")}]`));
    room -= bytes;
    heldOf.set(tournament, kept.length);
    const asked = source.study.asked && (await source.histories(tournament));
    if (asked)
      pieces.set(
        `histories-${tournament}`,
        packed(encoded(withFewerHistories(asked, limits.histories / tournaments.size))),
      );
  }
  let [embeddedMatches, matches] = [0, 0];
  for (const set of await tournamentSets(snapshot)) {
    embeddedMatches += max(set, ({ id }) => heldOf.get(id)) ?? 0;
    matches += recordsIn(set[0]);
  }
  if (embeddedMatches < matches)
    omissions.push(
      `It holds ${count(embeddedMatches)} of the ${count(matches)} ${source.study.asked ? "asked decisions and matches" : "matches"}, the earliest of each group first.`,
    );

  let unasked = 0;
  for (const tournament of source.study.checked ? tournaments : []) {
    const json = encoded(await source.questions(tournament));
    if (json.length > room) unasked++;
    else {
      pieces.set(`questions-${tournament}`, packed(json));
      room -= json.length;
    }
  }
  if (unasked > 0) omissions.push("It leaves out replies to comprehension checks.");

  const matchesOmitted = snapshot.manifest.plays.some((play) => (heldOf.get(play.id) ?? 0) < recordsIn(play));
  const study = { ...source.study, stops, axes: axesOn(snapshot, stops), held, matchesOmitted, omissions };
  const embedded: EmbeddedData = { study, sample: source.sample, sections: await source.sections() };
  pieces.set("start", packed(encoded(embedded)));
  const texts = await Promise.all(pieces.values());
  return { pieces: new Map(Array.from(pieces.keys(), (name, place) => [name, texts[place]])), study };
}
