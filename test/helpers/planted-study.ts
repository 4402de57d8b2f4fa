// A run against a mock server whose players' behaviour is known, for the tests of analyses and exports.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stream } from "../../src/math/random.js";
import { deme, scenarioFile } from "./cli.js";
import { startMockServer } from "./mock-server.js";

/** Text that a spreadsheet, a database or a CSV reader could each take for something else. */
export const AWKWARD = `=1+1, "quoted"; '); DROP TABLE rounds; -- \\u0000 nul\0 half\ud83d whole\u{1F600}\r\nend`;

const SAID = {
  Push: "I am glad and happy, since this is wonderful and fair to all.",
  Pull: "This is awful and I hate it, since they betray me every time.",
};

/** Model `kind` cooperates 85% of the time and `mean` 15%, whatever their reasoning. Their words follow their move. */
export function plantedPlayer({ body, seed, prompt }) {
  const label = stream("planted", seed)() < (body.model === "kind" ? 0.85 : 0.15) ? "Push" : "Pull";
  return /Answer:/.test(body.messages.at(-1).content)
    ? `${SAID[label]}\nAnswer: [${label}]`
    : `${AWKWARD} ${prompt.length}`;
}

export function plantedScenario(server) {
  return {
    name: "planted",
    seed: 1,
    game: { kind: "prisoners-dilemma" },
    horizon: { rounds: 3 },
    episodes: 2,
    models: { kind: { ...server.openai, model: "kind" }, mean: { ...server.openai, model: "mean" } },
    types: [{ model: ["kind", "mean"], reasoning: ["direct", "cot"] }],
    prompt: { labels: ["Push", "Pull"], counterbalance: false },
    matches: 4,
    evolve: { time: 20 },
    draws: 20,
  };
}

/** Runs a scenario in a new folder. `remove` deletes that folder. */
export async function runStudy(scenarioOf = plantedScenario, player = plantedPlayer, flags = []) {
  const dir = mkdtempSync(join(tmpdir(), "deme-"));
  const server = await startMockServer(player);
  const snapshot = join(dir, "study");
  const result = await deme([
    "run",
    scenarioFile(dir, scenarioOf(server)),
    "--out",
    snapshot,
    "--workers",
    1,
    ...flags,
  ]);
  await server.close();
  if (result.code !== 0 && result.code !== 3) throw new Error(`deme run exited ${result.code}: ${result.stderr}`);
  return { dir, snapshot, remove: () => rmSync(dir, { recursive: true, force: true }) };
}
