import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findEquilibria } from "../../../src/dynamics/structure/equilibria.js";
import { compositions } from "../../../src/table/compositions.js";
import { bimatrixFrom } from "../../../src/table/table.js";
import {
  COORDINATION,
  DILEMMA,
  expectNear,
  gamesWithOrder,
  groupGame,
  HAWK_DOVE,
  mapMatrix,
  pairwiseGame,
  payoffsOf,
  RECIPROCITY,
  reorder,
  rockPaperScissors,
  STAG_HUNT,
} from "../helpers.js";
import nashpy from "./fixtures/nashpy.json";

const find = (game, maxSupport?) => findEquilibria(payoffsOf(game), maxSupport);
const column = (items, key) => items.map((item) => item[key]);
const keyOf = (shares) => shares.map((share) => Math.round(share * 1e6 + 0.123)).join();
const keysOf = (items) => column(items, "shares").map(keyOf).sort();
const meet = (game, x, y) => x.reduce((sum, share, i) => sum + share * game[i].reduce((s, a, j) => s + a * y[j], 0), 0);

describe("two players", () => {
  test("the stag hunt has two stable states and an unstable mixture between them", () => {
    const { restPoints, nash, ess, complete } = find(STAG_HUNT);
    expectNear(column(restPoints, "shares"), [
      [1, 0],
      [0, 1],
      [2 / 3, 1 / 3],
    ]);
    expect(column(restPoints, "stability")).toEqual(["stable", "stable", "unstable"]);
    expectNear(column(restPoints, "eigenvalues"), [[[-1, 0]], [[-2, 0]], [[2 / 3, 0]]]);
    expect(column(nash, "resistance")).toEqual(["ess", "ess", "invadable"]);
    expectNear(column(nash, "payoffs"), [[4], [2], [8 / 3]]);
    expect({ ess, complete }).toEqual({
      ess: [
        [1, 0],
        [0, 1],
      ],
      complete: true,
    });
  });

  test("hawks and doves have one equilibrium, a mixed ESS", () => {
    const { nash, ess } = find(HAWK_DOVE);
    expect(nash).toHaveLength(1);
    expectNear(ess, [[0.5, 0.5]]);
  });

  test.each([
    [2, 1, "stable", "ess"],
    [1, 1, "centre", "neutral"],
    [1, 2, "unstable", "invadable"],
  ])("rock-paper-scissors that wins %d and loses %d is %s", (win, loss, stability, resistance) => {
    const { restPoints, nash } = find(rockPaperScissors(win, loss));
    expect(column(restPoints, "stability")).toEqual(["saddle", "saddle", "saddle", stability]);
    const [real, imaginary] = [(loss - win) / 6, (win + loss) / (2 * Math.sqrt(3))];
    expectNear(restPoints[3].eigenvalues, [
      [real, imaginary],
      [real, -imaginary],
    ]);
    expect(column(nash, "resistance")).toEqual([resistance]);
  });

  test("an attractor need not be an ESS", () => {
    const { restPoints, nash } = find([
      [0, 6, -4],
      [-3, 0, 5],
      [-1, 3, 0],
    ]);
    expect(restPoints.at(-1).stability).toBe("stable");
    expectNear(nash.at(-1).shares, [1 / 3, 1 / 3, 1 / 3]);
    expect(nash.at(-1).resistance).toBe("invadable");
  });

  test("tit-for-tat with always-cooperate is neutral and no ESS", () => {
    const { restPoints, continua, nash, nashSets, ess } = find([
      [3, 3],
      [3, 3],
    ]);
    expect(restPoints).toMatchObject(Array(2).fill({ stability: "neutral", isolated: false }));
    expect(column(nash, "resistance")).toEqual(["neutral", "neutral"]);
    expect({ continua, nashSets, ess }).toEqual({ continua: [[0, 1]], nashSets: [[0, 1]], ess: [] });
  });

  test("a continuum of equilibria ends where defectors can enter", () => {
    const { nash, nashSets, ess } = find(RECIPROCITY);
    expectNear(
      nashSets.map((set) => set.map((place) => nash[place].shares)),
      [
        [
          [0, 1, 0],
          [4 / 9, 5 / 9, 0],
        ],
      ],
    );
    expect(ess).toEqual([[0, 0, 1]]);
  });

  test("a singular support inside the simplex is a segment between two edges", () => {
    const { restPoints, continua } = find([
      [-1, 2, 2],
      [0, 1, 1],
      [0, 1, 1],
    ]);
    const segments = continua.map((set) => keysOf(set.map((place) => restPoints[place])));
    expect(segments).toContainEqual(
      [
        [0.5, 0, 0.5],
        [0.5, 0.5, 0],
      ].map(keyOf),
    );
  });

  test.each([
    // Two absent best replies that harm each other: the form is indefinite, yet negative wherever both only gain.
    [
      "ess",
      [
        [0, 0, 0],
        [0, -1, -3],
        [0, -3, -1],
      ],
    ],
    // Neither invades alone, but together they do.
    [
      "invadable",
      [
        [0, 0, 0],
        [0, -1, 3],
        [0, 3, -1],
      ],
    ],
    [
      "neutral",
      [
        [0, 0, 0],
        [0, -1, 1],
        [0, 1, -1],
      ],
    ],
  ])("with absent best replies the cone decides: %s", (resistance, game) => {
    expect(find(game).nash[0]).toMatchObject({ shares: [1, 0, 0], bestReplies: [0, 1, 2], resistance });
  });

  test("a mixed equilibrium falls to an absent best reply only by way of a mixture", () => {
    const game = (own) => [
      [-1, 1, 2],
      [1, -1, -2],
      [0, 0, own],
    ];
    const mixed = (own) => find(game(own)).nash.find(({ support }) => `${support}` === "0,1").resistance;
    // A move t(1, -1, 0) + (-1/2, -1/2, 1) earns -4t^2 + 4t + own, at most 1 + own.
    expect([-0.5, -1, -1.5].map(mixed)).toEqual(["invadable", "neutral", "ess"]);
  });

  test("a payoff of a million does not hide one of 1", () => {
    const { nash } = find([
      [1e6, 0],
      [0, 1],
    ]);
    expectNear(nash[2].shares[0], 1 / (1e6 + 1), 1e-15);
    expect(column(nash, "resistance")).toEqual(["ess", "ess", "invadable"]);
  });
});

describe("games full of ties", () => {
  const holdsForGames = (check, most, numRuns) =>
    fc.assert(fc.property(gamesWithOrder(most, 2), check), { seed: 7, numRuns });
  const lattice = (types, size) =>
    Array.from(compositions(types, size), (counts) => counts.map((count) => count / size));
  const isNash = (game, x) => lattice(game.length, 1).every((y) => meet(game, y, x) <= meet(game, x, x) + 1e-9);

  test("all that is listed is an equilibrium, and every equilibrium on a lattice is covered", () => {
    holdsForGames(
      ([game]) => {
        const { nash, nashSets } = find(game);
        expect(nash.length).toBeGreaterThan(0);
        const sets = [
          ...nashSets.map((set) => set.map((place) => nash[place].shares)),
          ...nash.map(({ shares }) => [shares]),
        ];
        for (const set of sets)
          expect(
            isNash(
              game,
              game.map((_, i) => set.reduce((sum, x) => sum + x[i], 0) / set.length),
            ),
          ).toBe(true);
        for (const x of lattice(game.length, 12).filter((point) => isNash(game, point))) {
          const spans = (set) =>
            x.every((share, i) => set.some((y) => y[i] <= share + 1e-9) && set.some((y) => y[i] >= share - 1e-9));
          expect(sets.some(spans)).toBe(true);
        }
      },
      4,
      150,
    );
  });

  test("no mutant on a lattice contradicts the ESS test", () => {
    holdsForGames(
      ([game]) => {
        for (const { shares: x, resistance } of find(game).nash) {
          const rivals = lattice(game.length, 60).filter(
            (y) => keyOf(y) !== keyOf(x) && meet(game, y, x) > meet(game, x, x) - 1e-9,
          );
          const best = Math.max(...rivals.map((y) => meet(game, y, y) - meet(game, x, y)));
          expect(best > 1e-9).toBe(resistance === "invadable");
          if (resistance === "ess") expect(best).toBeLessThan(-1e-9);
        }
      },
      3,
      150,
    );
  });

  test("order, shift and scale change nothing", () => {
    const described = (items, label, order) =>
      items.map((item) => `${keyOf(order.map((type) => item.shares[type]))} ${item[label]}`).sort();
    holdsForGames(
      ([game, order]) => {
        const [plain, moved] = [find(game), find(mapMatrix(reorder(game, order), (payoff) => 0.1 * payoff - 1e3))];
        const same = [...order.keys()];
        expect(described(moved.restPoints, "stability", same)).toEqual(described(plain.restPoints, "stability", order));
        expect(described(moved.nash, "resistance", same)).toEqual(described(plain.nash, "resistance", order));
      },
      5,
      300,
    );
  });
});

describe("two populations", () => {
  test.each(nashpy.cases)("finds what Nashpy finds in $name", ({ A, B, equilibria }) => {
    expect(keysOf(find(bimatrixFrom(A, B)).nash)).toEqual(equilibria.map(keyOf).sort());
  });

  test("only strict equilibria resist, and matching pennies circles", () => {
    const battle = find(
      bimatrixFrom(
        [
          [3, 0],
          [0, 2],
        ],
        [
          [2, 0],
          [0, 3],
        ],
      ),
    );
    expect(battle.ess).toEqual([
      [1, 0, 1, 0],
      [0, 1, 0, 1],
    ]);
    expect(battle.restPoints.at(-1).stability).toBe("saddle");
    expectNear(battle.nash.at(-1).payoffs, [1.2, 1.2]);
    const pennies = find(
      bimatrixFrom(
        COORDINATION,
        mapMatrix(COORDINATION, (payoff) => -payoff),
      ),
    );
    expect(pennies.restPoints.at(-1).stability).toBe("centre");
    expectNear(pennies.restPoints.at(-1).eigenvalues, [
      [0, 0.5],
      [0, -0.5],
    ]);
  });

  test("a degenerate game has equilibria on supports of unequal size", () => {
    const { nash, nashSets } = find(
      bimatrixFrom(
        [
          [3, 3],
          [2, 5],
          [0, 6],
        ],
        [
          [3, 3],
          [2, 6],
          [3, 1],
        ],
      ),
    );
    expectNear(column(nash, "shares"), [
      [1, 0, 0, 1, 0],
      [1, 0, 0, 2 / 3, 1 / 3],
      [0, 1 / 3, 2 / 3, 1 / 3, 2 / 3],
    ]);
    expect(nashSets).toEqual([[0, 1]]);
  });
});

describe("larger groups", () => {
  const threshold = (cost) => groupGame(2, 3, (type, [helpers]) => (helpers >= 2 ? 1 : 0) - (type === 0 ? cost : 0));

  test("a threshold game has both roots of 2x(1 - x) = cost, and the search is complete", () => {
    const { restPoints, ess, complete } = find(threshold(0.32));
    expectNear(
      column(restPoints, "shares"),
      [
        [1, 0],
        [0, 1],
        [0.8, 0.2],
        [0.2, 0.8],
      ],
      1e-12,
    );
    expect(column(restPoints, "stability")).toEqual(["unstable", "stable", "stable", "unstable"]);
    expectNear(ess, [
      [0, 1],
      [0.8, 0.2],
    ]);
    expect(complete).toBe(true);
  });

  test("a root that only touches is found, and not called stable", () => {
    const { restPoints, ess } = find(threshold(0.5));
    expectNear(
      column(restPoints, "shares"),
      [
        [1, 0],
        [0, 1],
        [0.5, 0.5],
      ],
      1e-7,
    );
    expect([restPoints[2].stability, ess]).toEqual(["undetermined", [[0, 1]]]);
  });

  test("a mutant that ties until it meets two of its kind is judged there", () => {
    const game = (bonus) => groupGame(2, 3, (_, [, mutants]) => (mutants === 3 ? bonus : 0));
    expect([-1, 0, 1].map((bonus) => find(game(bonus)).nash[0].resistance)).toEqual(["ess", "neutral", "invadable"]);
  });

  test("finds several states inside one face, and says that the search is numerical", () => {
    // Each type earns (x - 0.2)(x - 0.5) of its own share x, but for the last, which earns 0.
    const own = [0.1, -0.25, 0.4];
    const { restPoints, complete, notes } = find(
      groupGame(3, 3, (type, counts) => (type === 2 ? 0 : own[counts[type] - 1])),
    );
    const inside = restPoints.filter(({ support }) => support.length === 3);
    expect(keysOf(inside)).toEqual(
      [
        [0.2, 0.2, 0.6],
        [0.2, 0.5, 0.3],
        [0.5, 0.2, 0.3],
      ].map(keyOf),
    );
    expect([complete, notes]).toEqual([false, [expect.stringContaining("numerically")]]);
  });

  test("groups that play pair by pair have the matrix's own structure", () => {
    for (const game of [
      RECIPROCITY,
      rockPaperScissors(2, 1),
      [
        [0, 6, -4],
        [-3, 0, 5],
        [-1, 3, 0],
      ],
      DILEMMA,
    ]) {
      const [inGroups, inPairs] = [find(pairwiseGame(game, 4)), find(game)];
      expectNear(column(inGroups.restPoints, "shares"), column(inPairs.restPoints, "shares"));
      expectNear(column(inGroups.restPoints, "eigenvalues"), column(inPairs.restPoints, "eigenvalues"), 1e-8);
      expectNear(inGroups.ess, inPairs.ess);
      expect([inGroups.continua, inGroups.nashSets]).toEqual([inPairs.continua, inPairs.nashSets]);
    }
  });
});

test("a search too large is cut short with a note, or refused when it was asked for", () => {
  const game = [...Array(70).keys()].map((row, _, all) => all.map((other) => (other > row ? row - 1 : row)));
  const { ess, complete, notes } = find(game);
  expect(ess[0].indexOf(1)).toBe(69);
  expect([complete, notes]).toEqual([false, [expect.stringContaining("at most 2")]]);
  expect(() => find(game, 70)).toThrow(/974,120 supports of up to 4 types/);
});
