// The values that are `rank` from each end of a column of draws. Any `rank` draws bound such a value, and only those
// beyond the bound need a closer look. `hints` lists `rank` places for the low end, and then as many for the high one.
// The draws that were extreme a moment before make close bounds. NaN is no value, and is left out.
import { isNumber, nthLowest } from "./select";

export function resetHints(hints: usize, rank: usize): void {
  for (let place: usize = 0; place < 2 * rank; place++) store<usize>(hints + 4 * place, place);
}

// The high end is the low end of the values times a `sign` of -1.

function boundOf(values: usize, count: usize, sign: f64, hints: usize, rank: usize): f64 {
  let most = -Infinity;
  for (let at = hints; at < hints + 4 * rank; at += 4) {
    if (load<usize>(at) >= count) return Infinity;
    const value = sign * load<f64>(values + 8 * load<usize>(at));
    if (value <= most) continue;
    if (!(value > most)) return Infinity;
    most = value;
  }
  return most;
}

/** The end, given the places from `found` up to `last` of all values below its bound. Those up to the end become the hints. */
function endOf(
  values: usize,
  sign: f64,
  bound: f64,
  found: usize,
  last: usize,
  hints: usize,
  rank: usize,
  pool: usize,
): f64 {
  const count = (last - found) >> 2;
  if (count < rank) return bound;
  for (let i: usize = 0; i < count; i++)
    store<f64>(pool + 8 * i, sign * load<f64>(values + 8 * load<usize>(found + 4 * i)));
  const end = nthLowest(pool, count, rank - 1);
  for (let from = found, to = hints; to < hints + 4 * rank; from += 4) {
    store<usize>(to, load<usize>(from));
    to += usize(sign * load<f64>(values + 8 * load<usize>(from)) <= end) << 2;
  }
  return end;
}

/** Writes the ends to `low` and `high`: infinite, if there are too few values. `work` has room for 2 `count` + 2 doubles. */
export function findEnds(
  values: usize,
  count: usize,
  rank: usize,
  hints: usize,
  work: usize,
  low: usize,
  high: usize,
): void {
  const highHints = hints + 4 * rank;
  const below = boundOf(values, count, 1, hints, rank);
  const above = -boundOf(values, count, -1, highHints, rank);
  const lower = work + 8 * count;
  const higher = lower + 4 * count + 8;
  let lows = lower;
  let highs = higher;
  // Every place is written, and kept only by moving on, since a branch would often be mispredicted.
  for (let place: usize = 0; place < count; place++) {
    const value = load<f64>(values + 8 * place);
    store<usize>(lows, place);
    store<usize>(highs, place);
    lows += usize(value < below) << 2;
    highs += usize(value > above) << 2;
  }
  store<f64>(low, endOf(values, 1, below, lower, lows, hints, rank, work));
  store<f64>(high, -endOf(values, -1, -above, higher, highs, highHints, rank, work));
}

/** Copies the values below `end` to `out`, and fills its `rank` places up with the end itself. */
function copyTail(values: usize, count: usize, sign: f64, end: f64, rank: usize, out: usize): void {
  let to = out;
  for (let at = values; at < values + 8 * count; at += 8) {
    store<f64>(to, load<f64>(at));
    to += usize(sign * load<f64>(at) < sign * end) << 3;
  }
  for (; to < out + 8 * rank; to += 8) store<f64>(to, end);
}

/** Leaves the lowest `rank` values at the front, and then the highest. The others can make no end of this column again. */
export function keepTails(values: usize, count: usize, rank: usize, low: f64, high: f64, work: usize): void {
  // Tails meet where values tie, or where there are so few that all can be kept.
  if (low >= high) {
    let to = values;
    for (let at = values; at < values + 8 * count; at += 8) {
      const value = load<f64>(at);
      store<f64>(at, NaN);
      store<f64>(to, value);
      to += usize(isNumber(value)) << 3;
    }
    if (to <= values + 16 * rank) return;
  }
  copyTail(values, count, 1, low, rank, work);
  copyTail(values, count, -1, high, rank, work + 8 * rank);
  memory.copy(values, work, 16 * rank);
}
