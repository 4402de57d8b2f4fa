// Whole runs against a loopback server: how near calls come to the rate that latency and concurrency allow, and how
// fast decisions are replayed from the store.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../dist/index.js";
import { startMockServer } from "../test/helpers/mock-server.js";
import { bySeed, study } from "../test/models/studies.js";
import { against, figure, printTable } from "./measure.js";

const LATENCY_MS = 200;
const CONCURRENCY = 64;
const REPLAY_TARGET = 20_000;
const dir = mkdtempSync(join(tmpdir(), "deme-bench-"));

async function callRate() {
  const arrivals: number[] = [];
  const mock = await startMockServer(
    (request) => {
      arrivals.push(performance.now());
      return bySeed(request);
    },
    { delayMs: LATENCY_MS },
  );
  const scenario = study(
    { ...mock.openai, concurrency: CONCURRENCY },
    { horizon: { rounds: 5 }, matches: 128, draws: 0 },
  );
  const { usage } = await run(scenario, { out: join(dir, "live"), workers: 1 });
  await mock.close();
  // The script hears of a request as its reply leaves, so the first was sent one latency earlier.
  const seconds = (arrivals[arrivals.length - 1] - arrivals[0] + LATENCY_MS) / 1000;
  return { calls: usage.calls, perSecond: usage.calls / seconds };
}

async function replayRate() {
  const mock = await startMockServer(bySeed);
  const scenario = study(
    { ...mock.openai, concurrency: CONCURRENCY },
    { horizon: { rounds: 10 }, matches: 500, draws: 0 },
  );
  const options = { workers: 1, store: join(dir, "store") };
  await run(scenario, { ...options, out: join(dir, "filled") });
  await mock.close();
  mock.requests.length = 0;
  const start = performance.now();
  let played = start;
  const onProgress = ({ stage }) => {
    if (stage === "Playing") played = performance.now();
  };
  const { usage } = await run(scenario, { ...options, out: join(dir, "replayed"), offline: true, onProgress });
  const rateUntil = (end: number) => usage.cached / ((end - start) / 1000);
  return { calls: usage.cached, playing: rateUntil(played), whole: rateUntil(performance.now()) };
}

try {
  const ideal = CONCURRENCY / (LATENCY_MS / 1000);
  const [live, replay] = [await callRate(), await replayRate()];
  printTable("Model calls", [
    {
      Case: `${LATENCY_MS} ms replies, ${CONCURRENCY} at a time`,
      Decisions: figure(live.calls),
      "A second": figure(live.perSecond),
      Against: `the ideal ${ideal}`,
      Ratio: against(live.perSecond / ideal, 0.9),
    },
    ...[
      { Case: "Replayed from the store and recorded", rate: replay.playing },
      { Case: "The same, with dynamics and the report", rate: replay.whole },
    ].map(({ Case, rate }) => ({
      Case,
      Decisions: figure(replay.calls),
      "A second": figure(rate),
      Against: figure(REPLAY_TARGET),
      Ratio: against(rate / REPLAY_TARGET, 1),
    })),
  ]);
} finally {
  rmSync(dir, { recursive: true, force: true });
}
