// What actions are called in a match's prompts, and the order in which they are shown.

import { choicesOf } from "../../games/decisions.js";
import type { Game, Labeller } from "../../games/game.js";
import { spelledAs } from "../../input/names.js";
import type { Arrangement, Counterbalance } from "../../play/seating.js";
import { InputError } from "../../support/errors.js";
import { memoizeLast } from "../../support/memoize.js";
import type { PromptSpec } from "./schema.js";

/** Words and letters that carry no advice. */
const WORDS = ["Push", "Pull", "Twist", "Slide"];
const LETTERS = "JFQXRHWKZM";

function defaultLabel(index: number, count: number): string {
  if (count <= WORDS.length) return WORDS[index];
  const lap = Math.floor(index / LETTERS.length);
  return LETTERS[index % LETTERS.length] + (count > LETTERS.length ? lap + 1 : "");
}

/** The user's labels, else the game's own. */
function chosenLabels({ wording }: Game, { labels, version }: PromptSpec): readonly string[] | undefined {
  return labels ?? wording.own?.labels ?? (version > 1 ? wording.plainly?.labels : undefined);
}

/** The label of each of the game's actions, before counterbalancing. One choice's labels serve for every choice. */
export function labelsOf(game: Game, prompt: PromptSpec): string[] {
  const labels = chosenLabels(game, prompt);
  const actions = choicesOf(game).flat();
  return actions.map((_, index) => (labels ? labels[index % labels.length] : defaultLabel(index, actions.length)));
}

/** Warnings about the labels. Throws an InputError for ones that cannot be used. */
export function checkLabels(game: Game, prompt: PromptSpec): string[] {
  const { labels } = prompt;
  if (!labels) return [];
  const refuse = (problem: string): never => {
    throw new InputError(problem, ["prompt", "labels"]);
  };
  const choices = choicesOf(game);
  if (choices.length === 0) refuse(`Players of ${game.kind} answer with numbers, so there is nothing to label.`);
  if (choices.some(({ length }) => length !== labels.length) && labels.length !== choices.flat().length) {
    refuse(`Give one label for each action, in this order: ${choices.flat().join(", ")}.`);
  }
  if (new Set(labels.map((text) => text.toLowerCase())).size < labels.length) {
    refuse("Labels must differ by more than their case.");
  }
  if (labels.some((text) => /[[\]\n]/.test(text)))
    refuse("A label goes inside [ ] on one line, so it cannot hold either.");
  const actions = ([] as string[]).concat(...choices);
  return labelsOf(game, prompt).flatMap((text, index) =>
    (spelledAs(text, actions) ?? actions[index]) === actions[index]
      ? []
      : [
          `The label "${text}" stands for the action ${actions[index]}. Labels go in this order: ${actions.join(", ")}.`,
        ],
  );
}

/** Says so where the user's own labels are swapped. */
export function swapNote(game: Game, prompt: PromptSpec): string | undefined {
  if (!prompt.labels || !counterbalanceOf(game, prompt).labels) return undefined;
  const [first, second] = prompt.labels;
  return `Your labels are swapped from match to match: in some, "${second}" has the payoffs of "${first}".`;
}

/** deme cannot know whether a user's labels mean something, so it warns until the scenario asks for the swap. */
export function swapWarnings(game: Game, prompt: PromptSpec): string[] {
  const note = prompt.counterbalance === undefined && swapNote(game, prompt);
  const choice =
    'If they carry a meaning, keep them fixed with "prompt.counterbalance: order". If not, confirm the swap with "true".';
  return note ? [`${note} ${choice}`] : [];
}

/** Labels that are the actions' own names stay put: "Defect" must never come to mean cooperating. */
export const counterbalanceOf = memoizeLast((game: Game, prompt: PromptSpec): Counterbalance => {
  const actions = choicesOf(game)
    .flat()
    .map((action) => action.toLowerCase());
  const meaningful = chosenLabels(game, prompt)?.some((text) => actions.includes(text.toLowerCase())) ?? false;
  const { counterbalance = true } = prompt;
  return { labels: counterbalance === true && !meaningful, order: counterbalance !== false };
}, Object.is);

export interface Presentation {
  label: Labeller;
  /** A choice's actions in the order shown. */
  shown(actions: readonly string[]): string[];
  /** For the match's record. Undefined in a game of numbers. */
  record?: { labels: string[]; order: number[] };
}

function rotated<T>(items: readonly T[], shift: number): T[] {
  return items.map((_, place) => items[(place + shift) % items.length]);
}

export function presentationOf(game: Game, prompt: PromptSpec, { labelShift, orderShift }: Arrangement): Presentation {
  const choices = choicesOf(game);
  const actions = ([] as string[]).concat(...choices);
  const plain = labelsOf(game, prompt);
  const labels = choices.flatMap(({ length }) => rotated(plain.splice(0, length), labelShift));
  const shown = (choice: readonly string[]): string[] => rotated(choice, orderShift);
  const order = choices.flatMap(shown).map((action) => actions.indexOf(action));
  return {
    label: (action) => (typeof action === "number" ? numeral(action) : labels[actions.indexOf(action)]),
    shown,
    record: actions.length > 0 ? { labels, order } : undefined,
  };
}

/** A number as players read it, without floating-point rounding error. */
export function numeral(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(Math.abs(value) < 1e4 ? 6 : 12)));
}
