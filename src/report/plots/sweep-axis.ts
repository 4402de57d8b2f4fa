// A swept key as an axis of cells. Evenly spaced numbers get a true scale; anything else gets one slot a value.
import type * as Plot from "@observablehq/plot";
import type { SampleAxis } from "../sweep/sample.js";
import { decimal } from "../words/numbers.js";
import { valueText } from "../words/phrases.js";
import { shortened, widest } from "./labels.js";

export interface SweepScale {
  options: Plot.ScaleOptions;
  /** In the scale's own units: where each value stands, and the edges of their cells. */
  centres: number[];
  edges: number[];
  /** The room that its ticks and title need. */
  margin: number;
}

function isEven(values: readonly number[]): boolean {
  const gaps = values.slice(1).map((value, at) => (value - values[at]) * Math.sign(values[1] - values[0]));
  // An axis that was thinned twice has gaps of up to three steps.
  return gaps.every((gap) => gap > 0) && Math.max(...gaps) <= 3.01 * Math.min(...gaps);
}

/** A true scale over some numbers. `length` is the axis's in pixels. */
export function numberScale(
  { key, log }: Omit<SampleAxis, "values">,
  domain: number[],
  side: "x" | "y",
  length: number,
): Pick<SweepScale, "options" | "margin"> {
  const tickFormat = (value: number): string => decimal(value, 6);
  const options: Plot.ScaleOptions = {
    label: shortened([key], length)[0],
    type: log ? "log" : "linear",
    domain,
    tickFormat,
  };
  const ticks = Math.max(2, Math.floor(length / (side === "x" ? 70 : 40)));
  if (!log) return { options: { ...options, ticks }, margin: side === "x" ? 42 : 68 };
  const [low, high] = [Math.min(...domain), Math.max(...domain)];
  const decades = Math.ceil(Math.log10(high)) - Math.floor(Math.log10(low));
  const steps = decades <= 1 ? [1, 2, 3, 5, 7] : 3 * decades <= ticks + 2 ? [1, 2, 5] : [1];
  const marks = Array.from({ length: decades + 1 }, (_, at) => Math.floor(Math.log10(low)) + at)
    .filter((_, at) => at % Math.ceil(decades / (ticks + 1)) === 0)
    .flatMap((power) => steps.map((step) => Number(`${step}e${power}`)))
    .filter((mark) => mark >= low && mark <= high);
  return { options: { ...options, ticks: marks.length > 1 ? marks : domain }, margin: side === "x" ? 42 : 68 };
}

export function sweepScale(axis: SampleAxis, side: "x" | "y", length: number): SweepScale {
  const { key, log, values } = axis;
  const numeric = values.every((value) => typeof value === "number");
  const even = numeric ? values.map((value) => (log ? Math.log(value) : value)) : [];
  if (even.length > 12 && isEven(even)) {
    const padded = [2 * even[0] - even[1], ...even, 2 * even[even.length - 1] - even[even.length - 2]];
    const edges = padded
      .slice(1)
      .map((value, at) => (log ? Math.exp((value + padded[at]) / 2) : (value + padded[at]) / 2));
    return {
      ...numberScale(axis, [edges[0], edges[edges.length - 1]], side, length),
      centres: values as number[],
      edges,
    };
  }

  const slot = length / values.length;
  const full = values.map((value) =>
    typeof value === "number" && values.length > 3 ? decimal(value) : valueText(value),
  );
  const exact = new Set(full).size === values.length ? full : values.map(valueText);
  const slanted = side === "x" && !numeric && widest(exact) + 8 > slot;
  const labels = shortened(exact, side === "y" || slanted ? 170 : length);
  const each = Math.ceil((side === "y" || slanted ? 15 : widest(labels) + 10) / slot);
  const centres = values.map((_, at) => at);
  return {
    options: {
      label: shortened([key], length)[0],
      type: "linear",
      domain: [-0.5, values.length - 0.5],
      ticks: centres.filter((at) => at % each === 0),
      tickFormat: (at: number) => labels[at],
      tickRotate: slanted ? -60 : 0,
    },
    centres,
    edges: [-0.5, ...centres.map((at) => at + 0.5)],
    margin: side === "y" ? widest(labels) + 32 : slanted ? Math.ceil(0.87 * widest(labels)) + 36 : 42,
  };
}

/** An axis for points that lie on no grid, and where each of them stands on it. */
export function scatterScale(axis: SampleAxis, side: "x" | "y", length: number): Omit<SweepScale, "edges"> {
  const { values } = axis;
  if (values.every((value) => typeof value === "number") && new Set(values).size > 12) {
    const scale = numberScale(axis, [Math.min(...values), Math.max(...values)], side, length);
    return { ...scale, options: { ...scale.options, inset: 6 }, centres: values };
  }
  const levels = levelsOf(values);
  // Points that share a value fan out across its slot, in the golden ratio's even order.
  const centres = values.map(
    (value, at) => levels.indexOf(value) + 0.7 * (((at * (side === "x" ? 0.618034 : 0.414214)) % 1) - 0.5),
  );
  return { ...sweepScale({ ...axis, values: levels }, side, length), centres };
}

/** The distinct values, numbers in order and anything else as it comes. */
export function levelsOf<Level extends number | string>(values: readonly Level[]): Level[] {
  return [...new Set(values)].sort((a, b) => (typeof a === "number" && typeof b === "number" ? a - b : 0));
}
