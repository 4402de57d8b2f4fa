import { describe, expect, test } from "vitest";
import { gameSchema } from "../../src/games/registry.js";
import { gameOf } from "../helpers/play.js";

const [C, D] = ["cooperate", "defect"];
const pay = (game, ...moves) => game.payoffs(moves, 0);

describe("worked values", () => {
  test("the dilemma defaults to 8, 0, 10 and 5", () => {
    const game = gameOf("prisoners-dilemma");
    expect([pay(game, [C, C]), pay(game, [C, D]), pay(game, [D, C]), pay(game, [D, D])]).toEqual([
      [8, 8],
      [0, 10],
      [10, 0],
      [5, 5],
    ]);
  });

  test("the battle of the sexes pays 10 and 7 for agreeing", () => {
    const game = gameOf("battle-of-the-sexes");
    expect(pay(game, ["first", "first"])).toEqual([10, 7]);
    expect(pay(game, ["second", "second"])).toEqual([7, 10]);
    expect(pay(game, ["first", "second"])).toEqual([0, 0]);
  });

  test("the three-player dilemma pays 0, 1, 3 and 1, 2, 5", () => {
    const game = gameOf("three-player-dilemma");
    expect(
      [
        [C, C, C],
        [C, C, D],
        [C, D, D],
        [D, D, D],
      ].map((moves) => pay(game, moves)),
    ).toEqual([
      [3, 3, 3],
      [1, 1, 5],
      [0, 2, 2],
      [1, 1, 1],
    ]);
  });

  test("public goods doubles the pool and splits it among four", () => {
    const game = gameOf("public-goods");
    expect(pay(game, [C, C, C, C])).toEqual([200, 200, 200, 200]);
    expect(pay(game, [C, D, C, C])).toEqual([150, 250, 150, 150]);
    expect(pay(game, [D, D, D, C])).toEqual([150, 150, 150, 50]);
  });

  test("a dictator keeps what it does not give", () => {
    expect(pay(gameOf("dictator"), [30, null])).toEqual([70, 30]);
  });

  test("an ultimatum is accepted from the threshold up, or by a reply", () => {
    expect(pay(gameOf("ultimatum"), [30, 30])).toEqual([70, 30]);
    expect(pay(gameOf("ultimatum"), [29, 30])).toEqual([0, 0]);
    const sequential = gameOf("ultimatum", { variant: "sequential" });
    expect(pay(sequential, [10, null], [null, "accept"])).toEqual([90, 10]);
    expect(pay(sequential, [10, null], [null, "reject"])).toEqual([0, 0]);
  });

  test("a second party gives 50, doubled, and pays 6 to remove 30", () => {
    const game = gameOf("second-party-punishment");
    expect(pay(game, ["give", "give"], ["spare", "spare"])).toEqual([150, 150]);
    expect(pay(game, ["give", "keep"], ["punish", "spare"])).toEqual([44, 170]);
  });

  test("a taker gains 30 as the victim loses 50, and an observer pays 6 to remove 30", () => {
    const game = gameOf("third-party-punishment");
    expect(pay(game, [null, "take", null], ["spare", null, null])).toEqual([100, 130, 50]);
    expect(pay(game, [null, "take", null], ["punish", null, null])).toEqual([94, 100, 50]);
    expect(pay(game, [null, "leave", null], ["spare", null, null])).toEqual([100, 100, 100]);
  });

  test("the beauty contest goes to the closest, and a tie splits it", () => {
    expect(gameOf("beauty-contest").players).toBe(11);
    // The mean is 30 and the target 20, though not in floating point.
    expect(pay(gameOf("beauty-contest", { players: 3 }), [19, 21, 50])).toEqual([0.5, 0.5, 0]);
    // Two thirds of the mean, 32.5, is nearest 20; two thirds of the median, 15, is 10.
    expect(pay(gameOf("beauty-contest", { players: 4 }), [0, 10, 20, 100])).toEqual([0, 0, 1, 0]);
    expect(pay(gameOf("beauty-contest", { players: 4, statistic: "median" }), [0, 10, 20, 100])).toEqual([0, 1, 0, 0]);
    expect(pay(gameOf("beauty-contest", { players: 2, p: "4/3" }), [40, 60])).toEqual([0, 1]);
  });

  test("a guess on target brings 300, and one 80 away 212", () => {
    const game = gameOf("guessing");
    expect(game.stages).toBe(16);
    // In game 1 the targets are 1.3 x 400 = 520 and 1.5 x the first guess.
    expect(pay(game, [520, 400])).toEqual([300, 62]);
    expect(pay(game, [600, 400])).toEqual([212, 50]);
    // In game 2 they are 0.7 x 300 = 210 and 1.5 x 200 = 300.
    expect(game.payoffs([[200, 300]], 1)).toEqual([289, 300]);
    expect(game.decision(0, 0, 15)).toMatchObject({ min: 300, max: 500 });
  });

  test("the money request pays 20 for undercutting by one, in each variant", () => {
    const [basic, cycle, costless] = ["basic", "cycle", "costless"].map((variant) =>
      gameOf("money-request", { variant }),
    );
    expect([pay(basic, [19, 20]), pay(basic, [20, 11]), pay(basic, [15, 17])]).toEqual([
      [39, 20],
      [20, 11],
      [15, 17],
    ]);
    expect(pay(cycle, [20, 11])).toEqual([40, 11]);
    expect([pay(costless, [11, 12]), pay(costless, [19, 20])]).toEqual([
      [37, 17],
      [37, 20],
    ]);
  });

  test("the published equilibrium of the money request leaves 15 to 20 equally good", () => {
    const game = gameOf("money-request");
    const equilibrium = { 15: 0.25, 16: 0.25, 17: 0.2, 18: 0.15, 19: 0.1, 20: 0.05 };
    const expected = (own) =>
      Object.entries(equilibrium).reduce(
        (sum, [other, chance]) => sum + chance * pay(game, [own, Number(other)])[0],
        0,
      );
    for (const own of [15, 16, 17, 18, 19, 20]) expect(expected(own)).toBeCloseTo(20, 12);
    expect(expected(14)).toBeCloseTo(19, 12);
  });

  test("a matrix game is symmetric unless it has a second matrix", () => {
    const spec = {
      actions: ["a", "b", "c"],
      matrix: [
        [0, -1, 2],
        [1, 0, -1],
        [-3, 1, 0],
      ],
    };
    expect(pay(gameOf("matrix", spec), ["a", "c"])).toEqual([2, -3]);
    const unequal = gameOf("matrix", {
      ...spec,
      columnMatrix: [
        [1, 2, 3],
        [4, 5, 6],
        [7, 8, 9],
      ],
    });
    expect(pay(unequal, ["a", "c"])).toEqual([2, 3]);
    expect(unequal.symmetric).toBe(false);
  });

  test("levels step from the naive choice", () => {
    const levels = (game, seat = 0) => [0, 1, 2, 3].map((level) => game.levelK(level, seat, 0));
    expect(levels(gameOf("beauty-contest", { p: 0.5 }))).toEqual([50, 25, 12.5, 6.25]);
    expect(levels(gameOf("beauty-contest", { p: 1.5 }))).toEqual([50, 75, 100, 100]);
    expect(levels(gameOf("money-request"))).toEqual([20, 19, 18, 17]);
    expect(levels(gameOf("guessing"))).toEqual([600, 520, 650, 650]);
    expect(levels(gameOf("guessing"), 1)).toEqual([400, 500, 500, 500]);
  });
});

test.each([
  [{ kind: "matrix", actions: ["a", "b"], matrix: [[1, 2], [3]] }, /2 rows of 2 payoffs/],
  [
    {
      kind: "matrix",
      actions: ["a", "a"],
      matrix: [
        [1, 2],
        [3, 4],
      ],
    },
    /name of its own/,
  ],
  [
    {
      kind: "matrix",
      actions: ["a", "b"],
      matrix: [
        [1, 2],
        [3, 4],
      ],
      cooperative: "C",
    },
    /one of the actions/,
  ],
  [{ kind: "ultimatum", offer: 10 }, /variant: sequential/],
  [
    {
      kind: "guessing",
      games: [
        [
          { multiplier: 1, min: 5, max: 5 },
          { multiplier: 1, min: 0, max: 5 },
        ],
      ],
    },
    /greater than min/,
  ],
])("refuses %j", (spec, message) => {
  expect(gameSchema.safeParse(spec).error.issues[0].message).toMatch(message);
});
