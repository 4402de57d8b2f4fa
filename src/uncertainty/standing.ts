// How the types, or the levels of a factor, stand at the end of one draw: who is largest, and who is within the margin.
import { greatest, range } from "d3-array";
import type { Evolved } from "../dynamics/dynamic.js";
import { ACCURACY, largest } from "../dynamics/evolution.js";
import { extent } from "../math/sums.js";
import { zeros } from "../support/arrays.js";
import { type DrawEnding, marks, RARE } from "./ending.js";
import { levelShares, shareOf, type TypeFactor } from "./factors.js";

/** Indices are of types, or of levels. */
export interface Standing {
  shares: Float64Array;
  /** Those that end largest: one, unless they tie. */
  leaders: readonly number[];
  /** The one of them with the largest share, if they tie only because a simulation's runs are noisy. */
  ahead?: number;
  /** The others within the margin of the first leader, which keep it from winning. */
  rivals: readonly number[];
  /** Marks those that are level with it among the survivors, which is enough for a tie. */
  level: readonly boolean[];
  /** Whether a leader ends above its start, and whether by more than the margin. A type need not. */
  gains: "no" | "barely" | "clearly";
}

const isSimulated = ({ extras }: Evolved): boolean => extras !== undefined && "standardError" in extras;

/** Of leaders that are not level, and that a simulation was too noisy to tell apart, the one with the largest share. */
export function aheadInNoise(
  evolved: Evolved,
  margin: number,
  leaders: readonly number[] = evolved.leaders,
  shares: Float64Array = evolved.shares,
): number | undefined {
  if (!isSimulated(evolved) || leaders.length < 2 || evolved.outcome === "neutral") return undefined;
  return spreadAmong(leaders, shares) > margin ? greatest(leaders, (each) => shares[each]) : undefined;
}

export function standingOfTypes(ending: DrawEnding): Standing {
  const { evolved, present, margin } = ending;
  const { shares, leaders } = evolved;
  const first = leaders[0];
  const top = topOf(leaders, shares);
  // Noise keeps the largest from winning, but is no evidence of a tie.
  const ahead = aheadInNoise(evolved, margin);
  const level = ending.levelWith(top).slice();
  for (let type = 0; type < level.length; type++)
    level[type] ||= shares[top] - shares[type] <= margin || (ahead === undefined && leaders.includes(type));
  const rivals: number[] = [];
  for (let at = 0; at < present.length; at++) {
    const type = present[at];
    if (type === first) continue;
    const isClose = level[type] && (shares[first] - shares[type] <= margin || ending.earnsAlike(type, first));
    if (isClose || leaders.includes(type)) rivals.push(type);
  }
  return { shares, leaders, ahead, rivals, level, gains: "clearly" };
}

/** The first of those with the largest share. */
function topOf(some: readonly number[], shares: Float64Array): number {
  let top = some.length > 0 ? some[0] : 0;
  for (let at = 0; at < some.length; at++) if (shares[some[at]] > shares[top]) top = some[at];
  return top;
}

/** What every draw's standing of a factor's levels has in common. */
export interface PresentLevels {
  factor: TypeFactor;
  /** By level: its types that the population starts with. */
  members: number[][];
  /** The levels that have any, and the types that are at no level. */
  levels: number[];
  lacking: number[];
  /** Of two populations, whether a type is in the factor's. The other one's leaders do not count. */
  isOwn?(type: number): boolean;
}

export function presentLevels(
  factor: TypeFactor,
  present: readonly number[],
  isOwn?: PresentLevels["isOwn"],
): PresentLevels {
  const members = factor.members.map((types) => types.filter((type) => present.includes(type)));
  const levels = range(members.length).filter((level) => members[level].length > 0);
  return {
    factor,
    members,
    levels,
    lacking: present.filter((type) => !members.some((types) => types.includes(type))),
    isOwn,
  };
}

/** Two types may be one neutral set, be that or earn the same in every group, or earn the same among the survivors. */
type Likeness = "tied" | "alike" | "level";

function isLike(ending: DrawEnding, likeness: Likeness, type: number, other: number): boolean {
  if (likeness === "level") return ending.levelWith(type)[other];
  const { outcome, leaders } = ending.evolved;
  if (outcome === "neutral" && leaders.includes(type) && leaders.includes(other)) return true;
  return likeness === "alike" && ending.earnsAlike(type, other);
}

/** The share of the survivors among `types` that are like one of `others`. */
function yielded(ending: DrawEnding, likeness: Likeness, types: readonly number[], others: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < types.length; i++) {
    const share = ending.evolved.shares[types[i]];
    if (!(share >= RARE)) continue;
    let at = 0;
    while (at < others.length && !isLike(ending, likeness, types[i], others[at])) at++;
    if (at < others.length) total += share;
  }
  return total;
}

/** How far each level is behind the largest, were all the share that this one holds against like types its own. */
function gapsTo(
  ending: DrawEnding,
  likeness: Likeness,
  { members }: PresentLevels,
  shares: Float64Array,
  top: number,
): number[] {
  const gaps = zeros(members.length);
  for (let level = 0; level < members.length; level++) {
    const isRival = level !== top && members[level].length > 0;
    gaps[level] = isRival
      ? shares[top] - shares[level] - 2 * yielded(ending, likeness, members[top], members[level])
      : Infinity;
  }
  return gaps;
}

/** `known`, and then the other levels that are within `gap` of the largest. */
function within(known: number[], gaps: readonly number[], gap: number): number[] {
  for (let level = 0; level < gaps.length; level++) if (gaps[level] <= gap && !known.includes(level)) known.push(level);
  return known;
}

/**
 * Share that a type holds against one that earns the same could as well be that one's. So a level is within the
 * margin of the largest if it would be, were all such share its own.
 */
export function standingOfLevels(ending: DrawEnding, present: PresentLevels): Standing {
  const { factor, members, levels, lacking, isOwn } = present;
  const { evolved, margin } = ending;
  const shares = levelShares(factor, evolved.shares);
  const top = topOf(levels, shares);

  // Leaders that are no neutral set tie within the error of their shares, which then holds for levels too.
  const error =
    evolved.outcome === "neutral"
      ? 0
      : spreadAmong(isOwn ? evolved.leaders.filter(isOwn) : evolved.leaders, evolved.shares);
  const leaders = within([top], gapsTo(ending, "tied", present, shares, top), Math.max(ACCURACY, error));
  const alike = gapsTo(ending, "alike", present, shares, top);
  const rivals = within(leaders.slice(1), alike, margin);
  const ahead = aheadInNoise(evolved, margin, leaders, shares);
  const near = within(ahead === undefined ? leaders.slice() : [top], alike, margin);
  const close = within(near, gapsTo(ending, "level", present, shares, top), margin);
  const startOf = (level: number): number => shareOf(factor.members[level], ending.start);
  let closeStart = 0;
  for (let at = 0; at < close.length; at++) closeStart += startOf(close[at]);
  const level = marks(members.length, false);
  // Levels that all give way to other types are not tied for anything.
  if (shareOf(close, shares) >= closeStart - Math.min(margin, closeStart / 2) - ACCURACY) {
    for (let at = 0; at < close.length; at++) level[close[at]] = true;
  }

  const gain = shares[top] - yielded(ending, "alike", members[top], lacking) - startOf(top);
  const gains =
    gain > Math.max(ACCURACY, Math.min(margin, (1 - startOf(top)) / 2))
      ? "clearly"
      : (ahead === undefined ? leaders : [ahead]).some((each) => shares[each] > startOf(each) + ACCURACY)
        ? "barely"
        : "no";
  return { shares, leaders, ahead, rivals, level, gains };
}

function spreadAmong(types: readonly number[], shares: ArrayLike<number>): number {
  if (types.length < 2) return 0;
  const [low, high] = extent(types.map((type) => shares[type]));
  return high - low;
}

/** The levels that end largest, or undefined if the population goes round types that are not all at one level. */
export function largestLevels(factor: TypeFactor, { outcome, members, shares }: Evolved): number[] | undefined {
  const isInside = factor.members.some((types) => members.every((type) => types.includes(type)));
  return outcome === "cycle" && !isInside ? undefined : largest(levelShares(factor, shares));
}
