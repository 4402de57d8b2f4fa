// Lists and checks the decisions and actions of any game.
import { mapped } from "../support/arrays.js";
import { InputError, type KeyPath } from "../support/errors.js";
import { suggest } from "../support/suggest.js";
import { type Action, DELEGATE, type Decision, type Game, type Moves, type Turn } from "./game.js";

/** Every action of a choice, or every whole number in a range. */
export function optionsOf(decision: Decision): readonly Action[] {
  if (decision.delegable) return [...optionsOf({ ...decision, delegable: undefined }), DELEGATE];
  if (decision.kind === "choice") return decision.actions;
  const least = Math.ceil(decision.min);
  return Array.from({ length: Math.floor(decision.max) - least + 1 }, (_, offset) => least + offset);
}

export function allows(decision: Decision, action: Action): boolean {
  if (decision.delegable && action === DELEGATE) return true;
  if (decision.kind === "choice") return typeof action === "string" && decision.actions.includes(action);
  if (typeof action !== "number" || action < decision.min || action > decision.max) return false;
  return !decision.integer || Number.isInteger(action);
}

/** Why a decision does not allow an action. */
export function notAllowed(action: Action, decision: Decision): string {
  if (action === DELEGATE) {
    return `Nobody can ${DELEGATE} here. A type does so wherever there is a mediator with "mechanism: { rules: { play: ${DELEGATE} } }".`;
  }
  if (decision.kind === "choice")
    return `"${action}" is not an action here. ${suggest(String(action), decision.actions)}`;
  const { name, integer, min, max } = decision;
  return `The ${name} must be a ${integer ? "whole " : ""}number from ${min} to ${max}, not ${action}.`;
}

/** The turns of the phase that follows `earlier`, by seat. */
export function turnsAfter(game: Game, chosen: Moves, round: number, stock = game.stock?.start): (Turn | null)[] {
  const earlier = game.mediate?.(chosen) ?? chosen;
  const phase = earlier.length;
  return mapped(game.roles, (_, seat) => {
    const decision = stock === 0 ? null : game.decision(phase, seat, round);
    return decision && { round, phase, seat, decision, earlier, stock };
  });
}

/** Every distinct decision of the game's first `stages` rounds, in playing order. A name recurs if its range varies. */
export function decisionsOf(game: Game, stages: number = game.stages): Decision[] {
  const found = new Set<Decision>();
  for (let round = 0; round < stages; round++) {
    for (let phase = 0; phase < game.phases; phase++) {
      for (let seat = 0; seat < game.players; seat++) {
        const decision = game.decision(phase, seat, round);
        if (decision) found.add(decision);
      }
    }
  }
  return [...found];
}

/** Every match asks for them several times. */
const knownChoices = new WeakMap<Game, readonly (readonly string[])[]>();

/** The actions of each of the game's choices. */
export function choicesOf(game: Game): readonly (readonly string[])[] {
  let choices = knownChoices.get(game);
  if (!choices) {
    choices = decisionsOf(game, 1).flatMap((decision) => (decision.kind === "choice" ? [decision.actions] : []));
    knownChoices.set(game, choices);
  }
  return choices;
}

/** Refuses a game that prompts or exports would misreport. Only a newly written kind of game can be one. */
export function checkGame(game: Game): void {
  const refuse = (problem: string): never => {
    throw new InputError(`The game ${game.kind} ${problem}`, ["game"]);
  };
  if (game.phases > 2) refuse(`has ${game.phases} phases, but prompts and exports show at most two.`);
  const choices = decisionsOf(game).filter((decision) => decision.kind === "choice");
  if (choices.length === 0 || (choices.length === 1 && game.stages === 1)) return;
  // Labels are given out by action name, and rotated by one shift in all of the first round's choices.
  const labelled = choicesOf(game);
  const actions = labelled.flat();
  if (new Set(actions).size < actions.length) refuse("has an action in two choices. Give each its own name.");
  for (const { name, actions: offered } of choices) {
    if (!labelled.some((first) => first.join("\0") === offered.join("\0"))) {
      refuse(`does not offer the actions of "${name}" in its first round, so they would have no labels.`);
    }
  }
}

/** The two actions of a game that is one simultaneous choice between two, the cooperative one first. */
export function binaryActions(game: Game): readonly string[] | undefined {
  const decision = game.decision(0, 0, 0);
  const isBinary = game.phases === 1 && !game.mediate && decision?.kind === "choice" && decision.actions.length === 2;
  if (!isBinary || (game.decision(0, 1, 0) ?? decision).name !== decision.name) return undefined;
  return decision.actions[1] === game.cooperative ? decision.actions.toReversed() : decision.actions;
}

/** The game with further templates. */
export function withPhrases(game: Game, phrases: object): Game {
  return { ...game, wording: { ...game.wording, phrases: { ...game.wording.phrases, ...phrases } } };
}

/** Refuses talk, a mediator and proposed terms for `what`, which plays no whole matches. A given contract is only other payoffs. */
export function requirePlainPlay({ talk, proposed, mediate }: Game, what: string, key?: KeyPath): void {
  const reason = talk
    ? "talk, where a move depends on what was said"
    : proposed
      ? `a proposed ${proposed.kind}, where a move depends on what was adopted`
      : mediate && "a mediator, which adds an action";
  if (reason) throw new InputError(`${what} cannot be used with ${reason}.`, key ?? [talk ? "talk" : "mechanism"]);
}

/** `indexOf` for a few names, which costs less than the call to it. */
export function placeIn(actions: readonly string[], action: unknown): number {
  for (let place = 0; place < actions.length; place++) if (actions[place] === action) return place;
  return -1;
}
