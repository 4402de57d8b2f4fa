import { expect, test } from "vitest";
import { beta, gamma, normal, pick, stream } from "../../src/math/random.js";

function moments(draw) {
  const values = Array.from({ length: 100_000 }, (_, i) => draw(i));
  const mean = values.reduce((sum, x) => sum + x, 0) / values.length;
  return { mean, variance: values.reduce((sum, x) => sum + (x - mean) ** 2, 0) / values.length };
}

test("a stream depends on its coordinates alone", () => {
  expect(stream(1, "a", { x: 1, y: 2 })()).toBe(stream(1, "a", { y: 2, x: 1 })());
  expect(stream(1, "a")()).not.toBe(stream(1, "b")());
});

test("the first numbers of neighbouring streams are uncorrelated", () => {
  const { mean } = moments((i) => (stream(i)() - 0.5) * (stream(i + 1)() - 0.5) * 12);
  expect(Math.abs(mean)).toBeLessThan(0.015);
});

test.each([
  ["normal", (random) => normal(random), 0, 1],
  ["gamma(1/4)", (random) => gamma(random, 0.25), 0.25, 0.25],
  ["gamma(3)", (random) => gamma(random, 3), 3, 3],
  ["beta(1/2, 1/2)", (random) => beta(random, 0.5, 0.5), 0.5, 0.125],
  ["pick", (random) => pick(random, [1, 0, 3]), 1.5, 0.75],
])("%s has its textbook moments", (name, draw, mean, variance) => {
  const random = stream(name);
  const seen = moments(() => draw(random));
  expect(Math.abs(seen.mean - mean)).toBeLessThan(4 * Math.sqrt(variance / 100_000));
  expect(seen.variance / variance).toBeCloseTo(1, 1);
});
