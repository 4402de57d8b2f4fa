// Works out points: the table, its evolution and its draws. A pure function of the scenario and the evidence.
import { LRUCache } from "lru-cache";
import type { Evolved, EvolveJob, EvolveOptions } from "../dynamics/dynamic.js";
import { evolveAll } from "../dynamics/evolve.js";
import type { EvolveSpec } from "../dynamics/registry.js";
import { describeStructure } from "../dynamics/structure/structure.js";
import { verdictRule } from "../evidence/adaptive.js";
import { assess } from "../evidence/certainty.js";
import type { TableSource } from "../evidence/source.js";
import { checkSetup } from "../players/setup.js";
import { pathOf } from "../scenario/keys.js";
import { type ScenarioData, type Setting, settingsOf } from "../scenario/setting.js";
import type { StoredPoint } from "../snapshot/format.js";
import { isBimatrix, type Payoffs } from "../table/table.js";
import { populationOf, requireSameTypes } from "./check.js";
import { leavingOut } from "./leave-out.js";
import { drawsOf, type PlayResult, sourceOf, tableParams } from "./tables.js";

/** All that is needed to work out any point of a study, beside its evidence. */
export interface Recipe {
  /** Changes whenever the rest does. */
  id: string;
  data: ScenarioData;
  leftOut: string[];
  /** How many moments of each trajectory to give. Undefined for none. */
  samples?: number;
  /** The sets of types, such as all of one model, whose summed shares get bands. */
  groups: number[][];
}

/** A point up to its table. */
export interface Draft {
  setting: Setting;
  play?: PlayResult;
  table?: Table;
}

interface Table {
  source: TableSource;
  estimate: Payoffs;
}

/** How many payoffs are kept for points that share a table. */
const SHARED_PAYOFFS = 2_000_000;

export type Drafter = (index: number, play: PlayResult | undefined) => Draft;

export function drafterOf({ data, leftOut }: Recipe): Drafter {
  const settingAt = settingsOf(data);
  const leaveOut = leavingOut(leftOut);
  const shared = tableParams(data);
  const tables = new LRUCache<string, Table>({
    maxSize: SHARED_PAYOFFS,
    sizeCalculation: ({ estimate }) => Math.min(SHARED_PAYOFFS, 500 + payoffCount(estimate)),
  });
  const mayRename = data.design.axes.some(({ key }) => ["types", "table"].includes(String(pathOf(key, data.keys)[0])));
  const first = mayRename ? populationOf(settingAt(0)) : undefined;
  return (index, play) => {
    const whole = settingAt(index);
    const setting = leaveOut(whole);
    if (setting.evolve === undefined) return { setting, play };
    const key = shared && JSON.stringify([play?.digest, ...shared.map((param) => setting.params[param])]);
    let table = key === undefined ? undefined : tables.get(key);
    if (table === undefined) {
      // Only some points of a large sweep were checked before it began.
      if (whole.basis.origin === "game") checkSetup(whole.basis.setup);
      if (first) requireSameTypes(first, populationOf(whole) ?? first, whole.params);
      const source = sourceOf(setting, play);
      table = { source, estimate: source.estimate() };
      if (key !== undefined) tables.set(key, table);
    }
    return { setting, play, table };
  };
}

export function payoffCount(payoffs: Payoffs): number {
  return isBimatrix(payoffs) ? 2 * payoffs.rowPayoffs.length : payoffs.payoffs.length;
}

/**
 * What the dynamics need for a point. Streams are named by the seed and not by the point's place in a sweep, so a
 * point has the same bits in any sweep and on its own, and neighbours differ by their params and not by chance.
 */
export function evolutionOf({ setting, table }: Draft, samples?: number): [EvolveJob, EvolveSpec, EvolveOptions] {
  const seed = String(setting.seed);
  return [{ payoffs: (table as Table).estimate, seed }, setting.evolve as EvolveSpec, { seed, samples }];
}

/** Evolves drafts in as few batches as their settings allow. */
function evolveDrafts(drafts: readonly Draft[], samples: number | undefined): Evolved[] {
  const batches = new Map<unknown, Map<number, number[]>>();
  drafts.forEach(({ setting, table }, place) => {
    const alike = batches.get(setting.evolve) ?? new Map<number, number[]>();
    batches.set(setting.evolve, alike);
    const batch = alike.get(setting.seed);
    if (batch && payoffCount((drafts[batch[0]].table as Table).estimate) === payoffCount((table as Table).estimate)) {
      batch.push(place);
    } else {
      // A table of another shape closes the batch, which is kept under a key that no seed has.
      if (batch) alike.set(-1 - batch[0], batch);
      alike.set(setting.seed, [place]);
    }
  });
  const evolved: Evolved[] = new Array(drafts.length);
  for (const places of [...batches.values()].flatMap((alike) => [...alike.values()])) {
    const [, spec, options] = evolutionOf(drafts[places[0]], samples);
    const results = evolveAll(
      places.map((place) => evolutionOf(drafts[place])[0]),
      spec,
      options,
    );
    places.forEach((place, i) => {
      evolved[place] = results[i];
    });
  }
  return evolved;
}

function finish(draft: Draft, { trajectory, ...evolution }: Evolved, { samples, groups }: Recipe): StoredPoint {
  const { setting, play } = draft;
  const { index, params, basis, equilibria } = setting;
  const { source, estimate } = draft.table as Table;
  const point: StoredPoint = { index, params, play: play?.id, table: estimate, evolution };
  const seed = String(setting.seed);
  const draws = drawsOf(setting, source);
  if (draws > 0) {
    const rule = basis.origin === "game" && basis.adaptive ? verdictRule(basis.adaptive, basis.matches) : {};
    point.certainty = assess(source, setting.evolve as EvolveSpec, { draws, seed, samples, groups, ...rule });
  }
  if (samples !== undefined) {
    point.trajectory = trajectory;
    point.cooperation = source.cooperation();
  }
  const notes = source.notes();
  if (notes.length > 0) point.notes = notes;
  if (play?.measures) point.measures = play.measures;
  if (equilibria) point.structure = describeStructure(estimate, equilibria, seed);
  return point;
}

/** The finished points. `evolved` gives their evolutions if those were run apart, as long ones are. */
export function finishDrafts(drafts: readonly Draft[], recipe: Recipe, evolved?: readonly Evolved[]): StoredPoint[] {
  if (drafts[0]?.table === undefined) {
    return drafts.map(({ setting: { index, params }, play }) => ({
      index,
      params,
      play: play?.id,
      measures: play?.measures,
    }));
  }
  const ends = evolved ?? evolveDrafts(drafts, recipe.samples);
  return drafts.map((draft, place) => finish(draft, ends[place], recipe));
}
