// Exact credible intervals of many values over the draws, with medians and quartiles, in bounded memory. Each value has
// a column of draws. When the columns are full, only their tails are kept, and further draws follow those.
import type { PathKernel } from "../dynamics/kernel/paths.js";
import type { CredibleIntervals } from "./summary.js";

/** The share of draws that falls beyond each end of a 90% interval. */
const TAIL = 0.05;
/** Columns hold about this many values in all. Quantiles are of the draws that first fill them. */
const MOST_KEPT = 4_000_000;
/** Draws wait as rows until there are this many, so that they go into their columns whole cache lines at a time. */
const WAITING = 16;
/** An estimate is not typical of the draws when it lies this far outside their middle half, as a part of its range. */
const UNTYPICAL = 0.1;

export const QUARTILES = [0.25, 0.5, 0.75];

export interface SpreadOptions {
  /** Those that may be asked for. */
  quantiles?: readonly number[];
  /** For values over time: how many there are at each moment. */
  series?: number;
  /** Sets of series whose sum is a value too. Each set's sums at every moment follow the values themselves. */
  groups?: readonly (readonly number[])[];
}

/** Each end of an interval is the draw that is this far from the extreme. */
const rankOf = (draws: number): number => Math.max(1, Math.floor(TAIL * (draws + 1)));

/** How many draws each of so many columns holds: an even number, and always more than both tails. */
export function roomFor(columns: number, draws: number): number {
  const tails = 2 * rankOf(draws);
  const fitting = Math.max(tails + 2 * WAITING, MOST_KEPT / columns);
  return 2 * Math.ceil(Math.max(tails + 2, Math.min(draws, fitting)) / 2);
}

/** The spread of `width` values over at most `draws` draws. It is a class so that V8 compiles it once for all points. */
export class Spread {
  private readonly parts: readonly number[];
  private readonly series: number;
  private readonly groups: readonly (readonly number[])[];
  private readonly columnCount: number;
  private readonly rank: number;
  /** A column's length, and how many of its draws are kept tails, are in place, and wait. */
  private readonly room: number;
  private kept = 0;
  private placed = 0;
  private waiting = 0;
  /** Places in the kernel's memory. `zeros` is a column of them. */
  private readonly columns: number;
  private readonly rows: number;
  private readonly zeros: number;
  private readonly work: number;
  private readonly hints: number;
  private readonly ends: number;
  /** Those of `parts`, once the first draws are gone. */
  private quantiles: Float64Array[] | undefined;

  constructor(
    private readonly kernel: PathKernel,
    private readonly width: number,
    draws: number,
    { quantiles = [], series = 1, groups = [] }: SpreadOptions = {},
  ) {
    this.parts = quantiles;
    this.series = series;
    this.groups = groups;
    this.columnCount = width + ((width / series) | 0) * groups.length;
    this.rank = rankOf(draws);
    this.room = roomFor(this.columnCount, draws);
    this.columns = kernel.allocate(this.columnCount * this.room);
    this.rows = kernel.allocate(Math.min(WAITING, this.room) * width);
    this.zeros = kernel.allocate(this.room);
    this.work = kernel.allocate(2 * this.room + 2);
    this.hints = kernel.allocate((series + groups.length) * this.rank);
    this.ends = kernel.allocate(2 * this.columnCount);
    kernel.doubles.fill(0, this.zeros, this.work);
  }

  add(values: Float64Array): void {
    this.kernel.doubles.set(values, this.nextRow());
  }

  /** For a width of one. */
  addOne(value: number): void {
    this.kernel.doubles[this.nextRow()] = value;
  }

  /** Widened to hold `estimate`, which the prior can leave just outside, as when every match paid the most. */
  interval(estimate?: ArrayLike<number>): CredibleIntervals {
    this.findEnds(false);
    const { ends, columnCount } = this;
    const low = this.kernel.doubles.slice(ends, ends + columnCount);
    const high = this.kernel.doubles.slice(ends + columnCount, ends + 2 * columnCount);
    for (let i = 0; estimate && i < columnCount; i++) {
      low[i] = Math.min(low[i], estimate[i]);
      high[i] = Math.max(high[i], estimate[i]);
    }
    return { low, high };
  }

  median(): Float64Array {
    return this.quantile(0.5);
  }

  /** Whether every value of the estimate is in or near the middle half of its draws. */
  isTypical(estimate: ArrayLike<number>, span = 1): boolean {
    const [lower, upper] = [this.quantile(0.25), this.quantile(0.75)];
    return lower.every((low, i) => Math.max(low - estimate[i], estimate[i] - upper[i]) <= UNTYPICAL * (span || 1));
  }

  private nextRow(): number {
    if (this.waiting === WAITING || this.placed + this.waiting === this.room) this.makeRoom();
    return this.rows + this.waiting++ * this.width;
  }

  private addressOf(column: number, draw: number): number {
    return 8 * (this.columns + column * this.room + draw);
  }

  private placeRows(): void {
    this.kernel.loops.transpose(8 * this.rows, this.waiting, this.width, this.addressOf(0, this.placed), this.room);
    this.placed += this.waiting;
    this.waiting = 0;
  }

  private makeRoom(): void {
    this.placeRows();
    if (this.placed < this.room) return;
    this.quantiles ??= this.parts.map((part) => this.quantile(part));
    this.findEnds(true);
    this.kept = this.placed = 2 * this.rank;
  }

  /** Fills a group's column at one moment. Its kept tails are its own, and no sums of the members'. */
  private sumGroup(group: number, moment: number): void {
    const { kept, series } = this;
    const sums = this.addressOf(this.width + ((group * this.width) / series + moment), kept);
    const members = this.groups[group];
    for (let i = 0; i < members.length; i++) {
      const member = this.addressOf(moment * series + members[i], kept);
      this.kernel.loops.addColumns(i === 0 ? 8 * this.zeros : sums, member, this.placed - kept, sums);
    }
  }

  private findEnds(keepsTails: boolean): void {
    this.placeRows();
    const { width, series, groups, rank, placed, ends, columnCount } = this;
    const { loops, doubles } = this.kernel;
    const moments = (width / series) | 0;
    for (let moment = 0; moment < moments; moment++) {
      for (let group = 0; group < groups.length; group++) this.sumGroup(group, moment);
      for (let each = 0; each < series + groups.length; each++) {
        const column = each < series ? moment * series + each : width + (each - series) * moments + moment;
        const values = this.addressOf(column, 0);
        const hints = 8 * (this.hints + each * rank);
        const low = ends + column;
        if (moment === 0 || this.kept > 0) loops.resetHints(hints, rank);
        loops.findEnds(values, placed, rank, hints, 8 * this.work, 8 * low, 8 * (low + columnCount));
        if (keepsTails) loops.keepTails(values, placed, rank, doubles[low], doubles[low + columnCount], 8 * this.work);
      }
    }
  }

  /** A value that a draw does not have ranks last. */
  private quantile(part: number): Float64Array {
    if (this.quantiles) return this.quantiles[this.parts.indexOf(part)];
    this.placeRows();
    for (let group = 0; group < this.groups.length; group++) {
      for (let moment = 0; moment < this.width / this.series; moment++) this.sumGroup(group, moment);
    }
    const place = Math.round(part * Math.max(0, this.placed - 1));
    return new Float64Array(this.columnCount).map((_, column) => {
      const value = this.kernel.loops.quantile(this.addressOf(column, 0), this.placed, place, 8 * this.work);
      return this.placed > 0 && Number.isFinite(value) ? value : Number.NaN;
    });
  }
}
