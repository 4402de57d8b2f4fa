// The texts in some rows, masked and ready to score.
import { choicesOf } from "../../games/decisions.js";
import { createGame } from "../../games/registry.js";
import { type Frame, levelAt, NO_LEVEL, type Row } from "../frame.js";
import type { GameOf } from "../games.js";
import { wordsOf } from "./lexicon.js";
import { masker } from "./mask.js";

/** Columns that are taken for text when the user names none. */
export const USUAL_TEXTS = ["reflection", "reply", "trace", "text", "explanation", "rationale"];

export interface Passage {
  row: Row;
  text: string;
  words: string[];
}

/** A reply that only names its move, or nearly, says nothing. */
const FEWEST_WORDS = 3;

function actionWords(frame: Frame, gameOf: GameOf): string[] {
  const games = [...new Set(frame.rows.map(gameOf))].flatMap((spec) => spec ?? []);
  const columns = frame.columns.filter((column) => /^(labels|(action|answer|move|choice)[ _]?\d?)$/i.test(column));
  const played = new Set(frame.rows.flatMap((row) => columns.map((column) => levelAt(row, column))));
  played.delete(NO_LEVEL);
  const named = [...played].flatMap((cell) => cell.split(" | ")).filter((word) => word.length <= 40);
  return [...games.flatMap((spec) => choicesOf(createGame(spec)).flat()), ...named];
}

export function passagesOf(frame: Frame, column: string, gameOf: GameOf, ignore: readonly string[]): Passage[] {
  const mask = masker([...actionWords(frame, gameOf), ...ignore]);
  return frame.rows.flatMap((row) => {
    const text = mask(String(row[column] ?? ""));
    const words = wordsOf(text);
    return words.length >= FEWEST_WORDS ? [{ row, text, words }] : [];
  });
}
