// Finite populations and equilibria. The targets are ratios to EGTtools: see bench/peers/finite.peer.ts.
import { findEquilibria } from "../src/dynamics/structure/equilibria.js";
import type { PayoffTable } from "../src/table/table.js";
import { jobOf, POPULATION, randomTable } from "./finite.js";
import { bestSeconds, duration, figure, printTable } from "./measure.js";
import { fourPlayer, nineTypes } from "./tables.js";

function stepRow(name: string, table: PayoffTable, dynamics: string, steps: number): Record<string, string> {
  const timeAt = (mutation: number, length: number): number =>
    bestSeconds(jobOf(table, { dynamics, ...POPULATION, mutation, steps: length, runs: 10 }), 3) / (10 * length);
  const [usual, rare] = [timeAt(POPULATION.mutation, steps), timeAt(1e-6, 10 * steps)];
  return {
    Process: `${dynamics}, ${name}`,
    "A step, mutation 0.001": duration(usual),
    "A step, mutation 1e-6": duration(rare),
    "Gain from idle steps": `${figure(usual / rare)}x`,
  };
}

printTable("Simulated populations of 100", [
  stepRow("nineTypes", nineTypes, "fermi", 1e6),
  stepRow("fourPlayer", fourPlayer, "fermi", 1e5),
  stepRow("nineTypes", nineTypes, "moran", 2e5),
  stepRow("nineTypes", nineTypes, "wright-fisher", 1e4),
]);

const hundredTypes = randomTable(100);
const exactWork: Record<string, () => unknown> = {
  "small-mutation, 100 types, size 100": jobOf(hundredTypes, { dynamics: "small-mutation" }),
  "the same at selection 500": jobOf(hundredTypes, { dynamics: "small-mutation", selection: 500 }),
  "small-mutation, fourPlayer, size 100": jobOf(fourPlayer, { dynamics: "small-mutation" }),
  "alpha-rank, 100 types": jobOf(hundredTypes, { dynamics: "alpha-rank" }),
  "stationary, 3 types, size 100 (5,151 states)": jobOf(randomTable(3), { dynamics: "stationary" }),
  "rest points and equilibria, nineTypes": () => findEquilibria(nineTypes),
};
printTable(
  "Exact results",
  Object.entries(exactWork).map(([name, work]) => ({ Work: name, Time: duration(bestSeconds(work, 10)) })),
);
