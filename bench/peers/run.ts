// npm run bench:peers [-- NAME...]: times deme against the real Python packages, in one run and on one thread.
import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../src/support/errors.js";
import { packagePath } from "../../src/support/package.js";
import { against, duration, figure, printTable } from "../measure.js";
import { chosen, hardware, namesIn } from "../suite.js";
import type { Comparison, Python, Row } from "./row.js";

const VENV = packagePath(".cache/peers-venv");
const PYTHON = join(VENV, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
const REQUIREMENTS = packagePath("bench/peers/requirements.txt");
const THREAD_LIMITS = ["OMP", "OPENBLAS", "MKL", "NUMBA"].map((library) => [`${library}_NUM_THREADS`, "1"]);

function execute(command: string, args: string[], options: SpawnSyncOptions = { stdio: ["ignore", 2, 2] }): string {
  const { status, error, stdout } = spawnSync(command, args, options);
  if (status !== 0) throw new Error(`${[command, ...args].join(" ")} failed: ${error?.message ?? "see above"}.`);
  return String(stdout ?? "");
}

function install(): void {
  const wanted = readFileSync(REQUIREMENTS, "utf8");
  const stamp = join(VENV, "installed.txt");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  console.error(`Installing the peers into ${VENV}. This needs Python 3.11 or later; set PYTHON to choose one.`);
  if (!existsSync(PYTHON)) execute(process.env.PYTHON ?? "python3", ["-m", "venv", VENV]);
  execute(PYTHON, ["-m", "pip", "install", "--quiet", "--requirement", REQUIREMENTS]);
  writeFileSync(stamp, wanted);
}

const python: Python = (script, input) => {
  const output = execute(PYTHON, [packagePath(`bench/peers/${script}`)], {
    input: JSON.stringify(input, (_, value) => (value instanceof Float64Array ? Array.from(value) : value)),
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...process.env, ...Object.fromEntries(THREAD_LIMITS) },
    maxBuffer: 2 ** 30,
  });
  return JSON.parse(output.trimEnd().split("\n").at(-1) ?? "");
};

function cellsOf({ work, peer, peerSeconds, demeSeconds, target, note = "" }: Row): Record<string, string> {
  const ratio = peerSeconds / demeSeconds;
  return {
    Work: work,
    Peer: peer,
    "Peer's time": duration(peerSeconds),
    "deme's time": duration(demeSeconds),
    Ratio: target === undefined ? `${figure(ratio)}x` : against(ratio, target),
    Note: note,
  };
}

async function main(): Promise<void> {
  const known = namesIn(new URL(".", import.meta.url), ".peer.ts");
  const names = chosen(known, known);
  install();
  console.log(hardware());
  const pins = readFileSync(REQUIREMENTS, "utf8").match(/^\S+==\S+/gm) ?? [];
  console.log(`${execute(PYTHON, ["--version"], {}).trim()}, ${pins.join(", ").replaceAll("==", " ")}`);
  for (const name of names) {
    const compare: Comparison = (await import(`./${name}.peer.js`)).default;
    printTable(`Against the peers: ${name}`, (await compare(python)).map(cellsOf));
  }
}

await main().catch((error) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
