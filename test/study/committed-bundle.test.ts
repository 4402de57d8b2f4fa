// The bundle's replies are keyed by their prompts, so this fails if a released prompt, key or format ever changes.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { demeJson, repoPath, scratch } from "../helpers/cli.js";

/** The last digits of `exp` and `log` may differ between versions of Node. */
const nearly = (_, value) => (typeof value === "number" ? expect.closeTo(value, 9) : value);

test("the real model's bundle replays to the points that were recorded with it", async () => {
  const recorded = JSON.parse(readFileSync(repoPath("test/study/fixtures/smollm2.json"), "utf8"), nearly);
  const result = await demeJson(["run", repoPath("snapshots/smollm2.deme"), "--out", scratch()]);
  expect(result.types).toHaveLength(4);
  expect(result).toMatchObject(recorded);
  expect(result.usage).toMatchObject({ calls: 0, cached: 32 + result.usage.invalid });
});
