// How soon a million-point snapshot shows its first view, served by `deme view` and opened as report.html.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { run } from "../dist/index.js";
import { launchChromium } from "../scripts/chromium.mjs";
import { packagePath } from "../src/support/package.js";
import { against, duration, printTable } from "./measure.js";

const SIDE = 1_000;
const TARGET_SECONDS = 2;

const scenario = {
  name: "million",
  game: { kind: "prisoners-dilemma" },
  horizon: { continuation: 0.9 },
  types: [{ strategy: ["always-defect", "always-cooperate", "tit-for-tat", "win-stay-lose-shift"] }],
  sweep: {
    "game.T": { from: 8.5, to: 15, steps: SIDE },
    "horizon.continuation": { from: 0.05, to: 0.99, steps: SIDE },
  },
};

const out = mkdtempSync(join(tmpdir(), "deme-"));
const browser = await launchChromium();

/** Seconds from asking for the address until the phase map is on screen, and until it answers the keyboard. */
async function timeTo(view: string, address: () => Promise<string>): Promise<Record<string, string>> {
  const page = await browser.newPage();
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  await page.goto(await address(), { waitUntil: "commit" });
  await page.locator('[data-figure="phase-map"] svg').waitFor();
  const shown = seconds();
  await page.locator('[data-figure="phase-map"] svg[tabindex]').waitFor();
  const live = seconds();
  await page.close();
  return {
    view,
    "first view": duration(shown),
    interactive: duration(live),
    [`${TARGET_SECONDS} s over first view`]: against(TARGET_SECONDS / shown, 1),
  };
}

try {
  await run(scenario, { out });
  const report = join(out, "report.html");
  const megabytes = (statSync(report).size / 1e6).toFixed(1);
  const rows = [await timeTo(`report.html (${megabytes} MB)`, async () => pathToFileURL(report).href)];

  let stop = (): boolean => false;
  const serve = async (): Promise<string> => {
    const server = spawn(process.execPath, [packagePath("dist/cli/main.js"), "view", out]);
    stop = () => server.kill();
    return String((await once(server.stdout, "data", { signal: AbortSignal.timeout(120_000) }))[0]).trim();
  };
  rows.push(await timeTo("deme view, from its start", serve).finally(() => stop()));
  printTable(`The explorer on ${(SIDE * SIDE).toLocaleString("en-US")} points`, rows);
} finally {
  await browser.close();
  rmSync(out, { recursive: true, force: true });
}
