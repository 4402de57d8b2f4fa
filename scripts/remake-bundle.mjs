// Makes snapshots/smollm2.deme from the real model, and records its points for the test that replays it.
// Run `npm run build` first. Replies are kept under .cache/, so it goes on from where it stopped.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { install, serve } from "./ollama.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const out = ".cache/smollm2";
const run = ["run", "snapshots/smollm2.yaml", "--out", out];
const deme = (...args) =>
  execFileSync(process.execPath, ["dist/cli/main.js", ...args], { stdio: ["ignore", "pipe", "inherit"] });

await install("360M");
const { url, stop } = await serve();
try {
  deme(...run, "--set", `models.smollm2.baseUrl=${url}`);
} finally {
  await stop();
}
// Once more without the address, so that the bundle does not name a port that happened to be free.
const { types, points } = JSON.parse(deme(...run, "--offline", "--json"));
deme("bundle", out, "--out", "snapshots/smollm2.deme");
mkdirSync("test/study/fixtures", { recursive: true });
writeFileSync("test/study/fixtures/smollm2.json", `${JSON.stringify({ types, points })}\n`);
