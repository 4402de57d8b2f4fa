// The work on finite populations that is timed, alone and against the peers.
import type { Evolved } from "../src/dynamics/dynamic.js";
import { evolveAll } from "../src/dynamics/evolve.js";
import { evolveSchema } from "../src/dynamics/registry.js";
import { stream } from "../src/math/random.js";
import type { PayoffTable } from "../src/table/table.js";

export const POPULATION = { size: 100, selection: 1, mutation: 0.001 };

/** A two-player table with payoffs drawn uniformly from 0 to 5. */
export function randomTable(types: number): PayoffTable {
  const random = stream("bench table", types);
  return { types, groupSize: 2, payoffs: Float64Array.from({ length: types * types }, () => 5 * random()) };
}

/** The whole job that a scenario with these keys runs: checks, outcome and every field of the result included. */
export function jobOf(payoffs: PayoffTable, keys: Record<string, unknown>): () => Evolved {
  const spec = evolveSchema.parse(keys);
  return () => evolveAll([{ payoffs, seed: "bench" }], spec)[0];
}
