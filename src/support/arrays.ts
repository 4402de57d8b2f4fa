// Short lists for loops that make millions.

/** As `list.map`, whose result changes its hidden class once V8 has compiled the caller, so that its readers are compiled again. */
export function mapped<Item, Result>(list: readonly Item[], make: (item: Item, index: number) => Result): Result[] {
  const results: Result[] = [];
  for (let index = 0; index < list.length; index++) results.push(make(list[index], index));
  return results;
}

/** A list of doubles. For lists this short, plain arrays cost far less to make than typed ones. */
export function zeros(length: number): number[] {
  const list = new Array<number>(length);
  for (let i = 0; i < length; i++) list[i] = -0;
  return list;
}

const POOL = 2 ** 13;
let pool = new ArrayBuffer(0);
let used = POOL + 1;

/** Zeros. A short list lies in a buffer that it shares with others, since a buffer of its own costs ten times as much. */
export function pooledDoubles(length: number): Float64Array {
  if (length > POOL / 8) return new Float64Array(length);
  if (used + length > POOL) {
    pool = new ArrayBuffer(8 * POOL);
    used = 0;
  }
  used += length;
  return new Float64Array(pool, 8 * (used - length), length);
}

export function pooledCopy(values: ArrayLike<number>): Float64Array {
  const copy = pooledDoubles(values.length);
  copy.set(values);
  return copy;
}
