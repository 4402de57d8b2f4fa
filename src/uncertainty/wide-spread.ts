// Spreads of so many values and draws that one WebAssembly memory, which ends at 4 GB, may not hold their tails.
import { range } from "d3-array";
import { PathKernel } from "../dynamics/kernel/paths.js";
import { roomFor, Spread, type SpreadOptions } from "./intervals.js";

/** Columns take at most this many doubles of one memory. */
const MOST_DOUBLES = 2 ** 27;

export type WideSpread = Pick<Spread, "add" | "interval" | "median">;

function joined(parts: readonly Float64Array[]): Float64Array {
  const whole = new Float64Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Spreads that each take their stretch of the values. `starts` ends with how many there are in all. */
export function sideBySide(spreads: readonly WideSpread[], starts: readonly number[]): WideSpread {
  const stretch = (values: Float64Array, part: number): Float64Array => values.subarray(starts[part], starts[part + 1]);
  return {
    add(values) {
      for (let part = 0; part < spreads.length; part++) spreads[part].add(stretch(values, part));
    },
    interval(estimate) {
      const values = estimate && Float64Array.from(estimate);
      const ends = spreads.map((spread, part) => spread.interval(values && stretch(values, part)));
      return { low: joined(ends.map(({ low }) => low)), high: joined(ends.map(({ high }) => high)) };
    },
    median: () => joined(spreads.map((spread) => spread.median())),
  };
}

/** In `kernel` if it fits there, and otherwise in memories of its own. */
export function wideSpread(
  kernel: PathKernel,
  width: number,
  draws: number,
  options: Omit<SpreadOptions, "groups"> = {},
  most = MOST_DOUBLES,
): WideSpread {
  const room = roomFor(width, draws);
  if (width === 0 || kernel.used + width * room <= most) return new Spread(kernel, width, draws, options);
  const { series = 1 } = options;
  const starts = [...range(0, width, series * Math.max(1, Math.floor(most / room / series))), width];
  const spreads = starts.slice(1).map((end, part) => new Spread(new PathKernel(), end - starts[part], draws, options));
  return sideBySide(spreads, starts);
}
