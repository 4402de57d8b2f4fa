import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { scratch } from "../helpers/cli.js";

/** From SciPy and statsmodels, by fixtures/expected.py. */
export const expected = JSON.parse(readFileSync(new URL("fixtures/expected.json", import.meta.url), "utf8"));

/** Checks relative error, so that tiny p-values are checked too. */
export function expectNear(actual, wanted, tolerance = 1e-6) {
  const [all, others] = [[actual].flat(), [wanted].flat()];
  expect(all).toHaveLength(others.length);
  for (const [at, value] of others.entries()) {
    expect(all[at]).toBeTypeOf("number");
    expect(Math.abs(all[at] - value), `${all[at]} should be ${value}`).toBeLessThanOrEqual(tolerance * Math.abs(value));
  }
}

export const frameOf = (rows) => ({ columns: [...new Set(rows.flatMap(Object.keys))], rows });

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Writes a file in a folder that is removed when the test ends. */
export function fileOf(text, name = "data.csv") {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return path;
}
