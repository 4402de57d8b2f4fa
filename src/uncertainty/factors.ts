// The factors on which a population's types differ, such as model or reasoning, and the types at each level.

export type FactorLevel = string | number;

export interface TypeFactor {
  name: string;
  /** In the order first met. */
  levels: FactorLevel[];
  /** The types at each level. One that lacks the factor is at none. */
  members: number[][];
}

/** The factors with two or more levels, in the order first met. */
export function factorsOf(types: readonly { factors: Readonly<Record<string, FactorLevel>> }[]): TypeFactor[] {
  const found = new Map<string, TypeFactor>();
  types.forEach(({ factors }, type) => {
    for (const [name, level] of Object.entries(factors)) {
      const factor = found.get(name) ?? { name, levels: [], members: [] };
      found.set(name, factor);
      const place = factor.levels.findIndex((known) => String(known) === String(level));
      if (place >= 0) factor.members[place].push(type);
      else factor.members[factor.levels.push(level) - 1] = [type];
    }
  });
  return [...found.values()].filter(({ levels }) => levels.length > 1);
}

export function shareOf(types: readonly number[], shares: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < types.length; at++) total += shares[types[at]];
  return total;
}

/** Each level's summed share. */
export function levelShares({ members }: Pick<TypeFactor, "members">, shares: ArrayLike<number>): Float64Array {
  const summed = new Float64Array(members.length);
  for (let level = 0; level < members.length; level++) summed[level] = shareOf(members[level], shares);
  return summed;
}
