// The flags that say what is measured and which rows belong together.
import { type Command, Option } from "commander";
import { EVENT, where, withEvent } from "../../analysis/conditions.js";
import { repeatedFlag } from "../terminal.js";
import { listFlag } from "./flags.js";
import { type Input, type InputFlags, loadInput } from "./input.js";

export interface MeasureFlags {
  measure?: string;
  event?: string[];
  cluster?: string[];
}

export function withMeasureFlags(command: Command): Command {
  const event = new Option("--event <conditions>", "measure how often these hold; repeat it for alternatives");
  return command
    .option("--measure <column>", "what to analyse (default: the game's main measure)")
    .addOption(event.argParser(repeatedFlag).conflicts("measure"))
    .option("--cluster <columns>", "what names rows that are not independent (default: the match)", listFlag);
}

export async function loadMeasured(
  paths: readonly string[],
  flags: InputFlags & MeasureFlags,
  columns: readonly string[] = [],
): Promise<Input & { measure?: string }> {
  // The event is marked before rows are filtered, since it may name a value that the rows which remain never hold.
  const input = await loadInput(paths, { ...flags, where: undefined }, { expected: [flags.measure, ...columns] });
  const marked = flags.event ? withEvent(input.frame, flags.event) : input.frame;
  const frame = flags.where ? where(marked, flags.where) : marked;
  return { ...input, frame, measure: flags.event ? EVENT : flags.measure };
}
