// Trajectories that a large sweep did not keep are worked out again, to the same bits, when they are asked for.
import { LRUCache } from "lru-cache";
import type { Detail, Snapshot } from "../snapshot/format.js";
import { readPlayResult } from "../snapshot/matches.js";
import { type Drafter, drafterOf, finishDrafts, type Recipe } from "./points.js";
import { scenarioDataOf } from "./settings.js";
import type { PlayResult } from "./tables.js";

export function detailOf(snapshot: Snapshot): Detail {
  const { recipe: stored, results, trajectories } = snapshot.manifest;
  const { leftOut, groups } = stored;
  const recipe: Recipe = {
    id: results.id,
    data: scenarioDataOf(snapshot.manifest),
    leftOut,
    groups,
    samples: trajectories.samples,
  };
  const plays = new LRUCache<string, Promise<PlayResult>>({ max: 8 });
  let drafter: Drafter | undefined;

  return async (index) => {
    const point = await snapshot.point(index);
    if (point?.evolution === undefined || trajectories.keep) return point;
    const { play } = point;
    if (play !== undefined && !plays.has(play)) plays.set(play, readPlayResult<PlayResult>(snapshot.dir, play));
    drafter ??= drafterOf(recipe);
    const draft = drafter(index, play === undefined ? undefined : await plays.get(play));
    const [again] = finishDrafts([{ ...draft, setting: { ...draft.setting, equilibria: undefined } }], recipe);
    // The stored numbers stand. Only what was left out is added.
    const certainty = point.certainty && { ...point.certainty, trajectory: again.certainty?.trajectory };
    return { ...point, certainty, trajectory: again.trajectory, cooperation: again.cooperation };
  };
}
