// All that a scenario says about play.
import { z } from "zod";
import { createGame, type GameSpec, gameSchema } from "../games/registry.js";
import { probability } from "../input/fields.js";
import { type ModelConfig, modelIdentity } from "../models/config.js";
import { type HorizonSpec, horizonSchema, isRepeated, roundsPlayed, toldOf } from "../play/horizon.js";
import { type ComprehensionSpec, comprehensionSchema } from "./comprehension.js";
import {
  type EpisodesSpec,
  episodesSchema,
  type MemorySpec,
  memorySchema,
  type PromptSpec,
  promptSchema,
} from "./prompt/schema.js";
import { typeEntrySchema } from "./type-schema.js";
import type { LiveType, PlayerType } from "./types.js";

export { checkSetup } from "./check.js";
export { setupNotes } from "./notes.js";
export { expandTypes, type PlayerType } from "./types.js";

export const setupShape = {
  game: gameSchema.describe("The game, by `kind`, and its parameters."),
  horizon: horizonSchema
    .prefault({})
    .describe("How long a match lasts, and what players are told. Default: one round."),
  noise: probability().default(0).describe("The chance that a choice is replaced by another before it takes effect."),
  types: z.array(typeEntrySchema).min(1).describe("The kinds of player. Lists within an entry multiply."),
  prompt: promptSchema.prefault({}).describe("How the game is put to models."),
  memory: memorySchema.prefault({}).describe("What models are shown of earlier rounds."),
  episodes: episodesSchema.prefault({}).describe("Repeats of the whole horizon within a match, as a count or options."),
  comprehension: comprehensionSchema.optional().describe("Questions on the rules that model types must pass to play."),
};

export interface PlaySetup {
  seed: number;
  game: GameSpec;
  horizon: HorizonSpec;
  noise: number;
  models: Record<string, ModelConfig>;
  types: PlayerType[];
  prompt: PromptSpec;
  memory: MemorySpec;
  episodes: EpisodesSpec;
  comprehension?: ComprehensionSpec;
}

export function liveTypesOf({ types }: PlaySetup): LiveType[] {
  return types.filter((type) => type.source === "live");
}

/** Whether players write a note after each episode. */
export function reflects({ episodes }: PlaySetup): boolean {
  return episodes.reflect ?? episodes.count > 1;
}

/** Whether a match is one round and nothing more. */
export function isOneShot(setup: PlaySetup): boolean {
  const { horizon, episodes } = setup;
  return !isRepeated(horizon) && episodes.count === 1 && !reflects(setup);
}

/** Whether no decision can depend on who else is in the group, so that each type's can be sampled on its own. */
export function decidesAlone(setup: PlaySetup): boolean {
  return isOneShot(setup) && !setup.prompt.reveal && createGame(setup.game).phases === 1;
}

/** All that matches depend on, and nothing else. A continuation that is scored but not told is no part of it. */
export function playIdentity(setup: PlaySetup): unknown {
  const { seed, game, horizon, noise, episodes, prompt, memory, comprehension } = setup;
  const types = setup.types.map(({ factors: _factors, entry: _entry, ...type }) => type);
  const rounds = roundsPlayed(horizon);
  const played = { seed, game, rounds, noise, types, episodes: episodes.count, alone: decidesAlone(setup) };
  const live = liveTypesOf(setup);
  if (live.length === 0) return played;
  const models = Object.fromEntries(live.map(({ model }) => [model, modelIdentity(setup.models[model])]));
  const told = toldOf(horizon);
  return {
    ...played,
    told,
    models,
    prompt,
    memory,
    reflect: reflects(setup),
    context: episodes.context,
    comprehension,
  };
}
