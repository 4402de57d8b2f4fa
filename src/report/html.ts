import { join } from "node:path";
import { writeAtomically } from "../snapshot/disk.js";
import type { Detail, Snapshot } from "../snapshot/format.js";
import { REPORT } from "../snapshot/layout.js";
import { BUDGET, type Budget, carry } from "./carry.js";
import { localSource } from "./local.js";
import { pageOf } from "./page/document.js";

/** Writes the explorer into the snapshot as one file that needs nothing else, and gives its path. */
export async function writeReport(snapshot: Snapshot, detail: Detail, budget: Budget = BUDGET): Promise<string> {
  const source = await localSource(snapshot, detail, budget.shares);
  const { pieces, study } = await carry(snapshot, source, budget);
  const path = join(snapshot.dir, REPORT);
  await writeAtomically(path, await pageOf({ ...source, study }, pieces));
  return path;
}
