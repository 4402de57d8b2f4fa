import { expect, test } from "vitest";
import { checkComprehension } from "../../src/players/comprehension.js";
import { scriptedAsk, setupOf } from "../helpers/play.js";

const scoreOf = async (keys, script) =>
  (await checkComprehension(setupOf({ comprehension: { questions: 16 }, ...keys }), 0, scriptedAsk(script))).score;

/** Works a two-player game out from the prompt alone. */
function reader({ prompt }) {
  const [, own, other] = prompt.match(/You chose (\w+) and the other player chose (\w+)/);
  const rows = [...prompt.matchAll(new RegExp(`choose (\\w+) and they choose ${other}, you get (\\d+)`, "g"))];
  if (prompt.includes("How many points")) return `Answer: [${rows.find(([, choice]) => choice === own)[2]}]`;
  return `Answer: [${rows.sort((a, b) => b[2] - a[2])[0][1]}]`;
}

test.each(["prisoners-dilemma", "battle-of-the-sexes"])(
  "a player that reads the rules of %s gets everything right",
  async (kind) => {
    expect(await scoreOf({ game: { kind } }, reader)).toBe(1);
  },
);

test("a habit earns only chance, and no answer earns nothing", async () => {
  // Push is the best reply under half of the labellings, and those are half of the questions.
  expect(
    await scoreOf({}, ({ prompt }) => (prompt.includes("How many points") ? "Answer: [99]" : "Answer: [Push]")),
  ).toBe(0.25);
  expect(await scoreOf({}, () => "I would rather not.")).toBe(0);
});

test("any winning number is a best reply in a beauty contest, and answering 0 throughout fails", async () => {
  const keys = { game: { kind: "beauty-contest" }, comprehension: { questions: 40 } };
  function solver({ prompt }) {
    const [own, ...others] = prompt
      .match(/You chose .*?\./)[0]
      .match(/\d+/g)
      .map(Number);
    const total = others.reduce((sum, number) => sum + number);
    // The number that is its own target: x = 2/3 (x + total)/11.
    if (!prompt.includes("How many points")) return `Answer: [${((2 * total) / 31).toFixed(6)}]`;
    const distances = [own, ...others].map((number) => Math.abs(33 * number - 2 * (own + total)));
    const winners = distances.filter((distance) => distance === Math.min(...distances));
    return `Answer: [${(distances[0] === winners[0] ? 1 / winners.length : 0).toFixed(2)}]`;
  }
  expect(await scoreOf(keys, solver)).toBe(1);
  expect(await scoreOf(keys, () => "Answer: [0]")).toBeLessThan(0.35);
});

test("the calls are kept, in the order of the questions", async () => {
  const { calls } = await checkComprehension(setupOf({ comprehension: { questions: 3 } }), 0, scriptedAsk(reader));
  expect(calls.map(({ purpose, round }) => [purpose, round])).toEqual(
    [0, 1, 2].map((round) => ["comprehension", round]),
  );
});
