// A study's recorded matches as frames.
import type { GameSpec } from "../games/registry.js";
import type { MatchRecord } from "../play/record.js";
import type { Frame, Row } from "./frame.js";
import type { GameOf } from "./games.js";
import { columnsOf, type Grain, recordRows, rowContext, type TypeFactors } from "./rows.js";

export interface RecordedPlay {
  types: readonly TypeFactors[];
  /** What any result on these matches must be read with. */
  notes: readonly string[];
  plays: readonly {
    id: string;
    /** The swept values that these matches were played under. */
    params: Record<string, unknown>;
    game?: GameSpec;
    matches(): AsyncIterable<MatchRecord> | Iterable<MatchRecord>;
  }[];
}

export function gameOfPlay({ plays }: RecordedPlay): GameOf {
  const games = new Map(plays.map(({ id, game }) => [id, game]));
  return (row) => games.get(String(row.play));
}

/** Every column that the study's rows can have. Those of other games' measures stay empty. */
export function possibleColumns({ types, plays }: RecordedPlay, grain: Grain, text: boolean): string[] {
  return columnsOf(
    plays.map(({ id, params }) => rowContext(types, id, params)),
    grain,
    text,
  );
}

/** The rows of one match at a time, of those for which `wanted` holds. */
export async function* rowsByMatch(
  study: RecordedPlay,
  grain: Grain,
  text: boolean,
  wanted: (record: MatchRecord) => boolean = () => true,
): AsyncGenerator<Row[]> {
  for (const play of study.plays) {
    const context = rowContext(study.types, play.id, play.params);
    for await (const record of play.matches()) if (wanted(record)) yield [...recordRows(record, context, grain, text)];
  }
}

/** The columns that some row has a value in. */
export function frameOfRows(study: RecordedPlay, grain: Grain, text: boolean, rows: Row[]): Frame {
  const filled = (column: string): boolean => rows.some((row) => (row[column] ?? null) !== null);
  return { columns: possibleColumns(study, grain, text).filter(filled), rows };
}
