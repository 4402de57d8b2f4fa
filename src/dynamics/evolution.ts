// What every dynamic returns. It is stored in snapshots: add optional fields only.

export const OUTCOMES = ["takeover", "coexistence", "neutral", "cycle", "unsettled"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Where a population ends. Type indices run over rows, then columns, when there are two populations. */
export interface Evolution {
  shares: Float64Array;
  outcome: Outcome;
  /** The types that the outcome is about: the one that took over, the neutral set, or those that remain. */
  members: number[];
  /** The types that end largest: one, unless they tie. A neutral set ties whatever its members' shares. */
  leaders: number[];
  /** Why the outcome is what it is, where that is not plain: a start on a vertex, say. Names no type. */
  note?: string;
  /** Further results of this dynamic, as JSON values that join the point's own fields: `fixation`, say. */
  extras?: Record<string, unknown>;
}

/** Shares over time. */
export interface Trajectory {
  times: Float64Array;
  /** One row of shares for each time. */
  shares: Float64Array;
}
