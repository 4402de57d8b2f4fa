// The first half of a run: every set of matches is played, or read from its log.
import { type Evidence, evidenceWarnings } from "../evidence/evidence.js";
import { paramsText } from "../scenario/sweep.js";
import type { PlayInfo } from "../snapshot/format.js";
import { writePlayResult, writeQuestions } from "../snapshot/matches.js";
import { breather } from "../support/breather.js";
import { inOrder, upTo } from "../support/ordered.js";
import { leavingOut } from "./leave-out.js";
import { matchMeter } from "./meter.js";
import { type Performance, performGame, performLog, type Stage } from "./perform.js";
import { isGame, jobsOf } from "./plays.js";
import type { PlayPlan, Study } from "./prepare.js";
import type { Listener } from "./progress.js";
import type { Screening } from "./screen.js";
import type { PlayResult } from "./tables.js";

export interface Played {
  /** Both in the order of the study's plays. */
  results: PlayResult[];
  infos: PlayInfo[];
  notes: string[];
  warnings: string[];
}

/** Enough sets at once that the models stay busy when each set has few matches. */
const PLAYS_AT_ONCE = 16;

export async function playStudy(
  study: Study,
  screening: Screening,
  shared: Pick<Stage, "dir" | "recipe" | "gateway" | "runner" | "invalid"> & {
    listener: Listener;
    signal?: AbortSignal;
  },
): Promise<Played> {
  const { dir, listener, signal } = shared;
  const { plays, playOf } = study;
  const leaveOut = leavingOut(screening.leftOut);
  const meter = matchMeter(listener);
  for (const { setting } of plays)
    if (isGame(setting)) for (const _ of jobsOf(setting, screening.leftOut)) meter.expect(1);
  const pointsOf = (plan: PlayPlan): number[] =>
    [...upTo(playOf.length)].filter((index) => plays[playOf[index]] === plan);
  // When one set of matches fails the run is over, so the others begin no further match.
  const failure = new AbortController();
  const breathe = breather(AbortSignal.any([failure.signal, ...(signal ? [signal] : [])]));
  const stage: Stage = { ...shared, meter, pointsOf, breathe };

  const perform = async (plan: PlayPlan): Promise<Performance> => {
    const { id, setting } = plan;
    const performance = await (isGame(setting) ? performGame(plan, setting, stage) : performLog(plan, dir));
    await writePlayResult(dir, id, performance.result);
    const answers = Object.entries(screening.answers.get(id) ?? {});
    if (answers.length > 0) {
      await writeQuestions(dir, id, Object.fromEntries(answers.map(([name, { calls }]) => [name, calls])));
      performance.info.comprehension = Object.fromEntries(answers.map(([name, { score }]) => [name, score]));
    }
    return performance;
  };
  const all: Performance[] = [];
  const fail = (error: unknown): never => {
    failure.abort();
    throw error;
  };
  for await (const performance of inOrder(plays, PLAYS_AT_ONCE, (plan) => perform(plan).catch(fail)))
    all.push(performance);

  const results = all.map(({ result }) => result);
  const warnings = plays.flatMap(({ setting }, place) => {
    const { evidence } = results[place];
    if (!evidence || !isGame(setting)) return [];
    const where = plays.length > 1 ? ` (At the point ${paramsText(setting.params)}.)` : "";
    return evidenceWarnings(leaveOut(setting).basis.setup, evidence as Evidence).map((warning) => warning + where);
  });
  return { results, infos: all.map(({ info }) => info), notes: all.flatMap(({ notes }) => notes), warnings };
}
