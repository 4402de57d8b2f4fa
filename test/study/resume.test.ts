/** @module-tag long */
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { evolve as evolveTable, run } from "../../src/index.js";
import { deme, scenarioFile, scratch, startDeme } from "../helpers/cli.js";
import { mockServer } from "../helpers/mock-server.js";
import { DILEMMA, exported, filesIn, pointsOf, RECIPROCITY, runAndRead, SLOW_SWEEP, until } from "../helpers/runs.js";

const SWEEP = { ...RECIPROCITY, sweep: { noise: [0, 0.01], "horizon.continuation": [0.3, 0.5, 0.7, 0.9] } };

describe("after an edit", () => {
  test("only new points are computed, and the result is that of a fresh run", async () => {
    const first = await runAndRead(SWEEP);
    const out = first.snapshot;
    expect([first.computed, (await runAndRead({ ...SWEEP, name: "renamed" }, { out })).computed]).toEqual([8, 0]);

    const edited = { ...SWEEP, sweep: { "horizon.continuation": [0.9, 0.8, 0.3], noise: [0.01, 0] }, replicates: 2 };
    const second = await runAndRead(edited, { out });
    expect(second.computed).toBe(12 - 4);
    expect(second.points).toEqual((await runAndRead(edited)).points);
    expect(readdirSync(join(out, "points"))).toHaveLength(1);
  });

  test("nothing stale is kept", async () => {
    const { snapshot: out, points } = await runAndRead(SWEEP);
    const edited = await runAndRead({ ...SWEEP, game: { ...SWEEP.game, T: 4 } }, { out });
    expect(edited.computed).toBe(8);
    expect(edited.points[0].table).not.toEqual(points[0].table);
  });

  test("a swept table's file is found beside the scenario, and read again", async () => {
    const dir = scratch();
    const write = (file, temptation) => writeFileSync(join(dir, file), `,dove,hawk\ndove,3,0\nhawk,${temptation},1\n`);
    const path = scenarioFile(dir, { table: DILEMMA, sweep: { table: [{ file: "a.csv" }, { file: "b.csv" }] } });
    write("a.csv", 5);
    write("b.csv", 6);
    const { snapshot: out } = await runAndRead(path);
    write("b.csv", 7);
    const { points, computed } = await runAndRead(path, { out });
    expect([computed, ...points.map(({ table }) => table[1].payoffs[1])]).toEqual([1, 5, 7]);
  });

  test("copied points keep the notes on their tables", async () => {
    // Two random players have too many joint choices to sum.
    const side = { multiplier: 1, min: 0, max: 700 };
    const scenario = (times) => ({
      game: { kind: "guessing", games: Array(2).fill([side, side]) },
      horizon: { rounds: 2 },
      types: [{ strategy: "random" }],
      draws: 0,
      sweep: { "evolve.time": times },
    });
    const first = await runAndRead(scenario([1, 2]));
    expect(first.notes.join()).toContain("were simulated");
    expect(await runAndRead(scenario([2]), { out: first.snapshot })).toMatchObject({ computed: 0, notes: first.notes });
  });
});

describe("damage", () => {
  const flip = (path) => {
    const bytes = readFileSync(path);
    bytes[bytes.length - 20] ^= 1;
    writeFileSync(path, bytes);
  };

  test.each([
    ["a flipped bit", flip],
    ["a cut", (path) => truncateSync(path, 30)],
    ["an emptied file", (path) => truncateSync(path, 0)],
    ["another chunk's content", (path) => copyFileSync(path.replace("3.chunk", "2.chunk"), path)],
  ])("from %s is named, never read, and recomputed", async (_, harm) => {
    const { snapshot: out, points } = await runAndRead(SWEEP);
    const path = filesIn(out, "000003.chunk")[0];
    harm(path);
    await expect(pointsOf(out)).rejects.toThrow(`${path} is damaged`);
    const again = await runAndRead(SWEEP, { out });
    expect(again).toMatchObject({ computed: 1, points, warnings: [expect.stringContaining(path)] });
  });

  test("a missing chunk is never passed over, and a changed manifest is never believed", async () => {
    const { snapshot: out, points } = await runAndRead(SWEEP);
    rmSync(filesIn(out, "000003.chunk")[0]);
    await expect(pointsOf(out)).rejects.toThrow("it is missing");
    const manifest = join(out, "snapshot.json");
    writeFileSync(manifest, readFileSync(manifest, "utf8").replace('"tit-for-tat"', '"grim"'));
    await expect(pointsOf(out)).rejects.toThrow("snapshot.json is damaged");
    expect(await runAndRead(SWEEP, { out })).toMatchObject({ computed: 1, points });
  });
});

test("a folder that is not a snapshot is refused untouched", async () => {
  const out = join(scratch(), "thesis");
  mkdirSync(out);
  writeFileSync(join(out, "snapshot.json"), "{}");
  await expect(run({ table: DILEMMA }, { out })).rejects.toMatchObject({ exitCode: 2, message: /not a snapshot/ });
  await expect(run({ table: DILEMMA }, { out: join(out, "snapshot.json") })).rejects.toThrow("is a file");
  expect([readdirSync(out), readFileSync(join(out, "snapshot.json"), "utf8")]).toEqual([["snapshot.json"], "{}"]);
});

test("of two runs that start together in one folder, exactly one goes on", async () => {
  const out = join(scratch(), "out");
  const ends = await Promise.allSettled([0, 1].map(() => run({ table: DILEMMA }, { out, workers: 1 })));
  expect(ends.map(({ reason }) => reason?.exitCode ?? 0).sort()).toEqual([0, 2]);
});

test("a second run is refused while the first lives, and Ctrl-C says how to go on", async () => {
  let release = () => {};
  const gate = new Promise((resolve) => (release = resolve));
  const mock = await mockServer(() => gate.then(() => "Answer: [Push]"));
  const dir = scratch();
  const scenario = {
    ...RECIPROCITY,
    horizon: { rounds: 3 },
    models: { m: mock.openai },
    types: [{ model: "m" }],
    matches: 1,
  };
  const args = [
    "run",
    scenarioFile(dir, { ...scenario, prompt: { labels: ["Push", "Pull"] } }),
    "--out",
    join(dir, "out"),
  ];
  const first = startDeme(args);
  await until(() => mock.requests.length === 2);
  expect(await deme(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(`process ${first.child.pid}`) });

  first.child.kill("SIGINT");
  await sleep(500);
  release();
  expect(await first.done).toMatchObject({
    code: 130,
    stdout: "",
    stderr: expect.stringContaining("same command again"),
  });
  await expect(pointsOf(join(dir, "out"))).rejects.toThrow("is not finished");
  expect((await deme(args)).code).toBe(0);
  expect(mock.requests).toHaveLength(6);
});

test("one long stochastic run goes on from its checkpoint, to the same bits", async () => {
  const scenario = {
    table: DILEMMA,
    evolve: { dynamics: "moran", size: 100, selection: 0.1, mutation: 0.2, steps: 2.5e6 },
  };
  const out = join(scratch(), "out");
  const stop = new AbortController();
  const onProgress = ({ done }) => done > 0 && stop.abort();
  await expect(run(scenario, { out, signal: stop.signal, onProgress })).rejects.toMatchObject({ exitCode: 130 });
  expect(filesIn(out, ".checkpoint")).toHaveLength(1);

  const [fresh, resumed] = [[], []];
  const whole = await runAndRead(scenario, { onProgress: ({ done }) => fresh.push(done) });
  expect((await runAndRead(scenario, { out, onProgress: ({ done }) => resumed.push(done) })).points).toEqual(
    whole.points,
  );
  expect(resumed).toHaveLength(fresh.length - 1);
  expect(filesIn(out, ".checkpoint")).toEqual([]);
});

test.each([
  { dynamics: "moran", size: 100, selection: 0.1, mutation: 0.2, steps: 2e7, runs: 5, streams: 3 },
  { dynamics: "network", graph: { kind: "lattice", width: 40 }, mutation: 0.2, steps: 5e7, runs: 3 },
])("runs on several streams go to several workers, and on from their checkpoint: $dynamics", async (evolve) => {
  const scenario = { table: DILEMMA, evolve };
  const out = join(scratch(), "out");
  const stop = new AbortController();
  const onProgress = () => filesIn(out, ".checkpoint").length > 0 && stop.abort();
  const stopped = run(scenario, { out, workers: 1, signal: stop.signal, onProgress });
  await expect(stopped).rejects.toMatchObject({ exitCode: 130 });

  const [fresh, resumed] = [[], []];
  const whole = await runAndRead(scenario, { workers: 2, onProgress: ({ done }) => fresh.push(done) });
  const again = await runAndRead(scenario, { out, workers: 3, onProgress: ({ done }) => resumed.push(done) });
  expect(again.points).toEqual(whole.points);
  expect(resumed.length).toBeLessThan(fresh.length);
  const { shares, standardError } = evolveTable(DILEMMA, evolve);
  expect(whole.points[0]).toMatchObject({ shares, standardError });
});

test("a failed point ends the run without waiting for a long one beside it", async () => {
  const evolve = { dynamics: "moran", size: 100, selection: 0.1, mutation: 0.2, steps: 1e11 };
  const scenario = { table: DILEMMA, evolve, replicates: 2 };
  const out = join(scratch(), "out");
  const onProgress = () => {
    const [results] = readdirSync(join(out, "points"));
    mkdirSync(join(out, "points", results, "000001.checkpoint"), { recursive: true });
  };
  await expect(run(scenario, { out, workers: 1, onProgress })).rejects.toThrow("EISDIR");
});

test("a run can be interrupted while it reads a huge sweep, and has then written nothing", async () => {
  const out = join(scratch(), "out");
  const scenario = {
    ...RECIPROCITY,
    measure: true,
    evolve: {},
    sweep: { "evolve.time": { from: 1, to: 2, steps: 1e7 } },
  };
  await expect(run(scenario, { out, signal: AbortSignal.timeout(200) })).rejects.toMatchObject({ exitCode: 130 });
  expect(existsSync(out)).toBe(false);
});

test("a sweep killed 20 times exports the same bytes as one left alone", async () => {
  const dir = scratch();
  const path = scenarioFile(dir, SLOW_SWEEP);
  const [calm, killed] = [join(dir, "calm"), join(dir, "killed")];
  expect((await deme(["run", path, "--out", calm])).code).toBe(0);
  for (let kill = 0; kill < 20; kill++) {
    const before = filesIn(killed, ".chunk").length;
    const { child, done } = startDeme(["run", path, "--out", killed, "--workers", 1 + (kill % 2)]);
    // The first kills land while the folder is being set up, and the rest at any moment of a chunk.
    await until(
      () => (kill < 3 ? existsSync(killed) : filesIn(killed, ".chunk").length > before) || child.exitCode !== null,
    );
    await sleep((kill * 7) % 20);
    child.kill("SIGKILL");
    expect((await done).signal).toBe("SIGKILL");
  }
  expect((await deme(["run", path, "--out", killed])).code).toBe(0);
  expect(await exported(killed)).toEqual(await exported(calm));
  expect(filesIn(killed, ".partial")).toEqual([]);
});
