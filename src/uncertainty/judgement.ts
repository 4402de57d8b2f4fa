// Judges a point's draws on every question: which type wins, which level of each factor, and where the population's
// cooperation and welfare go. Each answer is then held against the observed play, a cycle and a transient.
import { range } from "d3-array";
import type { Evolved, EvolveJob } from "../dynamics/dynamic.js";
import { joinNotes } from "../dynamics/evolution.js";
import { type EvolveSpec, isWellMixed } from "../dynamics/registry.js";
import { followedFurther, otherStartNote, transientOf } from "../dynamics/sensitivity.js";
import { sum } from "../math/sums.js";
import { isBimatrix, type Payoffs, type PayoffTable, tieGap } from "../table/table.js";
import { asOneTable } from "../table/two-populations.js";
import { DrawEnding, endingBasisOf } from "./ending.js";
import { shareOf, type TypeFactor } from "./factors.js";
import { courseOf, judgeTrend, type TrendJudgement } from "./population.js";
import { largestLevels, type PresentLevels, presentLevels, standingOfLevels, standingOfTypes } from "./standing.js";
import { type PopulationQuantity, QUANTITIES } from "./summary.js";
import { judgedTogether } from "./two-populations.js";
import { Judge, type Judged, type VerdictRule } from "./verdict.js";

export interface Judgement extends Judged {
  /** In the order of the factors that were given. */
  factors: Judged[];
  /** The quantities that the estimate and every draw have. */
  population: Partial<Record<PopulationQuantity, TrendJudgement>>;
}

interface JudgementBasis {
  spec: EvolveSpec;
  /** The estimate, and how it ends. */
  job: EvolveJob;
  evolved: Evolved;
  /** The table of the observed frequencies, with no prior, and how it ends. */
  observed: { table: PayoffTable; evolved: Evolved };
  /** The distance between the game's lowest and highest payoff. */
  span: number;
  /** For two populations, those of `factorsByRole`. */
  factors: readonly TypeFactor[];
}

const cycleNote = (noun: string): string =>
  `The population cycles, so no ${noun} wins: who ends largest depends on when the run ends.`;
const LEVEL_TRANSIENT =
  "The run stops at an early moment of its orbit, and the level that leads there does not go on leading.";

/** The shares that `evolve` starts from, where it lists them, and else equal shares. */
export function startOf(spec: EvolveSpec, payoffs: Payoffs): number[] {
  const { start, columnStart } = spec as { start?: unknown; columnStart?: unknown };
  const sizes = isBimatrix(payoffs) ? [payoffs.rows, payoffs.columns] : [payoffs.types];
  return sizes.flatMap((types, population) => {
    const listed = [start, columnStart][population];
    const weights: number[] = Array.isArray(listed) ? listed : new Array(types).fill(1);
    const total = sum(weights);
    return weights.map((weight) => weight / total);
  });
}

/** Whether a type that starts with no share can appear. */
function mutates(spec: EvolveSpec): boolean {
  return ("mutation" in spec && spec.mutation > 0) || ("mutationMatrix" in spec && spec.mutationMatrix !== undefined);
}

/** A verdict that the dynamics put in doubt is undecided, between `types`, whatever the draws say. */
function doubted(judged: Judged, doubt: string | undefined, types = judged.verdict.types): Judged {
  const isWithheld = doubt !== undefined && judged.verdict.kind !== "undecided";
  const withheld: Partial<Judged> = { verdict: { kind: "undecided", types }, beyondEvidence: true };
  return { ...judged, ...(isWithheld && withheld), note: joinNotes(doubt, judged.note).note };
}

export function createJudgement(
  { spec, job, evolved, observed, span, factors }: JudgementBasis,
  rule: VerdictRule,
): { add(table: PayoffTable, evolved: Evolved): void; result(): Judgement } {
  const { payoffs, seed } = job;
  const estimate = asOneTable(payoffs);
  const start = startOf(spec, payoffs);
  const first = evolved.averages?.startShares ?? start;
  const present = range(estimate.types).filter((type) => mutates(spec) || start[type] + first[type] > 0);
  const basis = endingBasisOf(estimate, start, present, isWellMixed(spec));
  const unsmoothed = new DrawEnding(basis, observed.table, observed.evolved, 0, tieGap(observed.table.payoffs));
  /** In two populations, a level has rivals only in its own. */
  const presents = factors.map((factor): PresentLevels => {
    const isOwn = (type: number): boolean =>
      !isBimatrix(payoffs) || type < payoffs.rows === factor.members[0][0] < payoffs.rows;
    return presentLevels(factor, present.filter(isOwn), isBimatrix(payoffs) ? isOwn : undefined);
  });
  const ofTypes = new Judge("type", { ...observed.evolved, gains: "clearly" }, rule.confidence);
  const ofLevels = presents.map((levels) => {
    const standing = standingOfLevels(unsmoothed, levels);
    return new Judge("level", { ...standing, leaders: [standing.leaders[0], ...standing.rivals] }, rule.confidence);
  });
  const changes = { cooperation: [] as number[], welfare: [] as number[] };
  let draws = 0;

  function result(): Judgement {
    const cycles = evolved.outcome === "cycle";
    const later = cycles ? undefined : followedFurther(spec, job);
    const ifDecided = ({ verdict }: Judged, note: string): string | undefined =>
      verdict.kind === "undecided" ? undefined : note;
    const types = ofTypes.result();
    const byLead = evolved.members.toSorted((a, b) => types.lead[b] - types.lead[a]);
    const judged = cycles
      ? doubted(types, ifDecided(types, cycleNote("type")), byLead)
      : doubted(types, transientOf(evolved, later));
    const levels = factors.map((factor, i) => {
      const each = ofLevels[i].result();
      const now = largestLevels(factor, evolved);
      const cycling = range(factor.levels.length)
        .filter((level) => factor.members[level].some((type) => evolved.members.includes(type)))
        .sort((a, b) => each.lead[b] - each.lead[a]);
      if (!now) return doubted(each, ifDecided(each, cycleNote("level")), cycling);
      const after = later ? largestLevels(factor, later.evolved) : now;
      const lasts = after?.every((level) => now.includes(level) || each.verdict.kind === "tie");
      const winner = each.verdict.kind === "winner" && factor.members[each.verdict.types[0]];
      const fallsBack = winner && later && shareOf(winner, later.evolved.shares) <= shareOf(winner, first);
      return doubted(each, lasts && !fallsBack ? undefined : ifDecided(each, LEVEL_TRANSIENT));
    });
    const population: Judgement["population"] = {};
    if (isBimatrix(payoffs)) return { ...judgedTogether(levels), factors: levels, population };
    for (const quantity of QUANTITIES) {
      if (changes[quantity].length < draws || !courseOf(quantity, evolved.averages)) continue;
      const trend = {
        span: quantity === "welfare" ? span : 1,
        observed: courseOf(quantity, observed.evolved.averages),
        later: courseOf(quantity, later?.evolved.averages),
        // The mean over a cycle's time is a fair answer, and one moment of it is not.
        cycles: spec.dynamics === "replicator" && (cycles || later?.evolved.outcome === "cycle"),
      };
      population[quantity] = judgeTrend(changes[quantity], trend, rule);
    }
    const { note } = joinNotes(judged.note, cycles ? undefined : otherStartNote(spec, estimate, seed, evolved));
    return { ...judged, note, factors: levels, population };
  }

  return {
    add(table, end) {
      draws++;
      const ending = new DrawEnding(basis, table, end, rule.margin, rule.margin * span);
      ofTypes.add(standingOfTypes(ending));
      for (let i = 0; i < presents.length; i++) ofLevels[i].add(standingOfLevels(ending, presents[i]));
      for (const quantity of QUANTITIES) {
        const course = courseOf(quantity, end.averages);
        if (course) changes[quantity].push(course.end - course.start);
      }
    },
    result,
  };
}
