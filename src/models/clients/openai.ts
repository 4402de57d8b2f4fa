// OpenAI's chat completions, and the many dialects of it.
import OpenAI, { APIError } from "openai";
import { Stream } from "openai/streaming";
import type { Endpoint } from "../endpoint.js";
import type { Tokens } from "../exchange.js";
import { Fault, reportedFault } from "../fault.js";
import type { Fields } from "../presets.js";
import { type Client, type Completion, countOrNothing, textOrNothing } from "./client.js";
import { openWire } from "./wire.js";

interface Said {
  content?: string | null | { type?: string; text?: string }[];
  refusal?: string | null;
  reasoning?: unknown;
  reasoning_content?: unknown;
}

type Usage = Partial<OpenAI.CompletionUsage> & { prompt_cache_hit_tokens?: number; cached_tokens?: number };

/** A whole reply, or one chunk of a streamed one. */
interface Piece {
  model?: string;
  usage?: Usage | null;
  choices?: { message?: Said; delta?: Said; finish_reason?: string | null; error?: unknown }[];
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

function tokensOf(usage: Usage | null | undefined): Tokens | undefined {
  const prompt = countOrNothing(usage?.prompt_tokens);
  const completion = countOrNothing(usage?.completion_tokens);
  if (!usage || prompt === undefined || completion === undefined) return undefined;
  const hits = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens;
  const cachedInput = Math.min(prompt, countOrNothing(hits) ?? 0);
  // Most providers count thinking inside the completion. Some count it only in the total.
  const generated = Math.max(completion, (countOrNothing(usage.total_tokens) ?? 0) - prompt);
  const reasoning = countOrNothing(usage.completion_tokens_details?.reasoning_tokens);
  const thinking = Math.min(generated, reasoning || generated - completion);
  return { input: prompt - cachedInput, cachedInput, output: generated - thinking, thinking };
}

function contentOf({ content }: Said): string {
  if (!Array.isArray(content)) return textOrNothing(content) ?? "";
  return content.map((part) => (part.type === "text" ? (part.text ?? "") : "")).join("");
}

function completionOf(pieces: Piece[], isStream: boolean): Completion {
  const choices = pieces.flatMap((piece) => piece?.choices?.[0] ?? []);
  const said = choices.flatMap((choice) => choice.message ?? choice.delta ?? []);
  const reason = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
  const error = choices.find((choice) => choice.error)?.error;
  if (error || reason === "error" || reason === "insufficient_system_resource") {
    throw reportedFault(200, error ?? reason);
  }
  if (said.length === 0 && reason !== "content_filter") throw new Error("it holds no message");
  if (isStream && !reason) throw new Error("the stream ended early");

  const refusal = said.map((part) => part.refusal ?? "").join("");
  const trace = said.map((part) => textOrNothing(part.reasoning_content) ?? textOrNothing(part.reasoning) ?? "");
  const isRefused = refusal !== "" || reason === "content_filter" || reason === "refusal";
  return {
    text: said.map(contentOf).join("") || refusal,
    trace: textOrNothing(trace.join("")),
    finish: isRefused ? "refused" : /length|max_tokens/.test(reason ?? "") ? "cut" : "stop",
    tokens: tokensOf(pieces.findLast((piece) => piece.usage)?.usage),
    model: textOrNothing(pieces.find((piece) => piece.model)?.model),
  };
}

async function read(response: Response): Promise<Completion> {
  // Go by what came: a simple server answers in one piece even when it was asked for a stream.
  if (response.headers.get("content-type") === "application/json") return completionOf([await response.json()], false);
  const pieces: Piece[] = [];
  try {
    for await (const piece of Stream.fromSSEResponse<Piece>(response, new AbortController())) pieces.push(piece);
  } catch (error) {
    throw error instanceof APIError ? reportedFault(200, error.error) : error;
  }
  return completionOf(pieces, true);
}

export function createClient(endpoint: Endpoint): Client {
  const wire = openWire(endpoint);
  let needsNewerCap = false;

  function send(body: Fields, signal: AbortSignal): Promise<Completion> {
    const { max_tokens, ...rest } = body;
    const params: unknown = needsNewerCap ? { max_completion_tokens: max_tokens, ...rest } : body;
    return wire.send(signal, async (fetch) => {
      // The wire writes every header itself, so the SDK never sees the key.
      const options = { apiKey: "unused", maxRetries: 0, timeout: LONGEST_TIMER_MS, logLevel: "off" } as const;
      const { completions } = new OpenAI({ ...options, baseURL: endpoint.url, fetch }).chat;
      return read(await completions.create(params as OpenAI.ChatCompletionCreateParams).asResponse());
    });
  }

  return {
    complete: (body, signal) =>
      send(body, signal).catch((fault: unknown) => {
        // A reasoning model behind a proxy, under a name that does not give it away.
        const isOldName = fault instanceof Fault && fault.kind === "rejected" && "max_tokens" in body;
        if (!isOldName || !/use '?max_completion_tokens/i.test(fault.message)) throw fault;
        needsNewerCap = true;
        return send(body, signal);
      }),
    digest: async () => undefined,
    close: wire.close,
  };
}
