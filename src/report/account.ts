import type { PlainTable } from "../analysis/section.js";
import type { PointSummary, Snapshot } from "../snapshot/format.js";
import { type MeasuredSweep, measuredSweep } from "./sweep/measured.js";
import { overviewOf } from "./sweep/overview.js";
import { type Answer, answerOf } from "./words/answer.js";
import { evidenceText, incompleteText, outlineText, repliesTable } from "./words/evidence.js";
import { measureSentence } from "./words/measures.js";

/** All that is said in words about a whole run. The terminal and the page lay out the same account. */
export interface Account {
  name: string;
  description?: string;
  outline: string;
  incomplete?: string;
  /** The points that are there. */
  finished: number;
  answer: Answer;
  measured?: MeasuredSweep;
  evidence: string;
  replies?: PlainTable;
  notes: string[];
  warnings: string[];
}

async function countPoints(snapshot: Snapshot): Promise<number> {
  if (snapshot.manifest.complete) return snapshot.manifest.points;
  let found = 0;
  for await (const _ of snapshot.points()) found++;
  return found;
}

/** Reads every summary once, and shows each to `visit` on the way. */
export async function accountOf(snapshot: Snapshot, visit?: (point: PointSummary) => void): Promise<Account> {
  const { manifest } = snapshot;
  const overview = await overviewOf(snapshot, visit);
  const measured = await measuredSweep(snapshot);
  const finished = manifest.evolves ? overview.finished : await countPoints(snapshot);
  const answer = answerOf(manifest, overview);
  const keys = manifest.sweep.axes.map(({ key }) => key);
  const behaviour = measured && measureSentence(measured, keys, finished);
  const { description } = manifest.scenario;
  return {
    name: manifest.name,
    description: typeof description === "string" ? description : undefined,
    outline: outlineText(manifest),
    incomplete: incompleteText(manifest, finished),
    finished,
    answer: behaviour ? { ...answer, sentences: [...answer.sentences, behaviour] } : answer,
    measured,
    evidence: evidenceText(manifest),
    replies: repliesTable(manifest),
    notes: manifest.notes,
    warnings: manifest.warnings,
  };
}
