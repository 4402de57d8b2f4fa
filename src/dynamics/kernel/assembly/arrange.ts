// Orders the types for one step. A type too rare to be felt in a lane has a share of exactly 0 in that lane's series, so
// one that no lane feels can be left out of them with no change to any lane's bits. In pairs, those go last in their
// population. groups.ts has its own way.
import { arrangeGroups } from "./groups";
import {
  degree,
  felt,
  feltToOf,
  fromOf,
  laneWeights,
  listed,
  logs,
  metBy,
  mutation,
  order,
  populations,
  setFeltTo,
  shared,
  skips,
  table,
  tableOf,
  toOf,
  typeAt,
  types,
  weightCount,
} from "./layout";
import { all, get, set } from "./vector";

/** Marks as felt the types whose log-share is above `floor`. Gives whether the order must change. */
export function markFelt(floor: v128): bool {
  // Mutation feeds a type in inverse proportion to its share, so there none is too rare.
  const least = mutation > 0 ? all(-Infinity) : floor;
  let changed = false;
  for (let type: usize = 0; type < types; type++) {
    const mask = f64x2.gt(get(logs, type), least);
    const isFelt: usize = mutation > 0 || v128.any_true(mask) ? 1 : 0;
    if (isFelt !== load<usize>(listed + 4 * type)) changed = true;
    store<usize>(listed + 4 * type, isFelt);
    set(felt, type, mask);
  }
  return changed;
}

/** Orders the types, and copies the table in that order, column by column. `sharedWeights` is the address of a shared one. */
export function arrange(sharedWeights: usize): void {
  for (let side: usize = 0; side < populations; side++) {
    let front = fromOf(side);
    let back = toOf(side);
    for (let type = front; type < toOf(side); type++)
      store<usize>(order + 4 * (!skips || load<usize>(listed + 4 * type) === 1 ? front++ : --back), type);
    setFeltTo(side, front);
  }
  if (degree > 1) {
    arrangeGroups(sharedWeights);
    return;
  }
  for (let side: usize = 0; side < populations; side++) {
    const from = fromOf(side);
    const to = toOf(side);
    const met = fromOf(metBy(side));
    const width = weightCount / populations / (to - from);
    const columns = skips ? feltToOf(metBy(side)) - met : width;
    for (let column: usize = 0, at = tableOf(side); column < columns; column++) {
      const first = tableOf(side) + (skips ? typeAt(met + column) - met : column);
      for (let i = from; i < to; i++, at++) {
        const weight = first + (typeAt(i) - from) * width;
        if (shared) store<f64>(table + 8 * at, load<f64>(sharedWeights + 8 * weight));
        else set(table, at, get(laneWeights, weight));
      }
    }
  }
}
