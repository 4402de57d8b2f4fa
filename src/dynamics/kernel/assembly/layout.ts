// The kernel's memory. Each lane of a vector follows an orbit of its own. Lanes never read each other, so an orbit's
// bits depend neither on its lane, nor on the other orbits, nor on how wide a vector is.

export const LANES: usize = 2;
/** Bytes in a vector. */
export const VECTOR: usize = 16;
/** The degree of the shares' series. From 11 to 15 the cost of an orbit is about the same. */
export const ORDER: usize = 13;

/** The unit of time of each lane's series: its last step, so that the coefficients stay near 1. */
export const UNIT: usize = memory.data(16, 16);
/** A bound on how much fitness changes when the shares change by 1 in all. */
export const SPREAD: usize = memory.data(16, 16);

export let types: usize = 0;
/** The first population's size: `types`, unless there are two. */
export let split: usize = 0;
export let populations: usize = 0;
export let degree: usize = 0;
export let weightCount: usize = 0;
export let factorCount: usize = 0;
export let runCount: usize = 0;
export let mutation: f64 = 0;
/** Whether all lanes read one table of doubles, or each its own in a table of vectors. */
export let shared: bool = false;
/** Whether types that no lane feels are left out of the series: see arrange.ts. */
export let skips: bool = false;

/** A vector for each type. */
export let logs: usize = 0;
export let trial: usize = 0;
export let sample: usize = 0;
export let felt: usize = 0;
/** A vector for each place in arrange.ts's order. */
export let gains: usize = 0;
export let integrals: usize = 0;
/** Series: for each degree in turn, a vector for each place. `rates` are those of the log-shares. */
export let shares: usize = 0;
export let rates: usize = 0;
export let inflows: usize = 0;
/** See groups.ts. */
export let feltShares: usize = 0;
export let factors: usize = 0;
export let monomials: usize = 0;
export let pairTables: usize = 0;
/** The lanes' tables as the host gave them, and the weights that the series use, column by column. */
export let laneWeights: usize = 0;
export let table: usize = 0;
/** Lists of whole numbers: the type at each place, and whether any lane feels each type. */
export let order: usize = 0;
export let listed: usize = 0;

const MEANS: usize = memory.data(2 * 16 * 16, 16);
const FELT_TO: usize = memory.data(8, 4);

// Populations are numbered 0 and 1.

// @inline
export function fromOf(side: usize): usize {
  return side * split;
}

// @inline
export function toOf(side: usize): usize {
  return side === 0 ? split : types;
}

/** The end of the population's places that have a series. */
// @inline
export function feltToOf(side: usize): usize {
  return load<usize>(FELT_TO + 4 * side);
}

export function setFeltTo(side: usize, place: usize): void {
  store<usize>(FELT_TO + 4 * side, place);
}

/** The population whose shares its fitness depends on. */
// @inline
export function metBy(side: usize): usize {
  return populations - 1 - side;
}

/** The number of its first weight. */
// @inline
export function tableOf(side: usize): usize {
  return side * (weightCount >> 1);
}

/** The series of its mean fitness. Then, at ORDER, about the logarithm of what its shares summed to before they were scaled. */
// @inline
export function meansOf(side: usize): usize {
  return MEANS + side * (ORDER + 1) * VECTOR;
}

// @inline
export function typeAt(place: usize): usize {
  return load<usize>(order + 4 * place);
}

/** Sets the shape of the tables to come. Gives the first address that is free for the host. */
export function configure(
  typeCount: usize,
  firstPopulation: usize,
  coPlayers: usize,
  weights: usize,
  factorTotal: usize,
  runTotal: usize,
  mutationRate: f64,
  oneTable: bool,
): usize {
  types = typeCount;
  split = firstPopulation;
  populations = split < types ? 2 : 1;
  degree = coPlayers;
  weightCount = weights;
  factorCount = factorTotal;
  runCount = runTotal;
  mutation = mutationRate;
  shared = oneTable;
  skips = degree === 1 && mutation === 0;
  const block = types * VECTOR;
  const inGroups: usize = degree > 1 ? VECTOR : 0;
  logs = (__heap_base + 64) & ~63;
  trial = logs + block;
  sample = trial + block;
  felt = sample + block;
  gains = felt + block;
  integrals = gains + block;
  shares = integrals + block;
  rates = shares + (ORDER + 1) * block;
  inflows = rates + (ORDER + 1) * block;
  feltShares = inflows + (ORDER + 1) * block;
  factors = feltShares + ORDER * types * inGroups;
  monomials = factors + ORDER * factorCount * inGroups;
  pairTables = monomials + (weightCount / types) * inGroups;
  laneWeights = pairTables + ORDER * types * types * inGroups;
  table = laneWeights + (shared ? 0 : weightCount * VECTOR);
  order = table + weightCount * (shared ? 8 : VECTOR);
  listed = order + 4 * types;
  return (listed + 4 * types + 64) & ~63;
}
