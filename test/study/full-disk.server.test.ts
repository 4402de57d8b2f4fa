import { spawnSync } from "node:child_process";
import { mkdtempSync, rmdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { deme, demeJson, scenarioFile, scratch } from "../helpers/cli.js";
import { mockServer } from "../helpers/mock-server.js";
import { filesIn, RECIPROCITY } from "../helpers/runs.js";

/** A real file system of this size, which can be given more room. */
function smallDisk(size, skip) {
  const dir = mkdtempSync(join(tmpdir(), "deme-disk-"));
  const mount = (options) => spawnSync("mount", ["-t", "tmpfs", "-o", options, "tmpfs", dir]).status === 0;
  onTestFinished(() => {
    spawnSync("umount", [dir]);
    rmdirSync(dir);
  });
  if (!mount(`size=${size}`)) skip("mounting a small disk needs root");
  return { out: join(dir, "out"), grow: () => mount("remount,size=200m") };
}

test("a disk that fills with results stops the run, which goes on once there is room", async ({ skip }) => {
  const { out, grow } = smallDisk("1m", skip);
  const path = scenarioFile(scratch(), { ...RECIPROCITY, sweep: { noise: { from: 0, to: 0.5, steps: 800 } } });
  expect(await deme(["run", path, "--out", out])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("No space is left"),
  });
  expect(filesIn(out, ".chunk").length).toBeGreaterThan(0);
  expect(filesIn(out, ".partial")).toEqual([]);
  grow();
  const resumed = await demeJson(["run", path, "--out", out]);
  expect(resumed).toEqual(await demeJson(["run", path, "--out", join(scratch(), "out")]));
});

test("a disk that fills with replies stops the run, and only those in flight are asked for again", async ({ skip }) => {
  const { out, grow } = smallDisk("1m", skip);
  const mock = await mockServer(() => `${"Thinking it over. ".repeat(1000)}\nAnswer: [Push]`);
  const path = scenarioFile(scratch(), {
    game: RECIPROCITY.game,
    models: { m: { ...mock.openai, concurrency: 2 } },
    types: [{ model: "m" }],
    prompt: { labels: ["Push", "Pull"] },
    matches: 100,
  });
  expect(await deme(["run", path, "--out", out])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("Is the disk full?"),
  });
  grow();
  const { usage } = await demeJson(["run", path, "--out", out]);
  expect([usage.cached > 10, usage.calls + usage.cached]).toEqual([true, 100]);
  expect(mock.requests.length).toBeLessThanOrEqual(100 + 2);
});
