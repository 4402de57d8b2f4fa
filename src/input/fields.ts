// The building blocks of every scenario schema. Each takes a value as people type it and gives the plain value.
import { z } from "zod";
import { parseNumber } from "./number.js";

/** A number, also when quoted or written as `2/3` or `90%`: `numeric(z.number().min(0))`. */
export function numeric(schema: z.ZodNumber = z.number()): z.ZodType<number> {
  return z.preprocess((value) => (typeof value === "string" ? (parseNumber(value) ?? value) : value), schema);
}

export function whole(least: number, most: number = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  return numeric(z.number().int().min(least).max(most));
}

export function probability(): z.ZodType<number> {
  return numeric(z.number().min(0).max(1));
}

/** A name or label. One that looks like a number is taken as its text. */
export function label(): z.ZodType<string> {
  return z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string().trim().min(1));
}

/** True or false, also as yes, no, on or off. */
export function flag(): z.ZodType<boolean> {
  const words: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };
  return z.preprocess(
    (value) => (typeof value === "string" ? (words[value.trim().toLowerCase()] ?? value) : value),
    z.boolean(),
  );
}

/** One value or a list of them, always given as a list. */
export function oneOrMany<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.union([z.array(item).min(1), item.transform((value) => [value])]);
}
