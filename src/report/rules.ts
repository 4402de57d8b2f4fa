// The parts of `evolve` that change what a point's numbers mean.
import { parseNumber } from "../input/number.js";
import type { Manifest, Params } from "../snapshot/format.js";

export interface Rules {
  dynamics: string;
  /** The chance that a player meets only its own type. */
  assortment: number;
}

const OVER_TIME = ["small-mutation", "alpha-rank", "stationary", "fermi", "moran", "wright-fisher"];

/** One key of a part of the scenario, which is stored as it was written. A point's params go before it. */
export function scenarioValue(
  { scenario }: Pick<Manifest, "scenario">,
  part: string,
  key: string,
  params: Params = {},
): unknown {
  const within = (section: unknown): unknown =>
    typeof section === "object" && section !== null ? (section as Record<string, unknown>)[key] : undefined;
  return params[`${part}.${key}`] ?? within(params[part] ?? scenario[part]);
}

export function rulesAt(manifest: Pick<Manifest, "scenario">, params?: Params): Rules {
  const value = (key: string): unknown => scenarioValue(manifest, "evolve", key, params);
  return {
    dynamics: String(value("dynamics") ?? "replicator"),
    assortment: parseNumber(String(value("assortment") ?? 0)) ?? 0,
  };
}

/** Says so where shares are averages over time, which words such as "ends largest" would hide. */
export function averageNote({ dynamics }: Rules): string | undefined {
  return OVER_TIME.includes(dynamics)
    ? `Under ${dynamics} dynamics a share is an average over time, not the population at its last moment.`
    : undefined;
}
