// A run against a mock server whose players' behaviour is known, for the tests of analyses and exports.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../../src/index.js";
import { stream } from "../../src/math/random.js";
import { StoppedError } from "../../src/support/errors.js";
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

/** Runs a scenario in a new folder, to its end or to a cap. `remove` deletes that folder. */
export async function runStudy(scenarioOf = plantedScenario, player = plantedPlayer, options = {}) {
  const dir = mkdtempSync(join(tmpdir(), "deme-"));
  const server = await startMockServer(player);
  const snapshot = join(dir, "study");
  try {
    await run(scenarioOf(server), { out: snapshot, workers: 1, onWarning() {}, ...options });
  } catch (error) {
    if (!(error instanceof StoppedError)) throw error;
  } finally {
    await server.close();
  }
  return { dir, snapshot, remove: () => rmSync(dir, { recursive: true, force: true }) };
}
