// Conditions on rows, as typed on the command line: `model=mini`, `round<=5`, `reasoning=cot|scot`.
import { folded, listed, quoted } from "../input/names.js";
import { InputError } from "../support/errors.js";
import { asNumber, type Frame, levelAt, numberAt, type Row, requireColumn } from "./frame.js";

type Test = (row: Row) => boolean;

const CONDITION = /^([^=!<>]+)(!=|<=|>=|=|<|>)=?(.*)$/s;
/** A comma that starts another condition, as against one inside a value. */
const AND = /,(?=[^,=!<>]+[=!<>])/;

const ORDERS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** A value that no row holds is refused: a slip would otherwise pass for a finding of 0%. */
function equalTo(frame: Frame, column: string, wanted: string): Test {
  const levels = [...new Set(frame.rows.map((row) => levelAt(row, column)))];
  const number = asNumber(wanted);
  const alike = (level: string): boolean =>
    folded(level) === folded(wanted) || (typeof number === "number" && asNumber(level) === number);
  const matching = new Set(levels.includes(wanted) && typeof number !== "number" ? [wanted] : levels.filter(alike));
  if (matching.size === 0)
    throw new InputError(`No row has ${column} = ${quoted(wanted)}. It holds: ${listed(levels)}.`);
  return (row) => matching.has(levelAt(row, column));
}

function condition(frame: Frame, text: string): Test {
  const [, name, operator, value] = CONDITION.exec(text) ?? [];
  if (name === undefined)
    throw new InputError(`${quoted(text)} is no condition. Write one like model=mini or round<=5.`);
  const column = requireColumn(frame, name.trim());
  if (operator in ORDERS) {
    const bound = asNumber(value.trim());
    if (typeof bound !== "number") throw new InputError(`${quoted(text)} needs a number after ${operator}.`);
    return (row) => {
      const number = numberAt(row, column);
      return number !== null && ORDERS[operator](number, bound);
    };
  }
  const choices = value.split("|").map((choice) => equalTo(frame, column, choice.trim()));
  return (row) => choices.some((test) => test(row)) === (operator === "=");
}

/** Holds where every one of the comma-separated conditions does. */
function allOf(frame: Frame, text: string): Test {
  const tests = text.split(AND).map((part) => condition(frame, part));
  return (row) => tests.every((test) => test(row));
}

export function where(frame: Frame, conditions: readonly string[]): Frame {
  const tests = conditions.map((text) => allOf(frame, text));
  const rows = frame.rows.filter((row) => tests.every((test) => test(row)));
  if (rows.length === 0) throw new InputError(`No row meets all of: ${conditions.join(", ")}.`);
  return { ...frame, rows };
}

export const EVENT = "event";

/** Adds a column that is 1 where any of the alternatives holds, and 0 elsewhere. */
export function withEvent(frame: Frame, alternatives: readonly string[]): Frame {
  const tests = alternatives.map((text) => allOf(frame, text));
  return {
    ...frame,
    columns: [...new Set([...frame.columns, EVENT])],
    rows: frame.rows.map((row) => ({ ...row, [EVENT]: Number(tests.some((test) => test(row))) })),
  };
}
