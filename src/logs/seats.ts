// Joins a log with one row a seat into one with one row a round.
import { group, mode } from "d3-array";
import type { SheetRow } from "../input/csv.js";
import { counted, folded, quoted } from "../input/names.js";
import { cellError, rowPlace } from "../input/rows.js";
import { InputError } from "../support/errors.js";
import { cellKey, type LogFile } from "./file.js";

let collator: Intl.Collator | undefined;

/** The collator takes a hundredth of a second to load, which every command would otherwise wait for. */
function naturally(one: string, other: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(one, other);
}

/** A joined row holds its seats' rows one after another. `seat` is the column that orders them, if there is one. */
export function joinSeats(file: LogFile, seat: number | undefined, caveats: string[]): LogFile {
  const { sheet, rows, round } = file;
  if (rows.length === 0) return file;
  const keyAt = (row: SheetRow, columns: readonly number[]): string =>
    columns
      .map((column) => {
        if (row.cells[column] === "") throw cellError(sheet, row, column, "the cell is empty.");
        return cellKey(row.cells[column]);
      })
      .join("\n");
  const identifying = seat === undefined ? (file.individuals.length > 0 ? file.individuals : undefined) : [seat];
  const whoOf = (row: SheetRow): string => keyAt(row, identifying ?? file.players[0]);
  const rounds = [...group(rows, (row) => keyAt(row, file.match)).values()].flatMap((match) => {
    const order = [...new Set(match.map(whoOf))];
    if (seat !== undefined) order.sort(naturally);
    const ranks = new Map(order.map((who, rank) => [who, rank]));
    const rankOf = (row: SheetRow): number => ranks.get(whoOf(row)) as number;
    return [...group(match, (row) => keyAt(row, round === undefined ? [] : [round])).values()].map((seats) => {
      const sorted = seats.toSorted((a, b) => rankOf(a) - rankOf(b));
      const again = identifying && sorted.find((row, at) => at > 0 && rankOf(row) === rankOf(sorted[at - 1]));
      if (!again) return sorted;
      throw cellError(
        sheet,
        again,
        identifying[0],
        `${quoted(folded(again.cells[identifying[0]]))} has two rows in one round. ${MORE_IDS}`,
      );
    });
  });
  const size = requireOneSize(file, rounds);
  if (size > 2 && !identifying && comesInBlocks(rows, rounds)) {
    caveats.push(
      `${sheet.file} was read as groups of ${size}, but a round's rows stand in several places, so match ids may repeat. ` +
        `${MORE_IDS} If the groups are right, give columns.seat.`,
    );
  }
  const width = sheet.columns.length;
  const seats = Array.from({ length: size }, (_, at) => at * width);
  const each = (columns: readonly number[]): number[] =>
    seats.flatMap((start) => columns.map((column) => start + column));
  const joined = rounds.map((parts) => ({
    ...parts[0],
    cells: parts.flatMap(({ cells }) => cells.slice(0, width)),
    parts,
  }));
  return {
    ...file,
    sheet: { ...sheet, columns: seats.flatMap(() => sheet.columns), rows: joined },
    rows: joined,
    players: seats.map((start) => file.players[0].map((column) => start + column)),
    actions: each(file.actions),
    payoffs: each(file.payoffs),
    individuals: each(file.individuals),
  };
}

const MORE_IDS = "Name in columns.match every column that tells matches apart.";

function requireOneSize({ sheet }: LogFile, rounds: readonly SheetRow[][]): number {
  const size = mode(rounds.map(({ length }) => length).sort((a, b) => b - a)) as number;
  const odd = rounds.find(({ length }) => length !== size || size === 1);
  if (!odd) return size;
  const cause = `this round has ${counted(odd.length, "row")}${size > 1 ? `, and most have ${size}` : ""}.`;
  const cure =
    odd.length > size
      ? MORE_IDS
      : "Every seat needs a row with the same match and round. To keep some players only, use log.types and no filter.";
  throw new InputError(`${rowPlace(sheet, odd[0])}: ${cause} ${cure}`);
}

/** Whether every round's rows form several runs in the file, each long enough to be a group of its own. */
function comesInBlocks(rows: readonly SheetRow[], rounds: readonly SheetRow[][]): boolean {
  const places = new Map(rows.map((row, at) => [row, at]));
  return rounds.every((seats) => {
    const own = new Set(seats.map((row) => places.get(row) as number));
    const runs = [...own].filter((at) => !own.has(at - 1));
    return runs.length > 1 && runs.every((at) => own.has(at + 1));
  });
}
