// Everything that differs between providers, as data. A new provider is one more entry in PRESETS.
import type { Thinking } from "./exchange.js";

/** Members of a request's JSON body. */
export type Fields = Record<string, unknown>;

/** How one model behaves at one provider. */
export interface Traits {
  /** Whether native thinking can be switched, cannot be stopped, or is not there. */
  thinks: "switch" | "always" | "never";
  /** What is sent for each setting of thinking. A setting that is left out is refused. */
  thinking: Partial<Record<Thinking, Fields>>;
  /** Whether a reply shows that the model thought, by a trace or a count of tokens. */
  showsThinking: boolean;
  /** The thinking budget that is sent, which has to fit inside the cap on tokens. */
  thinkingBudget?: number;
  streamsThinking?: boolean;
  temperature: "free" | "ignored-while-thinking" | "fixed-while-thinking" | "fixed";
  highestTemperature?: number;
  /** Sent unless the scenario says otherwise, because the server's own defaults trim the distribution. */
  sampling?: Fields;
  tokenCap: "max_tokens" | "max_completion_tokens" | "num_predict";
  takesSeed: boolean;
  mayIgnoreSchema?: boolean;
  /** Whether one name is served by several hosts, unless the request pins one. */
  routes?: boolean;
}

export interface Preset extends Traits {
  protocol: "openai" | "ollama";
  baseUrl: string;
  /** The variable that holds the key for `baseUrl`, and for no other address. */
  keyEnv?: string;
  /** Calls at a time, for each base URL. */
  concurrency: number;
  /** The first whose pattern fits the model's name applies. `elsewhere` ones apply only under a custom base URL. */
  exceptions?: (Partial<Traits> & { models: RegExp; elsewhere?: boolean })[];
}

function efforts(levels: Thinking[], fields: (level: string) => Fields): Traits["thinking"] {
  return Object.fromEntries(levels.map((level) => [level, fields(level)]));
}

const THREE: Thinking[] = ["low", "medium", "high"];
const SIX: Thinking[] = ["minimal", ...THREE, "xhigh", "max"];
const effort = (level: string): Fields => ({ reasoning_effort: level });
const byEffort = (levels: Thinking[], off: Fields) => ({ off, on: effort("medium"), ...efforts(levels, effort) });
const byType = { off: { thinking: { type: "disabled" } }, on: { thinking: { type: "enabled" } } };
// Qwen's templates read `enable_thinking`; DeepSeek's and Granite's read `thinking`.
const template = (on: boolean): Fields => ({ chat_template_kwargs: { enable_thinking: on, thinking: on } });

const COMMON = {
  protocol: "openai",
  concurrency: 8,
  thinks: "switch",
  showsThinking: true,
  temperature: "free",
  tokenCap: "max_tokens",
  takesSeed: true,
} as const;

export const PRESETS = {
  openai: {
    ...COMMON,
    baseUrl: "https://api.openai.com/v1",
    keyEnv: "OPENAI_API_KEY",
    tokenCap: "max_completion_tokens",
    thinking: byEffort(SIX, {}),
    exceptions: [
      { models: /^(ft:)?(gpt-[34]|chatgpt|gpt-[\d.]+-chat)/, thinks: "never", thinking: { off: {} } },
      { models: /^(ft:)?(o\d|gpt-5(-|$))/, thinks: "always", temperature: "fixed" },
      { models: /^(ft:)?gpt-\d/, thinking: byEffort(SIX, effort("none")), temperature: "fixed-while-thinking" },
      // Some compatible servers ignore the newer name, and then nothing bounds the reply.
      { models: /^/, elsewhere: true, tokenCap: "max_tokens" },
    ],
  },
  anthropic: {
    ...COMMON,
    baseUrl: "https://api.anthropic.com/v1",
    keyEnv: "ANTHROPIC_API_KEY",
    thinking: { off: {}, on: { thinking: { type: "enabled", budget_tokens: 4096 } } },
    thinkingBudget: 4096,
    showsThinking: false,
    temperature: "fixed-while-thinking",
    highestTemperature: 1,
    takesSeed: false,
    mayIgnoreSchema: true,
  },
  gemini: {
    ...COMMON,
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyEnv: "GEMINI_API_KEY",
    thinking: byEffort(["minimal", ...THREE], effort("none")),
    takesSeed: false,
    exceptions: [
      { models: /gemini-(1\.|2\.0)|gemma-[123]/, thinks: "never", thinking: { off: {} } },
      { models: /gemini-(2\.5-pro|[3-9])/, thinks: "always", thinking: byEffort(["minimal", ...THREE], {}) },
    ],
  },
  deepseek: {
    ...COMMON,
    baseUrl: "https://api.deepseek.com",
    keyEnv: "DEEPSEEK_API_KEY",
    thinking: { ...byType, ...efforts(["low", "high", "max"], (level) => ({ ...byType.on, ...effort(level) })) },
    temperature: "ignored-while-thinking",
    takesSeed: false,
  },
  kimi: {
    ...COMMON,
    baseUrl: "https://api.moonshot.ai/v1",
    keyEnv: "MOONSHOT_API_KEY",
    thinking: byType,
    takesSeed: false,
    exceptions: [
      { models: /k2\.[56]/, temperature: "fixed" },
      { models: /k2\.7-code|thinking/, thinks: "always", thinking: { off: {}, on: {} } },
      { models: /k3/, thinks: "always", thinking: { off: {}, on: {}, ...efforts(SIX, effort) } },
    ],
  },
  qwen: {
    ...COMMON,
    baseUrl: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    keyEnv: "DASHSCOPE_API_KEY",
    thinking: { off: { enable_thinking: false }, on: { enable_thinking: true } },
    streamsThinking: true,
    exceptions: [{ models: /thinking|^qwq/, thinks: "always", thinking: { off: {}, on: {} } }],
  },
  together: {
    ...COMMON,
    baseUrl: "https://api.together.xyz/v1",
    keyEnv: "TOGETHER_API_KEY",
    thinking: {
      off: { reasoning: { enabled: false } },
      on: { reasoning: { enabled: true } },
      ...efforts(THREE, (level) => ({ reasoning: { enabled: true }, ...effort(level) })),
    },
  },
  openrouter: {
    ...COMMON,
    baseUrl: "https://openrouter.ai/api/v1",
    keyEnv: "OPENROUTER_API_KEY",
    thinking: {
      off: { reasoning: { effort: "none" } },
      on: { reasoning: { effort: "medium" } },
      ...efforts(SIX, (level) => ({ reasoning: { effort: level } })),
    },
    routes: true,
  },
  vllm: {
    ...COMMON,
    baseUrl: "http://127.0.0.1:8000/v1",
    concurrency: 16,
    thinking: { off: template(false), on: template(true) },
    sampling: { temperature: 1, top_p: 1 },
  },
  "llama-server": {
    ...COMMON,
    baseUrl: "http://127.0.0.1:8080/v1",
    concurrency: 2,
    thinking: { off: template(false), on: template(true) },
    sampling: { temperature: 1, top_p: 1, top_k: 0, min_p: 0 },
  },
  ollama: {
    ...COMMON,
    protocol: "ollama",
    baseUrl: "http://127.0.0.1:11434",
    concurrency: 2,
    tokenCap: "num_predict",
    thinking: { off: { think: false }, on: { think: true } },
    sampling: { temperature: 1, top_p: 1, top_k: 0, min_p: 0, repeat_penalty: 1 },
    exceptions: [
      {
        models: /gpt-oss/,
        thinks: "always",
        thinking: { off: {}, on: { think: "medium" }, ...efforts(THREE, (level) => ({ think: level })) },
      },
    ],
  },
} satisfies Record<string, Preset>;

export type Provider = keyof typeof PRESETS;

/** The provider's preset, with the exception for this model applied. */
export function presetFor(entry: { provider: Provider; model: string; baseUrl?: string[] }): Preset {
  const preset: Preset = PRESETS[entry.provider];
  const isElsewhere = entry.baseUrl?.some((url) => url !== preset.baseUrl) ?? false;
  const name = entry.model.toLowerCase();
  const exception = preset.exceptions?.find(
    ({ models, elsewhere }) => models.test(name) && (isElsewhere || !elsewhere),
  );
  return { ...preset, ...exception };
}
