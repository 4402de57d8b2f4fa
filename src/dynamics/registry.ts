// Every dynamic that a scenario can name.
import { z } from "zod";
import type { Dynamic } from "./dynamic.js";
import { alphaRank } from "./exact/alpha-rank.js";
import { smallMutation } from "./exact/small-mutation.js";
import { stationary } from "./exact/stationary.js";
import { fermi } from "./finite/fermi.js";
import { moran } from "./finite/moran.js";
import { wrightFisher } from "./finite/wright-fisher.js";
import { replicator } from "./replicator/replicator.js";

const DYNAMICS = {
  replicator,
  "small-mutation": smallMutation,
  "alpha-rank": alphaRank,
  stationary,
  fermi,
  moran,
  "wright-fisher": wrightFisher,
};

type Schema = (typeof DYNAMICS)[keyof typeof DYNAMICS]["schema"];
export type EvolveSpec = z.output<Schema>;

const schemas = Object.values(DYNAMICS).map((dynamic) => dynamic.schema) as [Schema, ...Schema[]];

/** A scenario's `evolve`. Without `dynamics` it is the replicator. */
export const evolveSchema: z.ZodType<EvolveSpec> = z.discriminatedUnion("dynamics", schemas, {
  error: (issue) => (issue.code === "invalid_union" ? `Choose from: ${Object.keys(DYNAMICS).join(", ")}.` : undefined),
});

export function dynamicOf(spec: EvolveSpec): Dynamic<EvolveSpec> {
  return DYNAMICS[spec.dynamics];
}
