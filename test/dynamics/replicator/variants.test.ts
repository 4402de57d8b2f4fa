import { describe, expect, test } from "vitest";
import { InputError } from "../../../src/support/errors.js";
import { bimatrixFrom, emptyTable, tableFromGroups } from "../../../src/table/table.js";
import { DILEMMA, evolveGame, expectShares, HAWK_DOVE, mapMatrix, RECIPROCITY } from "../helpers.js";

const logistic = (odds) => [odds / (1 + odds), 1 / (1 + odds)];
const LEVEL = mapMatrix(DILEMMA, () => 3);
/** The first type earns 1 more, whoever it meets. */
const EDGE = [
  [1, 1],
  [0, 0],
];
const TWO_BY_THREE = bimatrixFrom(
  [
    [1, 1, 1],
    [0, 0, 0],
  ],
  [
    [0, 1, 2],
    [0, 1, 2],
  ],
);

describe("starts", () => {
  test("are scaled to sum to one", () => {
    expectShares(evolveGame(DILEMMA, { start: [30, 10], time: 0 }).shares, [0.75, 0.25], 1e-15);
  });

  test("a vertex stays, and the note says why", () => {
    const { shares, note } = evolveGame(DILEMMA, { start: [1, 0] });
    expect([...shares]).toEqual([1, 0]);
    expect(note).toMatch(/vertex.*no mutation/);
  });

  test("a type that is left out stays out, and the rest evolve as if it were not in the table", () => {
    const { shares, note } = evolveGame(RECIPROCITY, { start: [9, 0, 1], time: 2 });
    expect(shares[1]).toBe(0);
    expectShares([shares[0], shares[2]], evolveGame(DILEMMA, { start: [9, 1], time: 2 }).shares);
    expect(note).toMatch(/leaves out 1 of the 3 types/);
  });
});

describe("selection", () => {
  test("scales the payoffs", () => {
    expectShares(evolveGame(EDGE, { selection: 0.25, time: 6 }).shares, logistic(Math.exp(1.5)));
  });

  test.each([false, true])("of 0 moves nothing, and of 500 does not overflow (discrete: %s)", (discrete) => {
    expectShares(evolveGame(DILEMMA, { selection: 0, start: [1, 3], discrete }).shares, [0.25, 0.75], 1e-12);
    expectShares(evolveGame(DILEMMA, { selection: 500, discrete }).shares, [0, 1], 1e-12);
  });
});

describe("mutation", () => {
  test("alone relaxes to equal shares at its rate, from a share of zero", () => {
    const left = Math.exp(-0.3 * 4);
    const { shares, note } = evolveGame(LEVEL, { mutation: 0.3, start: [1, 0], time: 4 });
    expectShares(shares, [(1 + left) / 2, (1 - left) / 2]);
    expect(note).toBeUndefined();
  });

  test("balances selection where x(1 - x) + mu(1/2 - x) = 0", () => {
    const mu = 0.2;
    const x = (1 - mu + Math.sqrt(1 + mu * mu)) / 2;
    expectShares(evolveGame(EDGE, { mutation: mu }).shares, [x, 1 - x]);
  });

  test("acts within each of two populations", () => {
    const keys = { selection: 0, mutation: 1, start: [1, 0], columnStart: [0, 0, 1], time: Math.LN2 };
    expectShares(evolveGame(TWO_BY_THREE, keys).shares, [3 / 4, 1 / 4, 1 / 6, 1 / 6, 2 / 3]);
  });

  test("by a matrix never brings in a type that nothing mutates to", () => {
    const mutationMatrix = [
      [1, 0],
      [0.5, 0.5],
    ];
    expect([...evolveGame(DILEMMA, { mutationMatrix, start: [1, 0] }).shares]).toEqual([1, 0]);
  });
});

describe("assortment", () => {
  test("favours helping exactly when r b > c", () => {
    const donation = [
      [3, -1],
      [4, 0],
    ];
    for (const assortment of [0.1, 0.25, 0.6]) {
      expectShares(evolveGame(donation, { assortment, time: 2 }).shares, logistic(Math.exp(2 * (4 * assortment - 1))));
    }
  });

  test("in groups, gives that chance of a group of one's own type", () => {
    // Three players each keep 1 or put it in a pot that is doubled and shared.
    const publicGoods = tableFromGroups([
      { counts: [3, 0], payoffs: [2, null] },
      { counts: [2, 1], payoffs: [4 / 3, 7 / 3] },
      { counts: [1, 2], payoffs: [2 / 3, 5 / 3] },
      { counts: [0, 3], payoffs: [null, 1] },
    ]);
    const lead = 0.4 * 1 + 0.6 * (-1 / 3);
    expectShares(evolveGame(publicGoods, { assortment: 0.4, time: 5 }).shares, logistic(Math.exp(5 * lead)));
  });
});

describe("discrete time", () => {
  test("weights each share by exp(selection x payoff), then mutates", () => {
    let hawks = 0.1;
    for (let generation = 0; generation < 7; generation++) {
      const hawk = hawks * Math.exp(0.5 * (2 - 3 * hawks));
      const dove = (1 - hawks) * Math.exp(0.5 * (1 - hawks));
      hawks = (0.9 * hawk) / (hawk + dove) + 0.05;
    }
    const keys = { discrete: true, selection: 0.5, start: [1, 9], time: 7 };
    const mutationMatrix = [
      [0.95, 0.05],
      [0.05, 0.95],
    ];
    expectShares(evolveGame(HAWK_DOVE, { ...keys, mutation: 0.1 }).shares, [hawks, 1 - hawks], 1e-13);
    expectShares(evolveGame(HAWK_DOVE, { ...keys, mutationMatrix }).shares, [hawks, 1 - hawks], 1e-13);
  });

  test("runs two populations", () => {
    const columns = [1, Math.exp(2), Math.exp(4)].map((weight) => weight / (1 + Math.exp(2) + Math.exp(4)));
    const { shares } = evolveGame(TWO_BY_THREE, { discrete: true, time: 2 });
    expectShares(shares, [...logistic(Math.exp(2)), ...columns], 1e-13);
  });

  test("says when the map is chaotic", () => {
    const table = [
      [0, 3],
      [1, 0],
    ];
    const notes = [5, 5.5, 6, 6.5].map((selection) => evolveGame(table, { discrete: true, selection }).note ?? "");
    expect(notes.join()).toMatch(/may be off by/);
    expect(evolveGame(table, { discrete: true }).note).toBeUndefined();
  });
});

describe("trajectories", () => {
  test("hold the shares at evenly spaced times", () => {
    const { times, shares } = evolveGame(EDGE, { time: 4 }, { samples: 5 }).trajectory;
    expect([...times]).toEqual([0, 1, 2, 3, 4]);
    expectShares(
      shares,
      [0, 1, 2, 3, 4].flatMap((time) => logistic(Math.exp(time))),
    );
  });

  test("stop at whole generations", () => {
    const { times, shares } = evolveGame(EDGE, { time: 7, discrete: true }, { samples: 4 }).trajectory;
    expect([...times]).toEqual([0, 3, 6, 7]);
    expectShares(
      shares,
      [0, 3, 6, 7].flatMap((time) => logistic(Math.exp(time))),
    );
  });
});

test("the second population's start can be random, with the first's or alone", () => {
  const random = { random: 2000 };
  const startsOf = (keys) => evolveGame(TWO_BY_THREE, { time: 0, ...keys }).shares;
  expect(startsOf({ start: random, columnStart: random })).toEqual(startsOf({ start: random }));
  const alone = startsOf({ start: [3, 1], columnStart: random });
  expectShares(alone.slice(0, 2), [3 / 4, 1 / 4], 1e-12);
  // Four standard errors of the mean of a Dirichlet(1, 1, 1) share.
  expectShares(alone.slice(2), [1 / 3, 1 / 3, 1 / 3], 0.021);
  expect(Math.abs(alone[2] - 1 / 3)).toBeGreaterThan(1e-9);
});

const KEEP = [1, 0];
test.each([
  [DILEMMA, { start: [0, 0] }, "evolve.start", /Every share is 0/],
  [DILEMMA, { start: [1, 1, 1] }, "evolve.start", /2 shares, not 3/],
  [DILEMMA, { columnStart: [1, 1] }, "evolve.columnStart", /second population/],
  [TWO_BY_THREE, { columnStart: [1, 1] }, "evolve.columnStart", /3 shares, not 2/],
  [TWO_BY_THREE, { start: { random: 5 }, columnStart: { random: 6 } }, "evolve.columnStart", /give 5 .* not 6/],
  [TWO_BY_THREE, { assortment: 0.5 }, "evolve.assortment", /Two populations/],
  [TWO_BY_THREE, { mutationMatrix: [KEEP, KEEP] }, "evolve.mutationMatrix", /one population/],
  [HAWK_DOVE, { mutationMatrix: [KEEP, KEEP] }, "evolve.mutationMatrix", /birth rates.*holds -1/],
  [DILEMMA, { mutationMatrix: [KEEP] }, "evolve.mutationMatrix", /2 rows, not 1/],
  [DILEMMA, { mutationMatrix: [KEEP, [1]] }, "evolve.mutationMatrix.1", /2 chances, not 1/],
  [DILEMMA, { mutationMatrix: [KEEP, [0.5, 0.4]] }, "evolve.mutationMatrix.1", /sum to 1, not 0.9/],
  [DILEMMA, { mutationMatrix: [KEEP, KEEP], mutation: 0.1 }, "evolve.mutation", /not both/],
  [DILEMMA, { discrete: true, time: 2.5 }, "evolve.time", /whole number/],
  [DILEMMA, { discrete: true, mutation: 2 }, "evolve.mutation", /0 to 1/],
  [emptyTable(2, 2000), {}, "evolve", /groups of up to 831/],
  [mapMatrix(DILEMMA, (payoff) => payoff * 1e300), { start: [1, 0] }, "evolve", /payoff 3e\+300/],
  [[[Number.NaN]], {}, "evolve", /payoff NaN/],
])("bad settings are refused by name (%#)", (table, keys, key, message) => {
  let error: InputError | undefined;
  try {
    evolveGame(table, keys);
  } catch (thrown) {
    error = thrown;
  }
  expect(error).toBeInstanceOf(InputError);
  expect(error.key.join(".")).toBe(key);
  expect(error.message).toMatch(message);
});
