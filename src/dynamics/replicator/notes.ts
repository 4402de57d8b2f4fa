// What a reader must be told beside a result.
import { ACCURACY } from "./ends.js";
import { ABSENT, mutates, type System } from "./system.js";

/** Why a start holds the population back, if it does. */
export function startNote(system: System, logs: readonly number[]): string | undefined {
  const { shape, twins } = system;
  const present = logs.filter((log) => log > ABSENT).length;
  const absent = mutates(system) ? 0 : shape.types - present;
  const populations = shape.populations.length;
  if (absent > 0 && present === populations) {
    return "The start is a vertex: with one type present and no mutation, no other can appear, however well it would do.";
  }
  const notes: string[] = [];
  if (absent > 0) {
    notes.push(`The start leaves out ${absent} of the ${shape.types} types, and without mutation they never appear.`);
  }
  if (twins && new Set(twins.filter((_, type) => logs[type] > ABSENT)).size === populations) {
    notes.push("The start is a rest point, so nothing moves. That does not make it stable: try another start.");
  }
  return notes.join(" ") || undefined;
}

export function doubtNote(doubt: number): string | undefined {
  if (doubt <= ACCURACY) return undefined;
  return (
    "The orbit magnifies the smallest error, so where it stands at the end cannot be pinned down: " +
    `the two most exact runs differ by ${+doubt.toPrecision(1)} in a share. A shorter time can be.`
  );
}

export function joinNotes(...notes: (string | undefined)[]): { note?: string } {
  const note = notes.filter((text) => text !== undefined).join(" ");
  return note ? { note } : {};
}
