// The loops over every moment of every draw. In JavaScript they take three times as long, and each worker would compile
// them anew. Arguments are addresses in bytes, or counts. All memory from 0 on is the host's.
export { pairMeans } from "./means";
export { quantile } from "./select";
export { findEnds, keepTails, resetHints } from "./tails";

/** Copies `count` rows of `width` doubles into columns that start `room` doubles apart. */
export function transpose(rows: usize, count: usize, width: usize, columns: usize, room: usize): void {
  for (let column: usize = 0; column < width; column++) {
    let to = columns + 8 * column * room;
    for (let from = rows + 8 * column, end = to + 8 * count; to < end; to += 8, from += 8 * width)
      store<f64>(to, load<f64>(from));
  }
}

/** Writes the sums of two lists of `count` doubles, or of one more if that is odd. */
export function addColumns(one: usize, other: usize, count: usize, sums: usize): void {
  for (let at: usize = 0; at < 8 * count; at += 16)
    v128.store(sums + at, f64x2.add(v128.load(one + at), v128.load(other + at)));
}

/** Raises each of `width` peaks to the greatest value in its column of `count` rows. An odd width takes one more along. */
export function raisePeaks(rows: usize, count: usize, width: usize, peaks: usize): void {
  for (let column: usize = 0; column < 8 * width; column += 16) {
    let peak = v128.load(peaks + column);
    for (let at = rows + column, end = at + 8 * count * width; at < end; at += 8 * width)
      peak = f64x2.pmax(peak, v128.load(at));
    v128.store(peaks + column, peak);
  }
}
