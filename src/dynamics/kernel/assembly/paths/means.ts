// The means of two tables for pairs at each row of shares: one table in each lane, and four rows at a time, since one sum
// alone waits on itself.
import { add, addProduct, all, both, get, mul, set } from "../vector";

/** Lists the types that reach `least` in any of the four rows, with a vector of each share. Gives how many there are. */
// @inline
function listPresent(rows: usize, types: usize, least: f64, present: usize, shares: usize): usize {
  let kinds: usize = 0;
  for (let type: usize = 0; type < types; type++) {
    const at = rows + 8 * type;
    const x0 = both(at);
    const x1 = both(at + 8 * types);
    const x2 = both(at + 16 * types);
    const x3 = both(at + 24 * types);
    if (f64x2.extract_lane(add(add(x0, x1), add(x2, x3)), 0) < least) continue;
    v128.store(shares + 64 * kinds, x0, 0);
    v128.store(shares + 64 * kinds, x1, 16);
    v128.store(shares + 64 * kinds, x2, 32);
    v128.store(shares + 64 * kinds, x3, 48);
    store<usize>(present + 4 * kinds++, type);
  }
  return kinds;
}

/**
 * `count` is a multiple of four. The tables are square, and `work` has room for a vector for each of their entries and
 * five for each type. `out` gets a vector for each row.
 */
export function pairMeans(
  rows: usize,
  count: usize,
  types: usize,
  least: f64,
  one: usize,
  other: usize,
  work: usize,
  out: usize,
): void {
  // A pair of types has one term, for both of its orders.
  for (let a: usize = 0; a < types; a++) {
    for (let b: usize = 0; b <= a; b++) {
      const ab: usize = 8 * (a * types + b);
      const ba: usize = 8 * (b * types + a);
      const entry = f64x2.replace_lane(both(one + ab), 1, load<f64>(other + ab));
      set(
        work,
        a * types + b,
        a === b ? entry : add(entry, f64x2.replace_lane(both(one + ba), 1, load<f64>(other + ba))),
      );
    }
  }
  const shares = work + 16 * types * types;
  const present = shares + 64 * types;
  for (let row: usize = 0; row < count; row += 4) {
    const kinds = listPresent(rows + 8 * row * types, types, least, present, shares);
    let m0 = all(0);
    let m1 = m0;
    let m2 = m0;
    let m3 = m0;
    let whole0 = m0;
    let whole1 = m0;
    let whole2 = m0;
    let whole3 = m0;
    for (let a: usize = 0; a < kinds; a++) {
      const entries = work + 16 * types * load<usize>(present + 4 * a);
      let s0 = all(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      for (let b: usize = 0, met = shares; b <= a; b++, met += 64) {
        const entry = get(entries, load<usize>(present + 4 * b));
        s0 = addProduct(s0, entry, v128.load(met, 0));
        s1 = addProduct(s1, entry, v128.load(met, 16));
        s2 = addProduct(s2, entry, v128.load(met, 32));
        s3 = addProduct(s3, entry, v128.load(met, 48));
      }
      const own = shares + 64 * a;
      m0 = addProduct(m0, s0, v128.load(own, 0));
      m1 = addProduct(m1, s1, v128.load(own, 16));
      m2 = addProduct(m2, s2, v128.load(own, 32));
      m3 = addProduct(m3, s3, v128.load(own, 48));
      whole0 = add(whole0, v128.load(own, 0));
      whole1 = add(whole1, v128.load(own, 16));
      whole2 = add(whole2, v128.load(own, 32));
      whole3 = add(whole3, v128.load(own, 48));
    }
    set(out, row, f64x2.div(m0, mul(whole0, whole0)));
    set(out, row + 1, f64x2.div(m1, mul(whole1, whole1)));
    set(out, row + 2, f64x2.div(m2, mul(whole2, whole2)));
    set(out, row + 3, f64x2.div(m3, mul(whole3, whole3)));
  }
}
