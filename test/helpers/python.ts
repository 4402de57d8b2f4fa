import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { promisify } from "node:util";
import { repoPath } from "./cli.js";

/** Runs the Python that has pandas, scikit-learn and statsmodels, and gives its output. */
export async function python(...args) {
  const program = repoPath(".cache/recipes-venv/bin/python");
  if (!existsSync(program)) throw new Error("This test needs Python packages. Run scripts/analysis-env.sh first.");
  const { stdout } = await promisify(execFile)(program, args, { cwd: repoPath(), maxBuffer: 2 ** 28 });
  return stdout;
}
