import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { fileOf } from "../analysis/helpers.js";
import { deme, demeJson, scratch } from "../helpers/cli.js";
import { analyzed, demeHere } from "../helpers/in-process.js";
import { runStudy } from "../helpers/planted-study.js";
import { dataPath, noData } from "../helpers/shared.js";

test("depth prints tau, logLikelihood and levels for a file of responses", async () => {
  const file = fileOf("response\n99\n98\n97\n");
  const { tau, logLikelihood, levels } = await demeJson([
    "analyze",
    "depth",
    file,
    "--game",
    "beauty-contest",
    "--p",
    "2/3",
  ]);
  expect([tau, levels]).toEqual([0, [1, 0, 0, 0, 0, 0]]);
  expect(logLikelihood).toBeCloseTo(-3 * Math.log(101), 9);
});

test("depth takes each swept game from the snapshot", async () => {
  const scenario = (server) => ({
    name: "beauty",
    game: { kind: "beauty-contest" },
    models: { m: server.openai },
    types: [{ model: "m" }],
    measure: { trials: 6 },
    sweep: { "game.p": [0.5, 2 / 3] },
  });
  const { snapshot, remove } = await runStudy(
    scenario,
    ({ prompt }) => `Answer: [${prompt.includes("2/3") ? 22 : 25}]`,
  );
  onTestFinished(remove);
  const { groups } = await analyzed("depth", snapshot);
  // 25 is one step from 50 at p = 1/2, and 22 is two steps at p = 2/3.
  expect(groups.map(({ levels, responses }) => [levels.findIndex((share) => share > 0.99), responses])).toEqual([
    [1, 6],
    [2, 6],
  ]);
});

test.skipIf(noData)("Sun's success rates of 92.2, 51.8 and 60.1% come out of the raw rounds", async () => {
  const folder = dataPath("sun/Experiment4");
  const { groups } = await analyzed(
    ...["compare", ...readdirSync(folder).map((name) => join(folder, name)), "--by", "reasoning_mode"],
    ...["--event", "answer1=J,answer2=J", "--event", "game_type=BoS,answer1=F,answer2=F"],
    ...["--cluster", "file", "--weight", "clusters"],
  );
  const rates = Object.fromEntries(groups.map(({ label, mean }) => [label, (100 * mean).toFixed(1)]));
  expect(rates).toEqual({ baseline: "92.2", cot: "51.8", scot: "60.1" });
});

describe("on a run in which the model alone decides cooperation", async () => {
  const study = await runStudy();
  afterAll(() => study.remove());

  test("drivers names the model, and an export gives the same answer as its snapshot", async () => {
    const result = await analyzed("drivers", study.snapshot);
    expect(result.drivers.map(({ factor }) => factor).sort()).toEqual(["model", "partners", "reasoning"]);
    expect(result.drivers[0]).toMatchObject({ factor: "model", share: expect.toSatisfy((share) => share > 0.8) });
    const file = join(study.dir, "rounds.csv");
    await demeHere(["export", study.snapshot, "--table", "rounds", "--text", "--out", file]);
    expect(await analyzed("drivers", file)).toEqual(result);
  });

  test("compare prints the groups with the game's baselines", async () => {
    const { stdout } = await demeHere(["analyze", "compare", study.snapshot, "--by", "model"]);
    expect(stdout).toMatch(/^kind +28 +0\.[89]\d\d /m);
    expect(stdout).toMatch(/cooperation can hold +0\.400/);
    expect(stdout).toMatch(/People.* 0\.400 to 0\.600/);
  });

  test("by default the ANOVA takes types apart into their factors", async () => {
    const { terms } = (await analyzed("compare", study.snapshot)).anova;
    const significant = terms.map(({ factors, p }) => [factors.join(), p < 0.001]);
    expect(significant).toEqual([
      ["model", true],
      ["reasoning", false],
      ["model,reasoning", false],
    ]);
  });

  test("the report has the analyses that apply", () => {
    const html = readFileSync(join(study.snapshot, "report.html"), "utf8");
    const packed = html.matchAll(/type="application\/gzip"[^>]*>([^<]+)/g);
    const page = Array.from(packed, ([, data]) => gunzipSync(Buffer.from(data, "base64"))).join();
    const titles = ["Comparison of cooperation", "Drivers of cooperation", "Text: reflection", "Depth of reasoning"];
    expect(titles.map((title) => page.includes(title))).toEqual([true, true, true, false]);
  });

  test("without its optional package, text says how to get sentiment and still counts words", async () => {
    const { code, stdout, stderr } = await deme(["analyze", "text", study.snapshot, "--json"], { cwd: scratch() });
    expect(code).toBe(0);
    expect(stderr).toContain("npm install @huggingface/transformers");
    const { texts } = JSON.parse(stdout);
    expect(texts.map(({ column }) => column)).toEqual(["reflection", "reply"]);
    expect(texts[1].correlations.find(({ of }) => of === "fairness").r).toBeCloseTo(1, 9);
  });

  test("an analysis that does not apply exits 2 with the reason", async () => {
    const { code, stderr } = await demeHere(["analyze", "depth", study.snapshot]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("This one is prisoners-dilemma")]);
  });
});
