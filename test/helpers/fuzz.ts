import fc from "fast-check";
import { InputError } from "../../src/support/errors.js";

export const FUZZ = { seed: 20_251, numRuns: 500 };

/** A property body: the reader may refuse its input, with a message that starts with the file `f`, but never crash. */
export function readsOrRefuses(read) {
  try {
    read();
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return /^f[: ]/.test(error.message);
  }
}

/** A sound text with a few stretches replaced by `pieces`, which reaches deeper into a reader than noise does. */
export function damaged(text, pieces) {
  const edit = fc.tuple(fc.nat(text.length), fc.nat(4), fc.constantFrom("", ...pieces));
  return fc
    .array(edit, { minLength: 1, maxLength: 6 })
    .map((edits) => edits.reduce((so, [at, cut, piece]) => so.slice(0, at) + piece + so.slice(at + cut), text));
}
