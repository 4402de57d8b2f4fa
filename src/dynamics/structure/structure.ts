// A scenario's `equilibria`: everything about a table that does not depend on where a population starts.
import { z } from "zod";
import { flag, numeric, whole } from "../../input/fields.js";
import { isBimatrix, type Payoffs } from "../../table/table.js";
import { findBasins } from "./basins.js";
import { findEquilibria, supportLimit } from "./equilibria.js";
import { invasions } from "./invasions.js";
import type { Structure } from "./results.js";

const optionsSchema = z.strictObject({
  maxSupport: whole(1)
    .optional()
    .describe("The most types of one population in a state that is sought. Left out, as many as are quick to search."),
  starts: whole(0, 1_000_000).default(1000).describe("Random starts that measure the basins. 0 leaves them out."),
  time: numeric(z.number().gt(0).max(1e12)).default(1000).describe("How long each of those starts evolves."),
});

type EquilibriaOptions = z.output<typeof optionsSchema>;
type EquilibriaSpec = boolean | EquilibriaOptions;

export const equilibriaSchema: z.ZodType<EquilibriaSpec> = z
  .union([flag(), optionsSchema])
  .describe("Also find who invades whom, rest points, equilibria and basins: true, or options.");

function optionsOf(spec: EquilibriaSpec): EquilibriaOptions {
  return typeof spec === "boolean" ? optionsSchema.parse({}) : spec;
}

/** Refuses a search too large to end. It needs only the table's shape. */
export function checkStructure(payoffs: Payoffs, spec: EquilibriaSpec): void {
  supportLimit(payoffs, optionsOf(spec).maxSupport);
}

export function describeStructure(payoffs: Payoffs, spec: EquilibriaSpec, seed: string): Structure {
  const { maxSupport, starts, time } = optionsOf(spec);
  const structure: Structure = {
    ...(!isBimatrix(payoffs) && { invasions: invasions(payoffs) }),
    ...findEquilibria(payoffs, maxSupport),
  };
  if (starts === 0) return structure;
  const basins = findBasins(payoffs, starts, time, seed);
  if (basins.some(({ outcome, size }) => outcome === "unsettled" && size > 0.01)) {
    structure.notes.push(
      "Some starts had not settled, so the basins may be larger; equilibria.time sets how long they get.",
    );
  }
  return { ...structure, basins };
}
