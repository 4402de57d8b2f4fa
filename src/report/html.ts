import { join } from "node:path";
import { writeAtomically } from "../snapshot/disk.js";
import type { Detail, Snapshot } from "../snapshot/format.js";
import { summaryText } from "./terminal/summary.js";

/** Writes `report.html` into the snapshot, and gives its path. */
export async function writeReport(snapshot: Snapshot, _detail: Detail): Promise<string> {
  const path = join(snapshot.dir, "report.html");
  const text = await summaryText(snapshot, { colour: false, width: 100 });
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  await writeAtomically(path, `<!doctype html><meta charset="utf-8"><title>deme</title><pre>${escaped}</pre>\n`);
  return path;
}
