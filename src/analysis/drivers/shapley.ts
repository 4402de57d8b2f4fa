/**
 * Each player's mean contribution over all orders of joining. `worth` is asked once for each subset, given as a bit
 * mask. The values add up to the worth of all less the worth of none.
 */
export function shapleyValues(players: number, worth: (subset: number) => number): number[] {
  const worths = Array.from({ length: 2 ** players }, (_, subset) => worth(subset));
  // The chance that a player finds one given subset of this size before it: size! (players - size - 1)! / players!
  const chances = [1 / players];
  for (let size = 1; size < players; size++) chances.push((chances[size - 1] * size) / (players - size));
  const values = new Array<number>(players).fill(0);
  for (const [subset, before] of worths.entries()) {
    const absent = [...values.keys()].filter((player) => (subset & (1 << player)) === 0);
    const chance = chances[players - absent.length];
    for (const player of absent) values[player] += chance * (worths[subset | (1 << player)] - before);
  }
  return values;
}
