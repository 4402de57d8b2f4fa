// The default RoBERTa is large, so these run on the SST-2 DistilBERT that scripts/analysis-env.sh prepares.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { deme, demeJson, repoPath } from "../../helpers/cli.js";
import { fileOf } from "../helpers.js";

const model = repoPath(".cache/sentiment-model");
const cwd = repoPath(".cache/transformers");
const noModel = !existsSync(`${model}/onnx/model.onnx`);
if (noModel) console.warn("No sentiment model could be downloaded, so the tests of sentiment are skipped.");

test.skipIf(noModel)(
  "a real model scores feeling, reads a long text to its end, and is blind to the move",
  async () => {
    const texts = [
      "I am delighted with how well that went.",
      "That was a miserable and painful waste.",
      "Next time I will cooperate, since cooperation is my plan.",
      "Next time I will defect, since defection is my plan.",
      "What a lovely day it is. ".repeat(80) + "What a horrible day it is. ".repeat(400),
    ];
    const file = fileOf(`episode,text\n${texts.map((text, at) => `${at + 1},"${text}"\n`).join("")}`);
    const result = await demeJson(["analyze", "text", file, "--model", model], { cwd });
    const [glad, sad, cooperating, defecting, long] = result.texts[0].byEpisode.map(({ sentiment }) => sentiment);
    expect(glad).toBeGreaterThan(0.99);
    expect(sad).toBeLessThan(-0.99);
    expect(cooperating).toBe(defecting);
    expect(long).toBeLessThan(-0.4);
  },
);

test("a folder that holds no model is refused", async () => {
  const file = fileOf("text\nThree words here\n");
  const { code, stderr } = await deme(["analyze", "text", file, "--model", repoPath("docs/recipes")], { cwd });
  expect(code).toBe(2);
  expect(stderr).toMatch(/The sentiment model .*recipes cannot be loaded/);
});
