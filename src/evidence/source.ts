// What a payoff table's evidence gives to everything above it.
import type { Trajectory } from "../dynamics/evolution.js";
import type { Payoffs, PayoffTable } from "../table/table.js";

/** A payoff table with its uncertainty. */
export interface TableSource {
  /** Whether the table rests on samples or profiles, so that draws differ from the estimate. */
  readonly uncertain: boolean;
  estimate(): Payoffs;
  /**
   * Each call of the function returned gives one more whole table that the evidence makes plausible. Its streams are
   * named by `seed` and by type names, so reordering the types only permutes the tables.
   */
  drawer(seed: string): () => Payoffs;
  /** How often each type cooperates in each group, laid out like the payoffs, where the game has such a measure. */
  cooperation(): PayoffTable | undefined;
  /** Sentences that a reader needs beside this table: which cells are simulated, and with what error. */
  notes(): string[];
}

/** The source of a table that is known exactly. */
export function fixedSource(payoffs: Payoffs): TableSource {
  return {
    uncertain: false,
    estimate: () => payoffs,
    drawer: () => () => payoffs,
    cooperation: () => undefined,
    notes: () => [],
  };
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
  /** Row i, column j: the share of draws in which type i ends above type j, a tie counting half. Up to 50 types. */
  ahead?: Float64Array;
  /** The share of draws that the verdict had to hold in. */
  confidence?: number;
  /** Why there are fewer draws, or shorter ones, than were asked for. */
  note?: string;
}
