// The end of one draw, with the comparisons of its types' payoffs that every standing rests on.
import { range } from "d3-array";
import type { Evolved } from "../dynamics/dynamic.js";
import { compositions } from "../table/compositions.js";
import { actsAlike, faceColumns } from "../table/face.js";
import type { PayoffTable } from "../table/table.js";

/** A type below this share is too rare to tell two others apart. */
export const RARE = 0.01;

/** What the endings of one point have in common. */
export interface EndingBasis {
  /** It stands where the dynamic does not say where it started. */
  start: readonly number[];
  /** The types that the population starts with. */
  present: readonly number[];
  wellMixed: boolean;
  /** For each column of the table, the types among its co-players. Then the columns that have only present types. */
  coPlayers: readonly (readonly number[])[];
  columns: readonly number[];
}

export function endingBasisOf(shape: PayoffTable, start: number[], present: number[], wellMixed: boolean): EndingBasis {
  const coPlayers = Array.from(compositions(shape.types, shape.groupSize - 1), (counts) =>
    counts.flatMap((count, type) => (count > 0 ? [type] : [])),
  );
  return { start, present, wellMixed, coPlayers, columns: faceColumns(shape, present) };
}

export class DrawEnding {
  readonly start: readonly number[];
  readonly present: readonly number[];
  private readonly compared: (boolean[] | undefined)[];

  /** Shares within `margin`, and payoffs within `payoffGap`, are the same. */
  constructor(
    private readonly basis: EndingBasis,
    private readonly table: PayoffTable,
    readonly evolved: Evolved,
    readonly margin: number,
    private readonly payoffGap: number,
  ) {
    this.start = evolved.averages?.startShares ?? basis.start;
    this.present = basis.present;
    this.compared = new Array(table.types);
  }

  /** Whether two types earn the same in every group. */
  earnsAlike(type: number, other: number): boolean {
    const { columns, present } = this.basis;
    for (let at = 0; at < columns.length; at++) if (!this.isClose(type, other, columns[at])) return false;
    return this.passesFor(type, other, present);
  }

  /** Marks those that earn what `type` does in every group made of the two and the survivors. */
  levelWith(type: number): readonly boolean[] {
    this.compared[type] ??= this.compareWith(type);
    return this.compared[type];
  }

  private isClose(type: number, other: number, column: number): boolean {
    const { payoffs } = this.table;
    const width = this.basis.coPlayers.length;
    return Math.abs(payoffs[type * width + column] - payoffs[other * width + column]) <= this.payoffGap;
  }

  /** On a graph a type mostly meets its own, so what it pays others counts as much as what it earns from them. */
  private passesFor(type: number, other: number, among: readonly number[]): boolean {
    return this.basis.wellMixed || actsAlike(this.table, type, other, among, this.payoffGap);
  }

  /** Selection turns any gap in payoffs into a takeover in the end, so shares alone would never show a tie. */
  private compareWith(top: number): boolean[] {
    const { coPlayers, wellMixed } = this.basis;
    const { shares } = this.evolved;
    const level = marks(this.table.types, true);
    for (let column = 0; column < coPlayers.length; column++) {
      let outsiders = 0;
      let outsider = 0;
      for (let at = 0; at < coPlayers[column].length; at++) {
        const type = coPlayers[column][at];
        if (type === top || shares[type] >= RARE) continue;
        outsiders++;
        outsider = type;
      }
      const end = outsiders === 0 ? level.length : outsiders === 1 ? outsider + 1 : 0;
      for (let type = outsider; type < end; type++) level[type] &&= this.isClose(type, top, column);
    }
    if (wellMixed) return level;
    const survivors = range(level.length).filter((type) => shares[type] >= RARE);
    return level.map((mark, type) => mark && this.passesFor(type, top, survivors));
  }
}

export function marks(count: number, mark: boolean): boolean[] {
  const all = new Array<boolean>(count);
  for (let i = 0; i < count; i++) all[i] = mark;
  return all;
}
