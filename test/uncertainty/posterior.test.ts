import { describe, expect, test } from "vitest";
import { evolveSchema } from "../../src/dynamics/registry.js";
import { exactEstimator } from "../../src/estimation/estimator.js";
import { bimatrixFrom, tableFromMatrix } from "../../src/table/table.js";
import { summarisePosterior } from "../../src/uncertainty/posterior.js";
import { evolveGame } from "../dynamics/helpers.js";
import { close } from "../estimation/setups.js";

const REPLICATOR = evolveSchema.parse({});

/** An estimator whose draws are these matrices in turn. The first is its estimate. */
function cycling(matrices, span = 10) {
  const tables = matrices.map(tableFromMatrix);
  const sampler = () => {
    let next = 0;
    return () => tables[next++ % tables.length];
  };
  return { ...exactEstimator(tables[0]), uncertain: true, span, sampler };
}

/** Each type earns its own constant, whoever it meets. */
const flat = (...payoffs) => payoffs.map((payoff) => payoffs.map(() => payoff));
const times = (count, matrix) => new Array(count).fill(matrix);
const judged = (matrices, options = {}, spec = REPLICATOR) =>
  summarisePosterior(cycling(matrices), spec, { draws: matrices.length, seed: "1", ...options });

describe("verdicts", () => {
  test("a winner must lead alone in 95% of draws, counting one more miss", () => {
    const won = judged([...times(96, flat(2, 1, 0)), ...times(4, flat(1, 2, 0))]);
    expect([Array.from(won.lead), won.verdict]).toEqual([[0.96, 0.04, 0], { kind: "winner", types: [0] }]);
    const open = judged([...times(5, flat(2, 1, 0)), ...times(95, flat(1, 2, 0))]);
    expect(open.verdict).toEqual({ kind: "undecided", types: [1, 0] });
    expect(judged(times(10, flat(2, 1))).verdict).toEqual({ kind: "undecided", types: [0] });
  });

  test("a stricter confidence withholds it", () => {
    const matrices = [...times(98, flat(2, 1)), ...times(2, flat(1, 2))];
    expect(judged(matrices, { confidence: 0.99 })).toMatchObject({ confidence: 0.99, verdict: { kind: "undecided" } });
  });

  test("contenders hold 95% of the lead between them", () => {
    const matrices = [...times(30, flat(1, 0, 0, 0)), ...times(67, flat(0, 0, 1, 0)), ...times(3, flat(0, 1, 0, 0))];
    expect(judged(matrices).verdict).toEqual({ kind: "undecided", types: [2, 0] });
  });

  test("a neutral set ties and splits its draws, though one member ends larger", () => {
    // The first two earn alike among themselves, but the first does better while the third lasts.
    const { lead, verdict, ahead } = judged(
      times(40, [
        [3, 3, 2],
        [3, 3, 1],
        [0, 0, 0],
      ]),
    );
    expect([Array.from(lead), verdict]).toEqual([[0.5, 0.5, 0], { kind: "tie", types: [0, 1] }]);
    expect(Array.from(ahead)).toEqual([0.5, 1, 1, 0, 0.5, 1, 0, 0, 0.5]);
  });

  test("payoffs within the margin are a tie, even though each draw has a takeover", () => {
    const matrices = [...times(25, flat(3.1, 3, 0)), ...times(25, flat(3, 3.1, 0))];
    expect(judged(matrices).verdict).toEqual({ kind: "tie", types: [0, 1] });
    expect(judged(matrices, { margin: 0.005 }).verdict.kind).toBe("undecided");
  });

  test("a toss-up between two strict equilibria is no tie", () => {
    const matrices = [
      ...times(25, [
        [3.1, 0],
        [0, 3],
      ]),
      ...times(25, [
        [3, 0],
        [0, 3.1],
      ]),
    ];
    expect(judged(matrices).verdict.kind).toBe("undecided");
  });

  test("a type that is level but hardly ever leads is no part of a tie", () => {
    const matrices = [...times(25, flat(3.1, 3.05, 3)), ...times(25, flat(3.05, 3.1, 3))];
    expect(judged(matrices).verdict).toEqual({ kind: "tie", types: [0, 1] });
  });

  test("a cycle has no winner, though one type ends largest in every draw", () => {
    const matrices = times(40, [
      [0, -1, 1],
      [1, 0, -1],
      [-1, 1, 0],
    ]);
    const { lead, verdict, note } = judged(matrices, {}, evolveSchema.parse({ start: [8, 1, 1] }));
    expect([Math.max(...lead), verdict.kind, verdict.types.length]).toEqual([1, "undecided", 3]);
    expect(note).toContain("cycles");
  });

  test("an even mix is a tie", () => {
    const matrices = [
      ...times(25, [
        [0, 3.01],
        [3, 0],
      ]),
      ...times(25, [
        [0, 3],
        [3.01, 0],
      ]),
    ];
    expect(judged(matrices).verdict).toEqual({ kind: "tie", types: [0, 1] });
  });
});

describe("intervals", () => {
  test("follow the logistic curves of the extreme draws, for types and for groups", () => {
    const matrices = Array.from({ length: 99 }, (_, i) => flat((((i + 49) % 99) + 1) / 100, 0, 0));
    const options = { samples: 3, groups: [[1, 2]] };
    const { payoffs, shares, trajectory } = judged(matrices, options, evolveSchema.parse({ time: 2 }));
    const share = (gain, time) => 1 / (1 + 2 * Math.exp(-gain * time));
    expect([payoffs.low[0], payoffs.high[0]]).toEqual([0.05, 0.95]);
    expect([shares.low[0], shares.high[0]]).toEqual(close([share(0.05, 2), share(0.95, 2)], 6));
    expect([trajectory.low[3], trajectory.high[3]]).toEqual(close([share(0.05, 1), share(0.95, 1)], 6));
    expect(Array.from(trajectory.groups[0].low)).toEqual(
      close(
        [0, 1, 2].map((time) => 1 - share(0.95, time)),
        6,
      ),
    );
  });
});

describe("other dynamics", () => {
  const population = { size: 30, selection: 2 };

  test.each([
    { dynamics: "small-mutation", ...population },
    { dynamics: "alpha-rank", ...population },
    ...["fermi", "moran", "wright-fisher"].map((dynamics) => ({
      dynamics,
      ...population,
      mutation: 0.01,
      steps: 2000,
      runs: 2,
    })),
  ])("$dynamics carries the draws through", (keys) => {
    const matrices = [...times(30, flat(2, 0)), ...times(10, flat(0, 2))];
    const { lead, verdict } = judged(matrices, { samples: 5 }, evolveSchema.parse(keys));
    expect([Array.from(lead), verdict.kind]).toEqual([[0.75, 0.25], "undecided"]);
  });

  test("slow draws are fewer, then have fewer runs, and say so", () => {
    const keys = { dynamics: "wright-fisher", ...population, mutation: 0.01, steps: 100 };
    const assessed = (seconds, runs) => {
      const source = { ...cycling([flat(2, 0)]), drawWork: seconds * 1e9 };
      return summarisePosterior(source, evolveSchema.parse({ ...keys, runs }), { draws: 1000, seed: "1" });
    };
    expect(assessed(0.01, 1)).not.toHaveProperty("note");
    expect(assessed(0.299, 10)).toMatchObject({ draws: 200, note: expect.stringContaining("200 of the 1000 draws") });
    expect(assessed(100, 1)).toMatchObject({ draws: 38, verdict: { kind: "winner" } });
    expect(assessed(1.3, 10).note).toContain("5 of the 10 runs");
  });

  test("two populations have nothing to draw", () => {
    const source = exactEstimator(bimatrixFrom([[1]], [[1]]));
    expect(() => summarisePosterior(source, REPLICATOR, { draws: 5, seed: "1" })).toThrow(
      expect.objectContaining({ exitCode: 2 }),
    );
  });
});

describe("noisy simulations", () => {
  // The first two do best among their own kind, and the third loses to both. Every run ends with one of the two.
  const game = (first) => [
    [first, 0, 5],
    [0, 1, 5],
    [-9, -9, -9],
  ];
  const keys = { dynamics: "fermi", size: 12, selection: 2, mutation: 0, steps: 1e6, burnIn: 1e5, runs: 5 };
  const spec = evolveSchema.parse(keys);

  test("a type that dies out in every run shares no lead, and noise gives neither a winner nor a tie", () => {
    const { lead, verdict, note } = judged(times(200, game(1)), {}, spec);
    expect(lead[2]).toBe(0);
    // By symmetry a half, here within four binomial errors.
    expect(Math.abs(lead[0] - 0.5)).toBeLessThan(4 * Math.sqrt(0.25 / 200));
    expect(verdict.kind).toBe("undecided");
    expect(note).toContain("More evolve.runs");
    for (let seed = 0; seed < 20; seed++) expect(evolveGame(game(1), keys, {}, `${seed}`).leaders).toEqual([0, 1]);
  });

  test("the lead is the chance of winning most of the runs", () => {
    const chance = evolveGame(game(1.4), { ...keys, runs: 4000 }).extras.firstFixation.share[0];
    const most = chance ** 5 + 5 * chance ** 4 * (1 - chance) + 10 * chance ** 3 * (1 - chance) ** 2;
    expect(Math.abs(judged(times(400, game(1.4)), {}, spec).lead[0] - most)).toBeLessThan(0.07);
  });
});
