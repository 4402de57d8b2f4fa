// Adaptive play: which matches to play next, or why to stop. Everything here is a pure function of finished batches.
import { z } from "zod";
import type { EvolveSpec } from "../dynamics/registry.js";
import { numeric, whole } from "../input/fields.js";
import { sum } from "../math/sums.js";
import { decidesAlone, type PlaySetup } from "../players/setup.js";
import { InputError } from "../support/errors.js";
import { LIMITS, requireWithin } from "../support/limits.js";
import { planDraws } from "./draws.js";
import { type Evidence, type GroupEvidence, groupKey } from "./evidence.js";
import { explainedShares, featuresOf, marginsOf } from "./influence.js";
import { countSampledGroups, firstBatch, type Job, sampledGroups } from "./jobs.js";
import type { Certainty } from "./source.js";
import { playedSource } from "./tables.js";
import { DEFAULT_RULE, drawsNeeded, type VerdictRule } from "./verdict.js";

export const adaptiveSchema = z.strictObject({
  maxMatches: whole(1, LIMITS.matches).describe(
    "The most matches a composition, on average: some get more, and others fewer. `matches` is the first batch.",
  ),
  confidence: numeric(z.number().gt(0.5).lt(1))
    .default(DEFAULT_RULE.confidence)
    .describe("How sure a winner or a tie must be, after allowing for the repeated looks."),
  margin: numeric(z.number().min(0).max(1))
    .default(DEFAULT_RULE.margin)
    .describe("Types tie when their shares, or their payoffs as a part of the game's range, are this close."),
});

export type AdaptiveSpec = z.infer<typeof adaptiveSchema>;

/** The scenario's `adaptive` and `matches`. */
export interface AdaptivePlan {
  adaptive: AdaptiveSpec;
  matches: number;
}

/** Each batch multiplies the matches played by this. */
const GROWTH = 1.4;
/** The share of all matches that is spread evenly, in case the regression misses a cell that matters. */
const EVEN_SHARE = 0.1;
/** Looks share most of their matches, so a further one adds only about this much of the first one's risk. */
const RISK_OF_A_LOOK = 0.6;

/** The rule for every look, the last included. It is stricter than `confidence` by as much as the looks add to the risk. */
export function verdictRule({ confidence, margin, maxMatches }: AdaptiveSpec, matches: number): VerdictRule {
  const furtherLooks = Math.max(0, Math.ceil(Math.log(maxMatches / matches) / Math.log(GROWTH)));
  return { confidence: 1 - (1 - confidence) / (1 + RISK_OF_A_LOOK * furtherLooks), margin };
}

/** The most matches that a table can come to. */
export function mostTableJobs(setup: PlaySetup, { maxMatches }: AdaptiveSpec, matches: number): number {
  return countSampledGroups(setup) * Math.max(maxMatches, firstBatch(setup, matches));
}

export function checkAdaptive(
  setup: PlaySetup,
  adaptive: AdaptiveSpec,
  { matches, draws }: { matches: number; draws: number },
): void {
  if (countSampledGroups(setup) === 0) {
    throw new InputError("No type here is played by a model, so there are no matches to choose. Drop it.", [
      "adaptive",
    ]);
  }
  const key = ["adaptive", "maxMatches"];
  if (adaptive.maxMatches <= matches) {
    throw new InputError(`It must be more than the first batch, "matches", which is ${matches} a composition.`, key);
  }
  requireWithin(mostTableJobs(setup, adaptive, matches), LIMITS.matches, "matches", key);
  const needed = drawsNeeded(verdictRule(adaptive, matches).confidence);
  if (draws < needed) {
    throw new InputError(`Adaptive play at a confidence of ${adaptive.confidence} needs at least ${needed} draws.`, [
      "draws",
    ]);
  }
}

/** What one point has to say about the next batch. */
export interface Survey extends Pick<Certainty, "lead" | "verdict"> {
  /** For each sampled group, the share of the doubt about the leader that comes from it. */
  influence: Float64Array;
}

/** The heavy part, which may run on any thread. Its verdict is the one that `assess` gives under `verdictRule`. */
export function surveyPoint(
  setup: PlaySetup,
  evidence: Evidence,
  spec: EvolveSpec,
  options: AdaptivePlan & { draws: number; seed: string; tokenPrice?: number },
): Survey {
  const { adaptive, matches, draws, seed, tokenPrice } = options;
  const source = playedSource(setup, evidence, { tokenPrice });
  const { estimate, count, run } = planDraws(source, spec, { draws, seed, ...verdictRule(adaptive, matches) });
  const alone = decidesAlone(setup);
  const features = Array.from(sampledGroups(setup), (members) => featuresOf(members, alone, estimate));
  const values = features.map((group) => group.map(() => new Float64Array(count)));
  const ends: Float64Array[] = [];
  const { lead, verdict } = run(({ payoffs }, { shares }) => {
    const draw = ends.push(shares) - 1;
    for (let group = 0; group < features.length; group++) {
      for (let feature = 0; feature < features[group].length; feature++) {
        for (const place of features[group][feature]) values[group][feature][draw] += payoffs[place];
      }
    }
  });
  const favourite = lead.indexOf(Math.max(...lead));
  return {
    lead,
    verdict,
    influence: explainedShares(values, marginsOf(ends, favourite)),
  };
}

export type Step = { jobs: Job[] } | { stop: "decided" | "limit"; note: string };

/** Merges the surveys of all the points that share these matches, given in the order of the points. */
export function nextBatch(
  setup: PlaySetup,
  evidence: Evidence,
  surveys: readonly Survey[],
  { adaptive, matches }: AdaptivePlan,
): Step {
  const byKey = new Map(evidence.groups.map((group) => [groupKey(group.names), group]));
  const groups = Array.from(sampledGroups(setup), (members) => {
    const group = byKey.get(groupKey(members.map((type) => setup.types[type].name))) as GroupEvidence;
    return { members, played: group.matches, cost: Math.max(1, sum(group.calls) / group.matches) };
  });
  const played = sum(groups.map((group) => group.played));
  const limit = mostTableJobs(setup, adaptive, matches);
  const open = surveys.filter(({ verdict }) => verdict.kind === "undecided");
  const [done, allowed] = [played, limit].map((count) => count.toLocaleString("en-US"));
  if (open.length === 0) {
    const where = surveys.length === 1 ? "" : " at every point";
    return {
      stop: "decided",
      note: `Adaptive play had a winner or a tie${where} after ${done} of ${allowed} matches.`,
    };
  }
  if (played >= limit) {
    const where = surveys.length === 1 ? "the result" : `${open.length} of ${surveys.length} points`;
    return { stop: "limit", note: `Adaptive play reached its limit of ${allowed} matches with ${where} undecided.` };
  }
  // Neyman's allocation: variance is least for the cost when matches go by the root of variance per match over cost.
  const needs = groups.map(({ played: count, cost }, i) =>
    Math.sqrt((count * sum(open.map(({ influence }) => influence[i]))) / cost),
  );
  const total = Math.min(limit, Math.ceil(GROWTH * played));
  const extra = allot(
    groups.map((group) => group.played),
    needs,
    total,
  );
  const alone = decidesAlone(setup);
  const jobs = groups.flatMap(({ members, played: first }, i) =>
    Array.from({ length: extra[i] }, (_, offset) => ({ members, match: first + offset, alone })),
  );
  return { jobs };
}

/** Whole numbers of further matches that bring the sum to `total`, in proportion to what each group is short of. */
function allot(played: readonly number[], needs: readonly number[], total: number): number[] {
  const needed = sum(needs);
  const even = needed > 0 ? EVEN_SHARE : 1;
  const short = played.map((count, i) => {
    const share = even / played.length + (needed > 0 ? ((1 - even) * needs[i]) / needed : 0);
    return Math.max(0, total * share - count);
  });
  const scale = (total - sum(played)) / sum(short);
  let owed = 0;
  return short.map((count) => {
    const given = Math.round(owed);
    owed += count * scale;
    return Math.round(owed) - given;
  });
}
