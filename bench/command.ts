// Timing the built command in a process of its own, which is the only way to know its peak memory.
import { spawnSync } from "node:child_process";
import { packagePath } from "../src/support/package.js";

const REPORT_MEMORY = `data:text/javascript,import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));`;

export function measureCommand(args: readonly string[]): { seconds: number; megabytes: number } {
  const command = ["--import", REPORT_MEMORY, packagePath("dist/cli/main.js"), ...args];
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, command, { encoding: "utf8" });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(stderr);
  return { seconds, megabytes: (Number(stderr.match(/peak (\d+)/)?.[1]) * 1024) / 1e6 };
}
