// A real language model plays through both clients.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { deme, demeJson, scenarioFile, scratch } from "../helpers/cli.js";
import { noOllama, startOllama } from "../helpers/ollama.js";
import { gatewayTo } from "./harness.js";

async function started() {
  const server = await startOllama();
  onTestFinished(server.stop);
  return server;
}

test.skipIf(noOllama)("two modes by two framings play, and replay alike with the server stopped", async () => {
  const server = await started();
  const sampling = { maxTokens: 100, temperature: 0.7 };
  const dir = scratch();
  const scenario = scenarioFile(dir, {
    game: { kind: "prisoners-dilemma" },
    models: { native: { ...server.ollama, ...sampling }, compatible: { ...server.openai, ...sampling } },
    types: [{ reasoning: ["direct", "cot"], framing: ["partners", "competitors"] }],
    // So small a model often rambles until it is cut off.
    prompt: { attempts: 12 },
    matches: 1,
    draws: 100,
  });
  const run = (out, ...flags) =>
    demeJson(["run", scenario, "--out", join(dir, out), "--store", join(dir, "store"), ...flags]);

  const doctor = await deme(["doctor", scenario]);
  expect(doctor.code, doctor.stdout).toBe(0);
  const live = await run("live", "--workers", 1);
  expect(live.types).toHaveLength(8);
  expect(live.usage.calls).toBe(8 + live.usage.invalid);
  const { served } = await demeJson(["audit", join(dir, "live")]);
  expect(served.find(({ model }) => model === "native").served.digest).toMatch(/^[0-9a-f]{64}$/);

  await server.stop();
  for (const workers of [1, 2]) {
    const again = await run(`offline-${workers}`, "--offline", "--workers", workers);
    expect(again.usage).toMatchObject({ calls: 0, cached: live.usage.calls });
    expect(again.points).toEqual(live.points);
  }
});

test.skipIf(noOllama)("Ollama refuses a prompt that does not fit, and thinking that the model lacks", async () => {
  const { ollama } = await started();
  const long = { messages: [{ role: "user", content: "word and ".repeat(600) }] };
  await expect((await gatewayTo({ ...ollama, contextTokens: 256 })).ask(0, long)).rejects.toThrow(
    /Raise contextTokens/,
  );
  await expect((await gatewayTo(ollama)).ask(0, { thinking: "on" })).rejects.toThrow(/does not support thinking/);
});
