// Builds dist/: the compiled source, then each asset that has a script in scripts/assets/.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
// The compiler's record of what it emitted is only true while dist/ stands.
if (!existsSync("dist")) rmSync(".cache/tsc.json", { force: true });
mkdirSync("dist/assets", { recursive: true });

const steps = [
  ["node_modules/typescript/bin/tsc"],
  ...readdirSync("scripts/assets").map((script) => [`scripts/assets/${script}`]),
];
for (const step of steps) {
  // Build output goes to standard error, so that `npm start` and `npm pack` keep a clean standard output.
  if (spawnSync(process.execPath, step, { stdio: ["ignore", 2, 2] }).status !== 0) process.exitCode = 1;
}
if (existsSync("dist/cli/main.js")) chmodSync("dist/cli/main.js", 0o755);
