// One try at a DOP853 step in every lane, each with its own length.
import { field } from "./field";
import { ACCEPTED, FIFTH, logs, ROW, STAGES, STEP, slopes, TABLEAU, THIRD, trial, types, VECTOR } from "./layout";
import { add, addProduct, both, mul } from "./vector";

/** The first slope after slope 0 that line `line` of the tableau weighs: those between have weight zero. */
function firstUsed(line: usize): usize {
  return line < 2 ? 1 : line < 4 ? 2 : line < 11 ? 3 : 5;
}

/** Writes to `out` the slopes, weighed by one line of the tableau. With `stepped`, the log-shares that they lead to. */
function blend(line: usize, count: usize, out: usize, stepped: bool): void {
  const block = types * ROW;
  const firstWeight = TABLEAU + line * STAGES * 8;
  const lastWeight = firstWeight + count * 8;
  const skipped = firstUsed(line);
  const base = logs;
  const first = slopes;
  for (let at: usize = 0; at < block; at += ROW) {
    let slope = first + at;
    const w = both(firstWeight);
    let s0 = mul(w, v128.load(slope, 0));
    let s1 = mul(w, v128.load(slope, 16));
    let s2 = mul(w, v128.load(slope, 32));
    let s3 = mul(w, v128.load(slope, 48));
    slope += skipped * block;
    for (let weight = firstWeight + skipped * 8; weight < lastWeight; weight += 8, slope += block) {
      const w = both(weight);
      s0 = addProduct(s0, w, v128.load(slope, 0));
      s1 = addProduct(s1, w, v128.load(slope, 16));
      s2 = addProduct(s2, w, v128.load(slope, 32));
      s3 = addProduct(s3, w, v128.load(slope, 48));
    }
    if (stepped) {
      s0 = addProduct(v128.load(base + at, 0), s0, v128.load(STEP, 0));
      s1 = addProduct(v128.load(base + at, 16), s1, v128.load(STEP, 16));
      s2 = addProduct(v128.load(base + at, 32), s2, v128.load(STEP, 32));
      s3 = addProduct(v128.load(base + at, 48), s3, v128.load(STEP, 48));
    }
    v128.store(out + at, s0, 0);
    v128.store(out + at, s1, 16);
    v128.store(out + at, s2, 32);
    v128.store(out + at, s3, 48);
  }
}

/** Sums the squares of both error estimates into FIFTH and THIRD, each log-share's over 1 + its size. */
function sumErrors(): void {
  const block = types * ROW;
  // Slopes 1 and 2 are spent by now, so the estimates take their place.
  const fifths = slopes + block;
  const thirds = fifths + block;
  inline.always(blend(STAGES, STAGES, fifths, false));
  inline.always(blend(STAGES + 1, STAGES, thirds, false));
  const one = f64x2.splat(1);
  for (let vector: usize = 0; vector < ROW; vector += VECTOR) {
    let fifth = f64x2.splat(0);
    let third = fifth;
    for (let at = vector; at < block; at += ROW) {
      const weight = f64x2.div(one, add(one, f64x2.abs(f64x2.pmax(v128.load(logs + at), v128.load(trial + at)))));
      const high = mul(weight, v128.load(fifths + at));
      const low = mul(weight, v128.load(thirds + at));
      fifth = addProduct(fifth, high, high);
      third = addProduct(third, low, low);
    }
    v128.store(FIFTH + vector, fifth);
    v128.store(THIRD + vector, third);
  }
}

/** Leaves the step's result in `trial`, and its errors in FIFTH and THIRD. */
export function tryStep(weights: usize): void {
  for (let stage: usize = 0; stage < STAGES; stage++) {
    field(weights, stage === 0 ? logs : trial, slopes + stage * types * ROW);
    inline.always(blend(stage, stage + 1, trial, true));
  }
  sumErrors();
}

/** Moves the lanes whose bits are set in ACCEPTED to their trial. */
export function keepAccepted(): void {
  for (let at: usize = 0; at < types * ROW; at += VECTOR) {
    const accepted = v128.load(ACCEPTED + (at & (ROW - 1)));
    v128.store(logs + at, v128.bitselect(v128.load(trial + at), v128.load(logs + at), accepted));
  }
}
