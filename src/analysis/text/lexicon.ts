// Counting the words of a dictionary's categories.
import { shownPath } from "../../input/paths.js";
import { readTextFile } from "../../input/text.js";
import { InputError } from "../../support/errors.js";
import { LIMITS } from "../../support/limits.js";
import { FOUNDATIONS } from "./foundations.js";

export interface Lexicon {
  /** Where it came from, for the reader. */
  source: string;
  categories: string[];
  /** The categories of each word or phrase. One that ends in * matches any ending. */
  entries: Map<string, number[]>;
  /** The words in its longest phrase. */
  longest: number;
}

export function wordsOf(text: string): string[] {
  // The same words, in a third of the time.
  if (!/[^\n -~]/.test(text)) return text.toLowerCase().match(/[a-z]+(?:['-][a-z]+)*/g) ?? [];
  return (
    text
      .normalize("NFKC")
      .toLowerCase()
      .replaceAll("’", "'")
      .match(/\p{L}[\p{L}\p{M}]*(?:['-][\p{L}\p{M}]+)*/gu) ?? []
  );
}

function lexiconOf(source: string, categories: string[], pairs: Iterable<[entry: string, category: number]>): Lexicon {
  const lexicon: Lexicon = { source, categories, entries: new Map(), longest: 1 };
  for (const [entry, category] of pairs) {
    const words = wordsOf(entry);
    const key = words.join(" ") + (entry.endsWith("*") ? "*" : "");
    lexicon.entries.set(key, [...new Set([...(lexicon.entries.get(key) ?? []), category])]);
    lexicon.longest = Math.max(lexicon.longest, words.length);
  }
  return lexicon;
}

export function builtInLexicon(): Lexicon {
  const pairs = Object.values(FOUNDATIONS).flatMap((words, category) =>
    words.split(" ").map((word): [string, number] => [word, category]),
  );
  return lexiconOf("deme's own small list, which is model-labelled and not validated", Object.keys(FOUNDATIONS), pairs);
}

/** LIWC's `.dic` format: numbered categories between two lines of `%`, then each entry with its categories' numbers. */
export function readLexicon(path: string): Lexicon {
  const file = shownPath(path);
  const [names, categoryOf] = [[] as string[], new Map<number, number>()];
  const pairs: [string, number][] = [];
  let fences = 0;
  for (const [at, raw] of readTextFile(path, LIMITS.dataFileBytes).split("\n").entries()) {
    const line = raw.trim();
    const problem = (cause: string): InputError => new InputError(`${file}:${at + 1}: ${cause}`);
    if (line === "") continue;
    if (line === "%") fences++;
    else if (fences === 0) throw problem("a .dic file starts with a line that holds only %.");
    else if (fences === 1) {
      const [, number, name] = /^(\d+)\s+(\S.*)$/.exec(line) ?? [];
      if (name === undefined)
        throw problem("a category is a number and a name, and a line with % ends the categories.");
      if (categoryOf.has(Number(number))) throw problem(`category ${number} is declared twice.`);
      if (!names.includes(name)) names.push(name);
      categoryOf.set(Number(number), names.indexOf(name));
    } else {
      const parts = line.split(/\s+/);
      const end = parts.findLastIndex((part) => !/^\d+$/.test(part)) + 1;
      if (end === 0 || end === parts.length)
        throw problem("an entry is a word and then the numbers of its categories.");
      for (const number of parts.slice(end)) {
        const category = categoryOf.get(Number(number));
        if (category === undefined) throw problem(`there is no category ${number}.`);
        pairs.push([parts.slice(0, end).join(" "), category]);
      }
    }
  }
  if (pairs.length === 0) throw new InputError(`${file} lists no words after its categories.`);
  return lexiconOf(file, names, pairs);
}

/** The entry's categories: an exact one, else the longest that ends in * and reaches into the phrase's last word. */
function lookUp({ entries }: Lexicon, phrase: string): number[] | undefined {
  let found = entries.get(phrase) ?? entries.get(phrase.replace(/'s$/, ""));
  const lastWord = phrase.lastIndexOf(" ") + 1;
  for (let end = phrase.length; found === undefined && end > lastWord; end--)
    found = entries.get(`${phrase.slice(0, end)}*`);
  return found;
}

/** Gives a function that counts each category's hits in some words. The longest phrase wins, and words count once. */
export function hitCounter(lexicon: Lexicon): (words: readonly string[]) => number[] {
  const singles = new Map<string, number[]>();
  return (words) => {
    const hits = lexicon.categories.map(() => 0);
    for (let at = 0; at < words.length; at++) {
      let found = singles.get(words[at]);
      if (found === undefined) {
        found = lookUp(lexicon, words[at]) ?? [];
        singles.set(words[at], found);
      }
      for (let length = Math.min(lexicon.longest, words.length - at); length > 1; length--) {
        const phrase = lookUp(lexicon, words.slice(at, at + length).join(" "));
        if (phrase === undefined) continue;
        [found, at] = [phrase, at + length - 1];
        break;
      }
      for (const category of found) hits[category]++;
    }
    return hits;
  };
}
