// Runs a hidden study through the product's collector and estimator. A policy answers where a model would.

import { PathKernel } from "../../src/dynamics/kernel/paths.js";
import { historyEstimator } from "../../src/estimation/histories/estimator.js";
import type { HistoryEvidence } from "../../src/estimation/histories/evidence.js";
import { quickStream } from "../../src/estimation/histories/model.js";
import type { PlaySetup } from "../../src/players/setup.js";
import type { PayoffTable } from "../../src/table/table.js";
import { collectHistories } from "../../src/uncertainty/histories/collect.js";
import { estimateSchema, type HistoryPlan, historyPlanOf } from "../../src/uncertainty/histories/spec.js";
import { type HistorySurvey, surveyHistories } from "../../src/uncertainty/histories/survey.js";
import { Spread } from "../../src/uncertainty/intervals.js";
import type { Verdict } from "../../src/uncertainty/summary.js";
import { setupFrom } from "../setup.js";
import { View } from "./policies.js";
import { EVOLVE, type HiddenStudy, leadersOf } from "./studies.js";

export const DRAWS = 128;

/** What could be said after a wave. */
export interface HistoryLook {
  calls: number;
  /** The mean squared error of the payoffs, and the share of them within their 90% intervals. */
  squaredError: number;
  coverage: number;
  /** The chance of naming the true leader by the estimate, picking at random among those that tie. */
  named: number;
  verdict?: Verdict;
}

export function namedBy(table: PayoffTable, { leaders }: HiddenStudy): number {
  const named = leadersOf(table);
  return named.includes(leaders[0]) ? 1 / named.length : 0;
}

function lookAt(study: HiddenStudy, setup: PlaySetup, evidence: HistoryEvidence, calls: number): HistoryLook {
  const truth = study.truth.payoffs;
  const estimator = historyEstimator(setup, evidence);
  const estimate = estimator.estimate();
  const [intervals, draw] = [new Spread(new PathKernel(), truth.length, DRAWS), estimator.sampler(String(setup.seed))];
  for (let i = 0; i < DRAWS; i++) intervals.add(draw().payoffs);
  const { low, high } = intervals.interval(estimate.payoffs);
  const meanOf = (value: (payoff: number, at: number) => number): number =>
    truth.reduce((sum, payoff, at) => sum + value(payoff, at), 0) / truth.length;
  return {
    calls,
    squaredError: meanOf((payoff, at) => (estimate.payoffs[at] - payoff) ** 2),
    coverage: meanOf((payoff, at) => Number(low[at] <= payoff && payoff <= high[at])),
    named: namedBy(estimate, study),
  };
}

/** Gives a look for each wave that ended with `from` calls or more. With `logprobs`, an answer holds its exact chance. */
export async function askHidden(study: HiddenStudy, estimate: Partial<HistoryPlan>, from = 0): Promise<HistoryLook[]> {
  const { setting, policies, seed } = study;
  const names = policies.map((_, type) => `type-${String(type).padStart(2, "0")}`);
  const setup = setupFrom({ ...setting.keys, seed, types: names.map((name) => ({ name })) });
  const plan = historyPlanOf(estimateSchema.parse({ method: "histories", ...estimate }), setup) as HistoryPlan;
  const random = quickStream("answers", study.name);
  const looks: HistoryLook[] = [];
  let calls = 0;
  const survey = (evidence: HistoryEvidence): HistorySurvey =>
    surveyHistories(setup, evidence, { plan, evolve: EVOLVE, draws: DRAWS, tokenPrice: 0 });
  const { evidence } = await collectHistories(setup, plan, {
    async answer(specs) {
      calls += specs.length;
      return specs.map(({ type, history, arrangement }) => {
        const chance = policies[names.indexOf(type.name)](
          history.reduce((view, code) => view.add(code), new View(setting.players, arrangement)),
        );
        return { cooperated: random() < chance, chance, tokens: 0, calls: 1, invalid: 0 };
      });
    },
    async survey(soFar) {
      const surveyed = survey(soFar);
      if (calls > 0 && calls >= from) looks.push({ ...lookAt(study, setup, soFar, calls), verdict: surveyed.verdict });
      return [surveyed];
    },
  });
  if (looks.at(-1)?.calls !== calls)
    looks.push({
      ...lookAt(study, setup, evidence, calls),
      verdict: plan.goal === "table" ? undefined : survey(evidence).verdict,
    });
  return looks;
}
