// npm run bench [-- NAME... | all]: runs bench/NAME.bench.ts, each in a process of its own.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chosen, hardware, namesIn } from "./suite.js";

/** The numerical core, which takes a minute or so and needs no server. */
const CORE = ["replicator", "finite"];

const known = namesIn(new URL(".", import.meta.url), ".bench.ts");
const names = chosen(
  known,
  CORE.filter((name) => known.includes(name)),
);
console.log(hardware());
for (const name of names) {
  const file = fileURLToPath(new URL(`${name}.bench.ts`, import.meta.url));
  if (spawnSync(process.execPath, ["--import", "tsx", file], { stdio: "inherit" }).status === 0) continue;
  console.error(`The benchmark "${name}" failed.`);
  process.exitCode = 1;
}
const others = known.filter((name) => !names.includes(name));
if (others.length > 0) console.log(`\nNot run: ${others.join(", ")}. Name them, or run: npm run bench -- all`);
