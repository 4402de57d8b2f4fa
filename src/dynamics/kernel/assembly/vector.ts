// Short names for arithmetic on pairs of doubles.

export function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

/** sum + a b, rounded twice: a fused version would give other bits on other processors. */
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/** The double at this address, in both halves. */
export function both(address: usize): v128 {
  return v128.load64_splat(address);
}

export function storeRow(row: usize, v0: v128, v1: v128, v2: v128, v3: v128): void {
  v128.store(row, v0, 0);
  v128.store(row, v1, 16);
  v128.store(row, v2, 32);
  v128.store(row, v3, 48);
}
