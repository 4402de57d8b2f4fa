// JSON.parse, with the guarantees that the YAML reader gives: bounded depth, no repeated key, no digits lost.
import { InputError, messageOf } from "../support/errors.js";
import { quoted } from "./names.js";
import { numberOrText } from "./number.js";
import { lineAt } from "./text.js";

export const MAX_DEPTH = 64;
export const TOO_DEEP = `values are nested more than ${MAX_DEPTH} deep.`;
/** Code that copies such a key by assignment would change an object's prototype. */
export const NO_PROTO = "__proto__ cannot be a key.";

/** JSON's numerals, and the three that Python writes though JSON has none. */
const NUMERAL = /^(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|-?Infinity|NaN)$/;

/** Each string, numeral, bracket and colon of JSON text, with its offset. */
export function* jsonTokens(text: string): Generator<[token: string, offset: number]> {
  const start = /["[\]{}:]|-?(\d[\d.eE+-]*|Infinity)|NaN/g;
  for (let match = start.exec(text); match; match = start.exec(text)) {
    if (match[0] === '"') {
      let end = start.lastIndex;
      while (end < text.length && text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
      start.lastIndex = end + 1;
    }
    yield [text.slice(match.index, start.lastIndex), match.index];
  }
}

/** Parses JSON that starts on `firstLine` of `file`. Numerals that would print differently are kept as text. */
export function parseJson(text: string, file: string, firstLine = 1): unknown {
  const problem = (offset: number, cause: string, within = text): InputError =>
    new InputError(`${file}:${firstLine + lineAt(within, offset) - 1}: ${cause}`);
  const open: Set<string>[] = [];
  const pieces: string[] = [];
  let copied = 0;
  let previous = "";
  for (const [token, offset] of jsonTokens(text)) {
    if (token === "{" || token === "[") {
      if (open.push(new Set()) > MAX_DEPTH) throw problem(offset, TOO_DEEP);
    } else if (token === "}" || token === "]") open.pop();
    else if (token === ":") {
      const key = previous.slice(1, -1);
      if (open.at(-1)?.has(key)) throw problem(offset, `the key ${quoted(key)} is given twice.`);
      if (key === "__proto__") throw problem(offset, NO_PROTO);
      open.at(-1)?.add(key);
    } else if (NUMERAL.test(token) && typeof numberOrText(token) === "string") {
      pieces.push(text.slice(copied, offset), `"${token}"`);
      copied = offset + token.length;
    }
    previous = token;
  }
  const requoted = pieces.join("") + text.slice(copied);
  try {
    return JSON.parse(requoted);
  } catch (error) {
    const [cause, position] = messageOf(error).split(/ (?:in JSON )?at position /);
    throw problem(Number.parseInt(position, 10) || 0, `this is not valid JSON (${cause}).`, requoted);
  }
}
