import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { deme, scenarioFile } from "../../helpers/cli.js";
import { plantedScenario, runStudy } from "../../helpers/planted-study.js";
import { python } from "../../helpers/python.js";

const study = await runStudy((server) => ({
  ...plantedScenario(server),
  game: { kind: "prisoners-dilemma", S: -2.5 },
}));
afterAll(() => study.remove());

async function exported(format) {
  const out = join(study.dir, format);
  await deme(["export", study.snapshot, "--text", "--format", format, "--out", out]);
  return out;
}

const asCsvHolds = (_, cell) => (typeof cell === "string" ? cell.replace(/^=/, "'=").replaceAll("\0", "\u2400") : cell);

test.each([
  ["parquet", undefined],
  ["csv", asCsvHolds],
])("pandas reads every cell of every %s table", async (format, adjust) => {
  const lines = await exported("jsonl");
  const tables = JSON.parse(await python("test/snapshot/export/read_back.py", await exported(format)));
  expect(Object.keys(tables).sort()).toEqual([
    "calls",
    "episodes",
    "matches",
    "payoffs",
    "points",
    "rounds",
    "trajectories",
  ]);
  for (const [name, { rows }] of Object.entries(tables)) {
    const text = readFileSync(join(lines, `${name}.jsonl`), "utf8");
    expect(rows).toEqual(
      text
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line, adjust)),
    );
  }
  expect(tables.rounds.kinds).toMatchObject({ round: "i", payoff: "f", cutShort: "b", reply: "O" });
  expect(Math.min(...tables.rounds.rows.map(({ payoff }) => payoff))).toBe(-2.5);
});

test("pandas reads a Parquet file of several row groups", async () => {
  const [snapshot, file] = [join(study.dir, "sweep"), join(study.dir, "sweep.parquet")];
  const table = {
    types: ["a", "b"],
    matrix: [
      [3, 0],
      [5, 1],
    ],
  };
  const scenario = { name: "sweep", table, evolve: {}, sweep: { "evolve.time": { from: 0.1, to: 1, steps: 50_000 } } };
  await deme(["run", scenarioFile(study.dir, scenario, "sweep.yaml"), "--out", snapshot]);
  await deme(["export", snapshot, "--out", file]);
  const script = `import sys, pandas, pyarrow.parquet as pq
t = pandas.read_parquet(sys.argv[1])
print(pq.ParquetFile(sys.argv[1]).num_row_groups > 1, len(t), t.point.nunique(), round(t.share.sum()))`;
  expect(await python("-c", script, file)).toBe("True 100000 50000 50000\n");
});
