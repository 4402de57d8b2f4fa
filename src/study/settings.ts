// What a snapshot's points ran, read back from its manifest.
import { type ScenarioData, type Setting, settingsOf } from "../scenario/setting.js";
import type { Snapshot } from "../snapshot/format.js";

export function scenarioDataOf({ recipe, scenario, design }: Snapshot["manifest"]): ScenarioData {
  return { origin: recipe.origin, keys: scenario, design };
}

/** The setting at each point, with all of its types, those that were left out too. */
export function settingsIn({ manifest }: Snapshot): (index: number) => Setting {
  return settingsOf(scenarioDataOf(manifest));
}

/** The setting of the first finished point that rests on each set of matches, by the set's id. */
export async function playSettings(snapshot: Snapshot): Promise<Map<string, Setting>> {
  const settingAt = settingsIn(snapshot);
  const found = new Map<string, Setting>();
  if (snapshot.manifest.plays.length === 0) return found;
  for await (const { play, index } of snapshot.points()) {
    if (play !== undefined && !found.has(play)) found.set(play, settingAt(index));
    if (found.size === snapshot.manifest.plays.length) break;
  }
  return found;
}
