// Lets `npm start` and `npm test` work in a fresh clone: installs what is missing, then builds.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const { dependencies, devDependencies } = read("package.json");
const locked = read("package-lock.json").packages;

function isInstalled(name) {
  const folder = `node_modules/${name}`;
  return existsSync(`${folder}/package.json`) && read(`${folder}/package.json`).version === locked[folder]?.version;
}

function run(command) {
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// Every native part comes prebuilt in its package, so no install script has to run.
if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled))
  run("npm ci --include=dev --ignore-scripts");
run("node scripts/build.mjs");
