import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { withMatches } from "../../../src/analysis/clusters.js";
import { DEPTH_DEFAULTS, measureDepth } from "../../../src/analysis/depth/depth.js";
import { hierarchyBelief, poissonShares, roundEven } from "../../../src/analysis/depth/model.js";
import { depthGame } from "../../../src/analysis/depth/tasks.js";
import { readFrame } from "../../../src/analysis/file.js";
import { gameOfFile, parseGame } from "../../../src/analysis/games.js";
import { pick, stream } from "../../../src/math/random.js";
import { dataPath, noData } from "../../helpers/shared.js";
import { fileOf, frameOf, times } from "../helpers.js";

const BEAUTY = { kind: "beauty-contest" };
const GUESSING = { kind: "guessing" };
const MONEY = { kind: "money-request" };
const GUESSES = [650, 350, 750, 500, 250, 100, 390, 150, 450, 350, 300, 350, 780, 100, 900, 500];

const depthOf = (frame, game, options = {}) =>
  measureDepth(withMatches(frame), gameOfFile(frame, game), { ...DEPTH_DEFAULTS, resamples: 0, ...options });
const ofResponses = (responses, game, options) =>
  depthOf(frameOf(responses.map((response) => ({ response }))), game, options);
const ofText = (text, game, options) => depthOf(readFrame([fileOf(text)], ["response"]), game, options);

function expectWithin(actual, wanted, tolerance) {
  for (const [at, value] of [wanted].flat().entries())
    expect(Math.abs([actual].flat()[at] - value)).toBeLessThanOrEqual(tolerance);
}

describe.skipIf(noData)("published responses", () => {
  const { cases } = noData ? { cases: [{}] } : JSON.parse(readFileSync(dataPath("depth/cases.json"), "utf8"));
  test.each(cases)("$name", ({ game, responses, expected }) => {
    const { type, p, statistic, variant } = game;
    const spec = { beauty: { ...BEAUTY, p, statistic }, "11-20": { ...MONEY, variant } }[type] ?? GUESSING;
    const values =
      spec === GUESSING ? responses.flat() : responses.flatMap(([value, count]) => times(count, () => value));
    const result = ofResponses(values, spec);
    expectWithin(result.tau, expected.tau, 1e-3);
    expectWithin(result.levels, expected.levels, 1e-4);
    expectWithin(
      [result.logLikelihood, result.levelsLogLikelihood],
      [expected.logLikelihood, expected.levelsLogLikelihood],
      1e-4,
    );
    expectWithin(result.subjectTaus, expected.subjectTaus ?? [], 1e-3);
  });
});

test("halves go to the even neighbour", () => {
  expect([12.5, 13.5, 12.500000000001, 12.51, 0.5].map(roundEven)).toEqual([12, 14, 12, 13, 0]);
});

test("at tau = 1.5 the hierarchy's steps in the first guessing game are the published ones", () => {
  const task = depthGame(parseGame(GUESSING)).taskAt(0, 0);
  expect(task.predict(hierarchyBelief(poissonShares(1.5)))).toEqual([520, 598, 614, 619]);
});

test("responses that no step predicts are all random", () => {
  const result = ofResponses([11, 12, 13, 14], MONEY);
  expect(result.tau).toBe(0);
  expectWithin([result.logLikelihood, ...result.levels], [4 * Math.log(0.1), 1, 0, 0, 0, 0, 0], 1e-9);
});

test("equilibrium play alone takes tau to its limit, and is flagged", () => {
  const result = ofResponses([0, 0, 0], BEAUTY, { resamples: 20 });
  expect(result).toMatchObject({ tau: 10, censored: true, intervals: null });
});

test("bootstrap intervals are seeded, and as wide as a binomial share's", () => {
  const responses = times(400, (at) => (at < 120 ? 20 : 19));
  const [first, again, other] = [1, 1, 2].map(
    (seed) => ofResponses(responses, MONEY, { resamples: 400, seed }).intervals,
  );
  const half = 1.96 * Math.sqrt((0.3 * 0.7) / 400);
  expectWithin(first.levels[1], [0.3 - half, 0.3 + half], 0.01);
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test("a known tau is recovered, inside its interval", () => {
  const random = stream("planted");
  // At tau = 2 and p = 2/3 the steps choose 33, 26, 22 and 21; the noise has 34 trials.
  const choose = (type) =>
    type === 0
      ? Math.floor(101 * random())
      : times(34, random).filter((u) => u < [33, 26, 22, 21, 1][type - 1] / 34).length;
  const responses = times(1500, () => choose(pick(random, [0.1353, 0.2707, 0.2707, 0.1804, 0.0902, 0.0527])));
  const { tau, intervals } = ofResponses(responses, BEAUTY, { resamples: 100 });
  expectWithin(tau, 2, 0.15);
  expect(intervals.tau[0]).toBeLessThan(2);
  expect(intervals.tau[1]).toBeGreaterThan(2);
});

test("guesses give one result in playing order, by subject, or shuffled with their rounds", () => {
  const subjects = [GUESSES, GUESSES.map((guess) => Math.min(guess, 500))];
  const rows = subjects.flatMap((guesses, subject) =>
    guesses.map((response, at) => ({ subject, round: at + 1, response })),
  );
  const plain = ofResponses(subjects.flat(), GUESSING);
  expect(plain.tau).toBeCloseTo((plain.subjectTaus[0] + plain.subjectTaus[1]) / 2, 12);
  for (const same of [
    rows.toSorted((a, b) => b.round - a.round),
    rows.map(({ round: _, ...row }) => row),
    rows.map(({ subject: _, ...row }) => row),
  ]) {
    expect(depthOf(frameOf(same), GUESSING).subjectTaus).toEqual(plain.subjectTaus);
  }
});

test("subjects with one tau but different shares still get intervals", () => {
  const wild = times(16, () => 999);
  const { subjectTaus, intervals } = ofResponses([...wild, ...wild.with(0, 530)], GUESSING, { resamples: 50 });
  expect(subjectTaus).toEqual([0, 0]);
  expect(intervals.levels[0][0]).toBeLessThan(intervals.levels[0][1]);
});

test("a group too small to fit is named, and still counts in the whole", () => {
  const result = ofText("model,response\na,33\na,22\nb,50\n", BEAUTY);
  expect(result).toMatchObject({
    responses: 3,
    groups: [{ label: "a" }],
    notes: [expect.stringMatching(/Too few.*: b/)],
  });
  expect(ofText("model,response\na,33\nb,22\n", BEAUTY).groups).toMatchObject([{ label: "all", responses: 2 }]);
});

test("a count column repeats its row", () => {
  expect(ofText("response,count\n19,3\n20,2\n", MONEY).levels).toEqual(ofResponses([19, 19, 19, 20, 20], MONEY).levels);
});

test("only the first round is used, unless rounds are the groups", () => {
  const text = "subject,round,response\n1,1,33\n1,2,0\n2,1,22\n2,2,1\n";
  expect(ofText(text, BEAUTY)).toMatchObject({ meanResponse: 27.5, notes: [expect.stringContaining("Only round 1")] });
  expect(ofText(text, BEAUTY, { by: ["round"] }).groups.map(({ meanResponse }) => meanResponse)).toEqual([27.5, 0.5]);
});

test("each group is tested against the one named", () => {
  const rows = times(20, (at) => ({ model: at < 10 ? "deep" : "people", response: 4 * at }));
  const [deep, people] = depthOf(frameOf(rows), BEAUTY, { against: "people" }).groups;
  // Only one of the 184,756 ways to merge two samples of ten puts the first wholly below the second.
  expectWithin([deep.ks.lower.p, deep.ks.twoSided.p, deep.ks.higher.p], [1 / 184_756, 2 / 184_756, 1], 1e-15);
  expect(people.ks).toBeUndefined();
});

test.each([
  ["response\n33\n101\n", BEAUTY, /data.csv:3: the response 101 is out of range: it must be from 0 to 100/],
  ["response\n10\n19\n", MONEY, /data.csv:2: the response 10 is out of range/],
  ["response\n33\nmany\n", BEAUTY, /data.csv:3: .*"many" is not a number/],
  ["response\n33\n", BEAUTY, /Too few rows: column "response" holds 1 response,/],
  ["id,response\n1,\n2,NA\n", BEAUTY, /holds 0 responses/],
  ["respones\n33\n22\n", BEAUTY, /no column "response". Did you mean "respones"/],
  ["response\n33\n22\n", { ...BEAUTY, p: 1 }, /With p = 1/],
  ["response\n33\n22\n", { kind: "dictator" }, /This one is dictator/],
  ["response\n33\n22\n", undefined, /Say which game/],
  ["response\n300\n400\n", GUESSING, /2 guesses, which is not 16 for each subject/],
  ["subject,round,response\n1,1,300\n1,1,400\n", GUESSING, /data.csv:3: this subject has already answered game 1/],
  ["subject,round,response\n1,17,300\n", GUESSING, /round is 17, but must be a whole number from 1 to 16/],
])("%j is refused with its cause", (text, game, message) => {
  expect(() => ofText(text, game)).toThrow(message);
});
