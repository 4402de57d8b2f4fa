// The k-th smallest of some numbers, without sorting them.

/** Moves the values below `pivot`, or with `orEqual` those not above it, to the front, and gives where the rest begin. */
// @inline
function partition(from: usize, to: usize, pivot: f64, orEqual: bool): usize {
  let front = from;
  for (let at = from; at < to; at += 8) {
    const value = load<f64>(at);
    store<f64>(at, load<f64>(front));
    store<f64>(front, value);
    // A branch here would be mispredicted half the time, which makes the usual quickselect three times as slow.
    front += usize(orEqual ? value <= pivot : value < pivot) << 3;
  }
  return front;
}

/** Gives the value that a sort would put at `place`, and leaves it there with nothing larger before it. None may be NaN. */
export function nthLowest(values: usize, count: usize, place: usize): f64 {
  const at = values + 8 * place;
  let low = values;
  let high = values + 8 * count;
  while (high - low > 8) {
    const first = load<f64>(low);
    const middle = load<f64>(low + (((high - low) >> 4) << 3));
    const last = load<f64>(high - 8);
    const pivot = first < middle === middle < last ? middle : first < middle === first < last ? last : first;
    const below = partition(low, high, pivot, false);
    if (at < below) high = below;
    else if (below > low) low = below;
    else {
      low = partition(low, high, pivot, true);
      if (at < low) break;
    }
  }
  return load<f64>(at);
}

// @inline
export function isNumber(value: f64): bool {
  return value <= Infinity;
}

/** The same on a copy in `work`, where NaN ranks last. */
export function quantile(values: usize, count: usize, place: usize, work: usize): f64 {
  for (let at: usize = 0; at < 8 * count; at += 8) {
    const value = load<f64>(values + at);
    store<f64>(work + at, isNumber(value) ? value : Infinity);
  }
  return nthLowest(work, count, place);
}
