// Counts which type, or which level of a factor, ends largest in each draw, and gives the verdict: a winner, a tie or undecided.
import { range } from "d3-array";
import { RARE } from "./ending.js";
import type { Standing } from "./standing.js";
import type { Verdict } from "./summary.js";

export interface VerdictRule {
  /** The share of draws in which a verdict must hold. */
  confidence: number;
  /** Types are level when their shares, or their payoffs as a part of the game's span, differ by no more than this. */
  margin: number;
}

export const DEFAULT_RULE: VerdictRule = { confidence: 0.95, margin: 0.02 };

export interface Judged {
  /** The share of draws that each wins, a tie splitting its draw. One that noise alone makes goes to the largest share. */
  lead: Float64Array;
  verdict: Verdict;
  /** Why one that leads nearly every draw is no winner, or why none leads. */
  note?: string;
  /** Whether the dynamics alone leave it undecided, so that no more evidence would help. */
  beyondEvidence?: true;
}

/** The fewest draws that can support a verdict. */
export function drawsNeeded(confidence: number): number {
  return Math.ceil(confidence / (1 - confidence) - 1e-9);
}

/** Counting one miss more than was seen keeps a handful of draws from settling anything. */
export function holdsIn(count: number, draws: number, confidence: number): boolean {
  return count / (draws + 1) >= confidence - 1e-12;
}

const REASONS = {
  margin: "in too many of them another is within the margin of it",
  start: "in too many of them its gain on its start is within the margin",
  prior: "on the observed play alone, with no prior, it does not end largest on its own",
};

const noiseNote = (noun: string, isMost: boolean): string =>
  `In ${isMost ? "most" : "some"} draws the runs are too noisy to tell the largest ${noun} from another, so its lead is partly chance. More evolve.runs would separate any that differ.`;

/** It is a class so that V8 compiles `add` once for all points. */
export class Judge {
  /** The leaders on the observed frequencies, and whether they gain there. */
  private readonly observed: readonly number[];
  private readonly observedGains: boolean;
  /** For each: the draws in which it ended largest, led by also gaining, won outright, and kept the leader from winning. */
  private readonly largest: Float64Array;
  private readonly led: Float64Array;
  private readonly won: Float64Array;
  private readonly rivalled: Float64Array;
  /** The marks of those draws in which any two are level. */
  private readonly levels = new Set<Standing["level"]>();
  private draws = 0;
  private unled = 0;
  private noisy = 0;

  /** `unsmoothed` is the standing on the observed frequencies, with no prior. */
  constructor(
    private readonly noun: "type" | "level",
    { leaders, shares, gains }: Pick<Standing, "leaders" | "shares" | "gains">,
    private readonly confidence: number,
  ) {
    // A remnant that selection has all but removed does not tie with the type that removed it.
    const remaining = leaders.filter((each) => shares[each] >= RARE);
    this.observed = remaining.length === 1 && shares[remaining[0]] > 1 - RARE ? remaining : leaders;
    this.observedGains = gains !== "no";
    [this.largest, this.led, this.won, this.rivalled] = range(4).map(() => new Float64Array(shares.length));
  }

  add({ leaders, ahead, rivals, level, gains }: Standing): void {
    this.draws++;
    if (level.indexOf(true, level.indexOf(true) + 1) > 0) this.levels.add(level);
    const sharing = ahead !== undefined ? [ahead] : rivals.length > 0 ? this.tiedInPlay(leaders, rivals) : leaders;
    for (let at = 0; at < sharing.length; at++) {
      this.largest[sharing[at]] += 1 / sharing.length;
      this.led[sharing[at]] += gains === "no" ? 0 : 1 / sharing.length;
    }
    for (let at = 0; at < rivals.length; at++) this.rivalled[rivals[at]]++;
    this.noisy += +(ahead !== undefined);
    this.unled += +(gains === "no");
    this.won[leaders[0]] += +(gains === "clearly" && rivals.length === 0 && sharing.length === 1);
  }

  result(): Judged {
    return { lead: this.shareOfDraws(this.led), ...this.judge() };
  }

  /** A prior moves a type that never strayed in one direction only, so it must not part types that tied in play. */
  private tiedInPlay(leaders: readonly number[], rivals: readonly number[]): readonly number[] {
    const tied = this.observed.includes(leaders[0]) ? rivals.filter((each) => this.observed.includes(each)) : [];
    return leaders.concat(tied.filter((each) => !leaders.includes(each)));
  }

  private shareOfDraws(counts: Float64Array): Float64Array {
    return counts.map((each) => each / this.draws);
  }

  private judge(): Omit<Judged, "lead"> {
    const { noun, confidence, observed, largest, led, won, rivalled, levels, draws, unled, noisy } = this;
    const holds = (count: number): boolean => holdsIn(count, draws, confidence);
    const winner = won.findIndex(holds);
    if (winner >= 0 && observed.length === 1 && observed[0] === winner && this.observedGains)
      return { verdict: { kind: "winner", types: [winner] } };
    const contenders = contendersOf(this.shareOfDraws(largest), confidence);
    const [first] = contenders;
    const isClear = holds(largest[first]);
    const nearest = Math.max(...rivalled);
    if (isClear) {
      const rivals =
        winner >= 0 ? observed : range(won.length).filter((each) => nearest > 0 && rivalled[each] === nearest);
      contenders.splice(1, contenders.length, ...rivals.filter((each) => each !== first));
    }
    const level = [...levels].filter((marks) => contenders.every((each) => marks[each])).length;
    if (contenders.length > 1 && holds(level))
      return { verdict: { kind: "tie", types: contenders.sort((a, b) => a - b) } };
    if (holds(unled)) {
      const note = "In nearly every draw, no level ends both largest and above its start.";
      return { verdict: { kind: "undecided", types: [] }, note, beyondEvidence: true };
    }
    // So many noisy draws would stand in the way of a winner, however good the evidence.
    const noise = noisy > 0 && !holds(draws - noisy) ? { note: noiseNote(noun, 2 * noisy > draws) } : undefined;
    if (!holds(led[first])) {
      const types = unled > 0 ? contendersOf(this.shareOfDraws(led), confidence) : contenders;
      return { verdict: { kind: "undecided", types }, ...noise };
    }
    if (noise) return { verdict: { kind: "undecided", types: contenders }, ...noise };
    const reason = REASONS[winner >= 0 ? "prior" : nearest > 0 ? "margin" : "start"];
    const note = `The ${noun} that ends largest in most draws is no winner, since ${reason}.`;
    return { verdict: { kind: "undecided", types: contenders }, note };
  }
}

/** The likeliest leaders, down to those who hold `confidence` of the lead between them: two at least, if two ever led. */
function contendersOf(lead: Float64Array, confidence: number): number[] {
  const ranked = Array.from(lead.keys())
    .filter((type) => lead[type] > 0)
    .sort((a, b) => lead[b] - lead[a]);
  let count = 0;
  for (let held = 0; count < ranked.length && (held < confidence || count < 2); count++) held += lead[ranked[count]];
  // Equal leads stand or fall together, so that the order of types decides nothing.
  return ranked.filter((type) => lead[type] >= lead[ranked[count - 1]]);
}
