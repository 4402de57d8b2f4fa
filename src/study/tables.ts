// The payoff table of a point, whatever it comes from.
import type { MeasureSummary } from "../analysis/measures.js";
import type { Evidence } from "../evidence/evidence.js";
import { loadGivenTable } from "../evidence/given.js";
import { type LogEvidence, logSource } from "../evidence/logs/log.js";
import { fixedSource, type TableSource } from "../evidence/source.js";
import { playedSource } from "../evidence/tables.js";
import { pathOf } from "../scenario/keys.js";
import type { ScenarioData, Setting } from "../scenario/setting.js";
import { REPLICATE } from "../scenario/sweep.js";

export const DEFAULT_DRAWS = 1_000;

/** What a set of matches comes to, as plain data with no text. */
export interface PlayResult {
  id: string;
  /** Changes if and only if the rest does. */
  digest: string;
  evidence?: Evidence | LogEvidence;
  measures?: MeasureSummary;
}

export function sourceOf({ basis, seed }: Setting, play: PlayResult | undefined): TableSource {
  switch (basis.origin) {
    case "table":
      return fixedSource(loadGivenTable(basis.table, "").payoffs);
    case "log":
      return logSource(play?.evidence as LogEvidence, basis.horizon, seed);
    case "game":
      return playedSource(basis.setup, play?.evidence as Evidence | undefined, { tokenPrice: basis.tokenPrice });
  }
}

export function drawsOf(setting: Setting, source: TableSource): number {
  return setting.draws ?? (source.uncertain ? DEFAULT_DRAWS : 0);
}

/** The params that a table depends on, or undefined if it depends on them all and no two points can share one. */
export function tableParams({ origin, keys, design }: ScenarioData): string[] | undefined {
  const afterwards = ["evolve", "draws", "equilibria", ...(origin === "table" ? ["seed"] : [])];
  const params = design.axes.map(({ key }) => key).filter((key) => !afterwards.includes(String(pathOf(key, keys)[0])));
  const isShared = params.length < design.axes.length || (origin === "table" && design.replicates > 1);
  if (!isShared) return undefined;
  return origin === "table" ? params : [...params, REPLICATE];
}
