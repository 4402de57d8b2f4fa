// Puts a request to a type's model in its reasoning mode, asks again where the reply is of no use, and keeps every call.
import { type Action, DELEGATE, type Decision, type Game } from "../../games/game.js";
import type { Ask, Coordinates, Message } from "../../models/exchange.js";
import { promptRecorder } from "../../play/prompt-edits.js";
import type { Call } from "../../play/record.js";
import { pathCache } from "../../support/path-cache.js";
import type { Presentation } from "../prompt/labels.js";
import {
  type Briefing,
  briefingOf,
  type PromptRenderer,
  paragraphs,
  promptRendererOf,
  sentences,
} from "../prompt/renderer.js";
import { templatesOf } from "../prompt/templates.js";
import { reasoningMode } from "../reasoning.js";
import { withoutEchoes } from "../reply/message.js";
import type { Expected } from "../reply/value.js";
import type { PlaySetup } from "../setup.js";
import type { LiveType, PlayerType } from "../types.js";
import { type AnswerStyle, answerForm, type Form, newerReading, noteForm, optionChances, readReply } from "./form.js";

const DEFAULT_STEPS = 3;

/** A type's place in one match. */
export interface SeatContext {
  setup: PlaySetup;
  game: Game;
  type: LiveType;
  seat: number;
  /** The names that the reply's key holds. */
  group: readonly string[];
  /** From the next seat on. */
  opponents: readonly PlayerType[];
  match: number;
  presentation: Presentation;
  /** In place of those of a match, as in a society. */
  prompts?: SeatPrompts;
  ask: Ask;
  /** Asks for logprobs with each choice, and puts the `chances` that they give on its call. */
  logprobs?: boolean;
  /** Hears each call as soon as its reply has been read. */
  onCall?(type: LiveType, call: Call): void;
}

export type Moment = Pick<Call, "purpose" | "episode" | "round" | "phase">;

/** Gives the messages that put a request, after the system message. */
type Context = (request: string) => Message[];

/** What is asked for: a move, any of some answers, or whatever a form of its own reads. */
export type Wanted = Decision | Expected | ((style: AnswerStyle) => Form);

export interface DecisionReply {
  action: Action;
  /** The request in full, and the turns that followed it, for a conversation that goes on. */
  request: string;
  replies: Message[];
}

export interface DecisionRequester {
  renderer: PromptRenderer;
  briefing: Briefing;
  calls: Call[];
  /** The messages that the seat has been shown. No move is read from a reply's quotations of them. */
  heard: Set<string>;
  /** Undefined if no attempt could be read. Without a decision, the answer is whatever `expected` allows. */
  answer(question: string, wanted: Wanted, at: Moment, context: Context): Promise<DecisionReply | undefined>;
  note(at: Moment, context: Context): Promise<string | undefined>;
}

/** How the game is put to a seat. */
interface SeatPrompts {
  renderer: PromptRenderer;
  briefing: Briefing;
  system: Message;
}

/** A study has few of them, and in a short match making one costs more than all the rest of a replay. */
const seatPrompts = new WeakMap<PlaySetup, Map<string, SeatPrompts>>();

function seatPromptsOf({ setup, game, type, seat, opponents, presentation }: SeatContext): SeatPrompts {
  const known = seatPrompts.get(setup) ?? new Map<string, SeatPrompts>();
  seatPrompts.set(setup, known);
  const id = JSON.stringify([
    type.framing,
    seat,
    presentation.record,
    setup.prompt.reveal && opponents.map(({ name }) => name),
  ]);
  let address = known.get(id);
  if (!address) {
    const renderer = promptRendererOf(game, templatesOf(game, setup.prompt, type.framing), presentation, seat);
    const briefing = briefingOf(setup, renderer, opponents);
    address = { renderer: renderer, briefing, system: { role: "system", content: briefing.system } };
    known.set(id, address);
  }
  return address;
}

/** A decision is asked for and read in the same way in all the matches that are put alike. */
const decisionForms = pathCache<Form>(4_096);

export function createRequester(place: SeatContext): DecisionRequester {
  const { setup, type, seat, group, match, ask } = place;
  const { prompt, seed } = setup;
  const { renderer, briefing, system } = place.prompts ?? seatPromptsOf(place);
  const { structured } = setup.models[type.model];
  const { instruction, writes, reviewed } = reasoningMode(type.reasoning, prompt.reasoning);
  const steps = type.steps ?? DEFAULT_STEPS;
  const { thinking, temperature = prompt.temperature } = type;
  const approach = Object.hasOwn(prompt.reasoning ?? {}, type.reasoning)
    ? renderer.filled(instruction)
    : renderer.say(type.reasoning, { steps });
  const calls: Call[] = [];
  const recordPrompt = promptRecorder();
  const forms = new Map<Wanted, Form>();
  const heard = new Set<string>();

  async function obtain<T extends Action>(
    form: Form<T>,
    turns: readonly Message[],
    moment: Moment,
    step: number,
  ): Promise<{ value: T; call: Call } | undefined> {
    const { purpose, episode, round, phase } = moment;
    const { schema, example } = form;
    const style =
      purpose === "reflection" ? "note" : purpose === "message" ? `${type.reasoning} message` : type.reasoning;
    const logprobs = (place.logprobs && form.chances !== undefined) || undefined;
    let reminder = "retry";
    for (let attempt = 0; attempt < prompt.attempts; attempt++) {
      const messages = [system, ...turns];
      if (attempt > 0) {
        // The same request would get the same reply at temperature 0.
        const { content } = messages.pop() as Message;
        messages.push({ role: "user", content: paragraphs(content, renderer.say(reminder)) });
      }
      const at: Coordinates = { seed, group, match, episode, round, phase, step, seat, attempt };
      const reply = await ask(type.model, { messages, temperature, thinking, schema, example, style, logprobs }, at);
      // Questions stand alone, and belong to no match.
      const edit = purpose === "comprehension" ? undefined : recordPrompt(messages, reply.key).edit;
      const call: Call = edit
        ? { purpose, episode, round, phase, step, seat, attempt, edit, reply }
        : { purpose, episode, round, phase, step, seat, attempt, messages, reply };
      calls.push(call);
      const read = readReply(form, reply);
      const newer = newerReading(form, reply, read);
      if (newer !== undefined) call.newerReading = newer;
      const chances = logprobs && read.ok && form.chances?.(reply);
      if (chances) call.chances = chances;
      if (!read.ok) call.problem = read.reason;
      place.onCall?.(type, call);
      if (read.ok) return { value: read.value, call };
      reminder = reply.finish === "cut" && "retryCut" in renderer.templates ? "retryCut" : "retry";
    }
    return undefined;
  }

  function formOf(wanted: Wanted): Form {
    const style = { writes, steps, structured };
    if (typeof wanted === "function") return wanted(style);
    if (!("kind" in wanted)) return answerForm(renderer, wanted, style);
    if (wanted.kind === "number") {
      // A dry run plays the example, and must not end a match early by emptying a stock.
      const example = place.game.stock && wanted.min;
      const word = wanted.delegable && renderer.say("delegateLabel");
      const form = answerForm(
        renderer,
        { range: [wanted.min, wanted.max], integer: wanted.integer },
        style,
        example,
        word,
      );
      const read: Form["read"] = (text, version) => {
        const given = form.read(text, version);
        return given.ok && given.value === word ? { ok: true, value: DELEGATE } : given;
      };
      return { ...form, read };
    }
    const form = answerForm(renderer, { options: renderer.options(wanted) }, style);
    const { instruction, schema, example } = form;
    const read: Form["read"] = (text, version) => {
      const label = form.read(text, version);
      return label.ok ? { ok: true, value: renderer.actionOf(wanted, String(label.value)) } : label;
    };
    const options = renderer.options(wanted);
    const chances: Form["chances"] = (reply) => {
      const found = optionChances(form, options, reply);
      return found && Object.fromEntries(options.map((option, at) => [renderer.actionOf(wanted, option), found[at]]));
    };
    return { instruction, schema, example, read, chances };
  }

  function newForm(wanted: Wanted): Form {
    const form = "kind" in wanted ? decisionForms([renderer, type, wanted], () => formOf(wanted)) : formOf(wanted);
    forms.set(wanted, form);
    return form;
  }

  return {
    renderer: renderer,
    briefing,
    calls,
    heard,
    async answer(question, wanted, at, context) {
      const usual = forms.get(wanted) ?? newForm(wanted);
      const form: Form =
        heard.size > 0 && at.purpose !== "message"
          ? { ...usual, read: (text, version) => usual.read(withoutEchoes(text, heard), version) }
          : usual;
      const request = paragraphs(question, approach, form.instruction);
      const opening = context(request);
      const replies: Message[] = [];
      for (let step = 0; ; step++) {
        const obtained = await obtain(form, opening.concat(replies), at, step);
        if (!obtained) return undefined;
        const { value: action, call } = obtained;
        call.action = action;
        replies.push({ role: "assistant", content: call.reply.text });
        if (!reviewed || step > 0) return { action, request, replies };
        replies.push({ role: "user", content: paragraphs(renderer.say("review"), form.instruction) });
      }
    },
    async note(at, context) {
      const form = noteForm(renderer, structured);
      return (await obtain(form, context(sentences(renderer.say("reflection"), form.instruction)), at, 0))?.value;
    },
  };
}
