// Types that fail the comprehension check are taken out of every point.
import type { PlaySetup } from "../players/setup.js";
import type { Setting } from "../scenario/setting.js";

/** Gives a setting without the named types. Equal inputs keep giving the same objects, which caches rely on. */
export function leavingOut(names: readonly string[]): <S extends Setting>(setting: S) => S {
  const types = new WeakMap<object, PlaySetup["types"]>();
  const evolves = new WeakMap<object, Setting["evolve"]>();
  return (setting) => {
    const { basis, evolve } = setting;
    if (names.length === 0 || basis.origin !== "game") return setting;
    const all = basis.setup.types;
    const stays = (_: unknown, type: number): boolean => !names.includes(all[type]?.name);
    if (!types.has(all)) types.set(all, all.filter(stays));
    if (evolve && !evolves.has(evolve)) {
      const start = "start" in evolve && Array.isArray(evolve.start) ? { start: evolve.start.filter(stays) } : {};
      evolves.set(evolve, { ...evolve, ...start } as Setting["evolve"]);
    }
    return {
      ...setting,
      basis: { ...basis, setup: { ...basis.setup, types: types.get(all) } },
      evolve: evolve && evolves.get(evolve),
    };
  };
}
