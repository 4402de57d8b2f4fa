// What the population as a whole does and earns as its shares change.
import type { Trajectory } from "../../dynamics/evolution.js";
import { landscapeOf } from "../../dynamics/structure/landscape.js";
import { type Payoffs, type PayoffTable, rowsOf } from "../../table/table.js";
import { POPULATION_NAMES } from "../population.js";
import { decimal, percent } from "../words/numbers.js";
import { otherColours } from "./colour.js";
import type { Figure } from "./figure.js";
import { SHARE_SCALE } from "./frame.js";
import { drawLines, type Lines } from "./lines.js";
import { timeScale } from "./trajectory.js";

/** One series for each population: the table's mean over groups formed at random, at each time. */
function meansOver({ times, shares }: Trajectory, table: Payoffs): number[][] {
  const { meanPayoffs, populations } = landscapeOf(table);
  const means = rowsOf(shares, shares.length / times.length).map(meanPayoffs);
  return populations.map((_, population) => means.map((row) => row[population]));
}

function overTime(
  { times }: Trajectory,
  about: Pick<Figure, "name" | "title" | "caption">,
  means: () => number[][],
  look: (means: number[][]) => Pick<Lines, "x" | "y" | "valueText">,
): Figure {
  const labels = (series: number[][]): string[] => (series.length > 1 ? POPULATION_NAMES : [about.name]);
  return {
    ...about,
    data() {
      const series = means();
      return [
        ["time", ...labels(series)],
        ...Array.from(times, (time, row) => [time, ...series.map((values) => values[row])]),
      ];
    },
    draw(canvas) {
      const series = means();
      return drawLines(canvas, {
        at: times,
        series: series.map((values, place) => ({
          label: labels(series)[place],
          colour: place ? otherColours(2)[0] : "currentColor",
          values,
        })),
        height: 220,
        placeText: (place) => `Time ${decimal(times[place])}`,
        ...look(series),
      });
    },
  };
}

export function welfareFigure(trajectory: Trajectory, table: Payoffs, logTime: boolean): Figure {
  const about = {
    name: "welfare",
    title: "Welfare over time",
    caption: "A player's mean payoff a round, in groups formed at random from the shares above.",
  };
  return overTime(
    trajectory,
    about,
    () => meansOver(trajectory, table),
    (series) => {
      const [low, high] = [Math.min(...series.flat()), Math.max(...series.flat())];
      // A level line must not have its rounding errors magnified.
      const margin = high - low > 1e-6 * Math.max(1, Math.abs(high)) ? 0 : Math.max(0.1 * Math.abs(high), 0.5);
      const y = {
        label: "Mean payoff",
        domain: [low - margin, high + margin],
        nice: 5,
        ticks: 5,
        tickFormat: (value: number) => decimal(value, 6),
      };
      return { x: timeScale(trajectory, logTime), y, valueText: decimal };
    },
  );
}

export function cooperationFigure(trajectory: Trajectory, cooperation: PayoffTable, logTime: boolean): Figure {
  const about = {
    name: "cooperation",
    title: "Cooperation over time",
    caption: "How often a player cooperates, in groups formed at random from the shares above.",
  };
  const mean = (value: (rate: number) => number): number[] =>
    meansOver(trajectory, { ...cooperation, payoffs: cooperation.payoffs.map(value) })[0];
  return overTime(
    trajectory,
    about,
    () => {
      // NaN marks a type that never had the choice in that group, so the mean is over those that had.
      const choosing = mean((rate) => Number(!Number.isNaN(rate)));
      return [mean((rate) => rate || 0).map((rate, row) => rate / choosing[row])];
    },
    () => ({ x: timeScale(trajectory, logTime), y: { ...SHARE_SCALE, label: "Cooperation" }, valueText: percent }),
  );
}
