import { expect, test } from "vitest";
import { binomial } from "../../src/math/binomial.js";
import { stream } from "../../src/math/random.js";

test.each([
  [1, 0.3],
  [20, 0.9],
  [300, 0.4],
  [10_000_000, 0.25],
  [10_000_000, 2e-7],
])("%d trials at %d have the binomial mean and variance", (trials, chance) => {
  const random = stream("binomial", trials);
  const draws = Array.from({ length: 20_000 }, () => binomial(random, trials, chance));
  const scores = draws.map((draw) => (draw - trials * chance) / Math.sqrt(trials * chance * (1 - chance)));
  const moment = (power) => scores.reduce((sum, score) => sum + score ** power, 0) / scores.length;
  expect(draws.every((draw) => Number.isInteger(draw) && draw >= 0 && draw <= trials)).toBe(true);
  expect(Math.abs(moment(1))).toBeLessThan(0.03);
  expect(Math.abs(moment(2) - 1)).toBeLessThan(0.045);
});

test("certain and impossible trials", () => {
  expect([0, 1].map((chance) => binomial(stream(1), 7, chance))).toEqual([0, 7]);
});
