import type { PointSummary, Snapshot } from "../snapshot/format.js";
import { overviewOf } from "./sweep/overview.js";
import { type Answer, answerOf } from "./words/answer.js";
import { evidenceText, incompleteText, outlineText, repliesTable, type TextTable } from "./words/evidence.js";

/** All that is said in words about a whole run. The terminal and the page lay out the same account. */
export interface Account {
  name: string;
  description?: string;
  outline: string;
  incomplete?: string;
  /** The points that are there. */
  finished: number;
  answer: Answer;
  evidence: string;
  replies?: TextTable;
  notes: string[];
  warnings: string[];
}

/** Reads every summary once, and shows each to `visit` on the way. */
export async function accountOf(snapshot: Snapshot, visit?: (point: PointSummary) => void): Promise<Account> {
  const { manifest } = snapshot;
  const overview = await overviewOf(snapshot, visit);
  const { description } = manifest.scenario;
  return {
    name: manifest.name,
    description: typeof description === "string" ? description : undefined,
    outline: outlineText(manifest),
    incomplete: incompleteText(manifest, overview.finished),
    finished: overview.finished,
    answer: answerOf(manifest, overview),
    evidence: evidenceText(manifest),
    replies: repliesTable(manifest),
    notes: manifest.notes,
    warnings: manifest.warnings,
  };
}
