import { expect, test } from "vitest";
import { arrangementOf } from "../../src/play/seating.js";
import { gameOf } from "../helpers/play.js";

const BOTH = { labels: true, order: true };

/** Seating, label and order in each of the first `count` matches. */
function design(game, count, vary = BOTH) {
  return Array.from({ length: count }, (_, match) => {
    const { seating, labelShift, orderShift } = arrangementOf(game, match, vary, false);
    return { seats: seating.join(""), label: labelShift, order: orderShift };
  });
}

/** How often each combination of these factors occurs, which must be equally often for every one of `cells`. */
function expectBalanced(rows, factors, cells) {
  const counts = {};
  for (const key of rows.map((row) => factors.map((factor) => row[factor]).join()))
    counts[key] = (counts[key] ?? 0) + 1;
  expect(Object.values(counts)).toEqual(new Array(cells).fill(rows.length / cells));
}

test("a symmetric game balances labels and order in 2 matches, and crosses them in 4", () => {
  const game = gameOf("prisoners-dilemma");
  for (const count of [2, 6, 10])
    for (const factor of ["label", "order"]) expectBalanced(design(game, count), [factor], 2);
  expectBalanced(design(game, 20), ["label", "order"], 4);
});

test("unequal roles are balanced in 2 matches, uncorrelated with each other factor in 4, and crossed with both in 8", () => {
  const game = gameOf("battle-of-the-sexes");
  for (const count of [2, 6]) expectBalanced(design(game, count), ["seats"], 2);
  for (const pair of [
    ["seats", "label"],
    ["seats", "order"],
    ["label", "order"],
  ]) {
    for (const count of [4, 20]) expectBalanced(design(game, count), pair, 4);
  }
  expectBalanced(design(game, 8), ["seats", "label", "order"], 8);
});

test("three roles take all six seatings, each with every label and order", () => {
  const game = gameOf("third-party-punishment");
  expectBalanced(design(game, 6), ["seats"], 6);
  expectBalanced(design(game, 6), ["label"], 2);
  expectBalanced(design(game, 24), ["seats", "label", "order"], 24);
});

test("with three actions, each has each label and comes first equally often", () => {
  const game = gameOf("matrix", { actions: ["a", "b", "c"], matrix: new Array(3).fill([0, 1, 2]) });
  for (const factor of ["label", "order"]) expectBalanced(design(game, 3), [factor], 3);
  expectBalanced(design(game, 18), ["seats", "label", "order"], 18);
});

test("roles rotate even when nothing else does", () => {
  expect(design(gameOf("battle-of-the-sexes"), 2, { labels: false, order: false })).toEqual([
    { seats: "01", label: 0, order: 0 },
    { seats: "10", label: 0, order: 0 },
  ]);
});
