// What a payoff table's evidence gives to everything above it.
import type { Trajectory } from "../dynamics/evolution.js";
import type { Random } from "../math/random.js";
import type { Payoffs, PayoffTable } from "../table/table.js";

/** A payoff table with its uncertainty. */
export interface TableSource {
  /** Whether the table rests on samples or profiles, so that draws differ from the estimate. */
  readonly uncertain: boolean;
  estimate(): Payoffs;
  /** One whole table that the evidence makes plausible. */
  draw(random: Random): Payoffs;
  /** How often each type cooperates in each group, laid out like the payoffs, where the game has such a measure. */
  cooperation(): PayoffTable | undefined;
}

/** What the draws allow one to say. */
export interface Verdict {
  kind: "winner" | "tie" | "undecided";
  /** The winner, the tied types, or the contenders from the likeliest down. */
  types: number[];
}

/** The ends of the central 90% intervals, laid out like the values that they are about. */
export interface Interval {
  low: Float64Array;
  high: Float64Array;
}

/** The evidence's noise, carried through the dynamics. It is stored in snapshots: add optional fields only. */
export interface Certainty {
  draws: number;
  /** The share of draws in which each type ends largest; a tie splits its draw equally. */
  lead: Float64Array;
  verdict: Verdict;
  shares: Interval;
  payoffs: Interval;
  /** Bands on the trajectory's shares, when they were asked for. */
  trajectory?: Interval & Pick<Trajectory, "times">;
}
