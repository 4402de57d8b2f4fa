// Sentiment from a transformer, through the optional @huggingface/transformers.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { codeOf, DemeError, InputError, messageOf } from "../../support/errors.js";

/**
 * Cardiff NLP's RoBERTa, in ONNX form. It has a neutral class, which matters for reasoning that is mostly
 * arithmetic: a two-class model must call that positive or negative.
 */
export const DEFAULT_MODEL = "Xenova/twitter-roberta-base-sentiment-latest";

const PACKAGE = "@huggingface/transformers";

/** From -1, surely negative, to 1, surely positive. */
export type Scorer = (text: string) => Promise<number>;

interface Classifier {
  (text: string, options: { top_k: null }): Promise<{ label: string; score: number }[]>;
  tokenizer: { encode(text: string): number[] };
}

interface Transformers {
  pipeline(task: "text-classification", model: string, options: { dtype: string }): Promise<Classifier>;
}

/** Looks beside deme first, then in the working folder, since deme may be installed globally. */
function loadTransformers(): Transformers {
  for (const from of [import.meta.url, join(process.cwd(), "package.json")]) {
    try {
      return createRequire(from)(PACKAGE);
    } catch (error) {
      const absent = codeOf(error) === "MODULE_NOT_FOUND" && messageOf(error).includes(`'${PACKAGE}'`);
      if (!absent) throw new DemeError(`${PACKAGE} is installed but does not load: ${messageOf(error)}`);
    }
  }
  throw new InputError(`Sentiment needs the optional package ${PACKAGE}. Install it with: npm install ${PACKAGE}`);
}

/** Under the 512 tokens that these models read. */
const MOST_TOKENS = 500;

/** Halves a text, at a sentence's end if one is near, until every part fits. Nothing is cut off. */
export function partsOf(text: string, fits: (part: string) => boolean): string[] {
  if (text.length < 2 || fits(text)) return [text];
  const middle = text.length >> 1;
  const near = text.slice(middle, middle + (middle >> 1));
  const cut = middle + ([/[.!?\n]\s/, /\s/].map((end) => near.search(end)).find((at) => at >= 0) ?? -1) + 1;
  return [text.slice(0, cut), text.slice(cut)].flatMap((half) => partsOf(half, fits));
}

/** `model` is a name on the Hugging Face hub, or a folder. */
export async function openScorer(model: string): Promise<Scorer> {
  const { pipeline } = loadTransformers();
  const classify = await pipeline("text-classification", existsSync(model) ? resolve(model) : model, {
    dtype: "fp32",
  }).catch((error) => {
    throw new InputError(
      `The sentiment model ${model} cannot be loaded. It needs onnx/model.onnx. The cause: ${messageOf(error)}`,
    );
  });
  // One text at a time: padding to a batch would let its neighbours change a text's last digits.
  async function polarity(text: string): Promise<number> {
    const classes = await classify(text, { top_k: null });
    const [positive, negative] = [/^pos/i, /^neg/i].map((name) => classes.find(({ label }) => name.test(label)));
    if (positive && negative) return positive.score - negative.score;
    const labels = classes.map(({ label }) => label).join(", ");
    throw new InputError(
      `The model ${model} has the classes ${labels}. Sentiment needs a positive and a negative one.`,
    );
  }
  await polarity("A first text checks the model's classes.");
  return async (text) => {
    let total = 0;
    for (const part of partsOf(text, (each) => classify.tokenizer.encode(each).length <= MOST_TOKENS)) {
      total += part.length * (await polarity(part));
    }
    return total / text.length;
  };
}
