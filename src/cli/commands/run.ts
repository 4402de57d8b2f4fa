// `deme run`: runs a scenario and prints its results.
import { readdirSync } from "node:fs";
import type { Command } from "commander";
import { shownPath } from "../../input/paths.js";
import type { RunOptions, runWithSummary } from "../../study/run.js";
import { InputError, InterruptedError, StoppedError } from "../../support/errors.js";
import { announceStage, monitor } from "../../support/monitor.js";
import { printJson } from "../results.js";
import { loadEnv, overridesOf } from "../scenario.js";
import {
  amountFlag,
  endInterruption,
  interruption,
  outputStyle,
  print,
  RESUMABLE,
  repeatedFlag,
  wholeFlag,
} from "../terminal.js";

type RunFlags = Omit<RunOptions, "set"> & { set?: string[]; json?: boolean };

export function register(program: Command): void {
  program
    .command("run")
    .description("play a scenario, evolve its population, and write a snapshot with a report")
    .argument("[scenario]", "a YAML or JSON scenario, or a bundle (default: the only YAML file in this folder)")
    .option("--out <dir>", "the snapshot's folder (default: snapshots/NAME)")
    .option("--set <key=value>", "replace a scenario key; may be repeated", repeatedFlag)
    .option("--workers <n>", "worker threads (default: one for each core)", wholeFlag(1, 1024))
    .option("--store <dir>", "the reply store, to share it between snapshots (default: inside the snapshot)")
    .option("--recover", "go on although stored replies are gone: restore what can be, and ask again for the rest")
    .option("--offline", "make no call, and stop if a reply is not stored")
    .option("--reread", "read replies that an earlier version stored with the present reader")
    .option("--max-calls <n>", "stop before the snapshot's calls, over all its runs, pass this", wholeFlag(0))
    .option("--max-usd <dollars>", "stop before the snapshot's cost, over all its runs, passes this", amountFlag)
    .option("--no-wait", "exit 3 where the command would wait for a batch; the same command collects it later")
    .option("--abandon-batches", "give up the pending batches, and ask for their replies again")
    .option("--queue <redis-url>", "hand tables and dynamics to `deme worker` processes")
    .option("--trust", "let a bundle read files that it does not hold, and run its code")
    .option("--json", "print every point as JSON in place of the summary")
    .addHelpText(
      "after",
      "\nRunning the same command again goes on from where it stopped.\n\n" +
        "Example:\n  deme run study.yaml --set horizon.continuation=0.9 --max-usd 5",
    )
    .action(runCommand);
}

async function runShowingProgress(
  scenario: string,
  { set, json: _, ...options }: RunFlags,
): ReturnType<typeof runWithSummary> {
  const signal = interruption(RESUMABLE);
  if (options.queue === undefined) (await import("../../study/workers/pool.js")).startEarly(options.workers);
  const study = await import("../../study/run.js");
  try {
    return await study.runWithSummary(scenario, {
      ...options,
      set: await overridesOf(set),
      signal,
      onProgress: monitor.progress,
    });
  } catch (error) {
    if (error instanceof InterruptedError) throw new InterruptedError(`${error.message}\n${RESUMABLE}`);
    if (error instanceof StoppedError)
      throw new StoppedError(
        `Stopped: ${error.message}\nWhat was done so far is saved, and the next run goes on from there.`,
      );
    throw error;
  }
}

function onlyScenario(): string {
  const files = readdirSync(".").filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  if (files.length === 1) return files[0];
  const hint = files.length === 0 ? "`deme init` writes one to start from." : `This folder has ${files.join(", ")}.`;
  throw new InputError(`Name the scenario to run. ${hint}`);
}

async function runCommand(given: string | undefined, flags: RunFlags): Promise<void> {
  const scenario = given ?? onlyScenario();
  loadEnv(scenario);
  const { result, summary } = await runShowingProgress(scenario, flags);
  const { snapshot: dir, report, usage } = result;
  endInterruption();
  announceStage("Printing the results");
  const { openSnapshot } = await import("../../snapshot/open.js");
  const snapshot = await openSnapshot(dir);
  if (flags.json) return printJson(snapshot, snapshot.points(), { usage });
  const { summaryText } = await import("../../report/terminal/summary.js");
  await print(`${(await summaryText(snapshot, outputStyle(), summary)).trimEnd()}\n\n`);
  if (usage.calls + usage.cached > 0) {
    await print(
      `This run made ${usage.calls.toLocaleString("en-US")} calls and used ${usage.cached.toLocaleString("en-US")} stored replies.\n`,
    );
  }
  await print(`Report: ${shownPath(report)}\n`);
}
