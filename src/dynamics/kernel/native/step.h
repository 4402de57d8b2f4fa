// One step in every lane: arrange.ts and step.ts of ../assembly/.
#include "series.h"

static const double LONGEST = 10, STEEPEST = 6, ROUNDING = -37, MARGIN = 12, INFINITE = __builtin_inf();

INLINE int markFelt(const State *s, Vector floor) {
  const Vector least = s->call.mutation > 0 ? ALL(-INFINITE) : floor;
  int changed = 0;
  for (size_t type = 0; type < s->call.types; type++) {
    const size_t isFelt = s->call.mutation > 0 || ANY_ABOVE(s->logs[type], least);
    changed |= isFelt != s->listed[type];
    s->listed[type] = isFelt;
    s->felt[type] = (Vector)(s->logs[type] > least);
  }
  return changed;
}

APART void arrange(State *s, const double *sharedWeights) {
  size_t *order = s->order;
  EACH_POPULATION(p) {
    size_t front = p->from, back = p->to;
    for (size_t type = p->from; type < p->to; type++) order[!s->skips || s->listed[type] ? front++ : --back] = type;
    p->feltTo = front;
  }
  if (s->call.degree > 1) {
    arrangeGroups(s, sharedWeights);
    return;
  }
  EACH_POPULATION(p) {
    const size_t from = p->from, to = p->to, met = p->met->from, width = s->call.weightCount / s->populations / (to - from);
    const size_t columns = s->skips ? p->met->feltTo - met : width;
    for (size_t column = 0, at = p->table; column < columns; column++) {
      const size_t first = p->table + (s->skips ? order[met + column] - met : column);
      for (size_t i = from; i < to; i++, at++) {
        const size_t weight = first + (order[i] - from) * width;
        if (s->call.shared) s->table[at] = sharedWeights[weight];
        else ((Vector *)s->table)[at] = s->laneWeights[weight];
      }
    }
  }
}

INLINE Vector reachOf(State *s, int k) {
  Vector size = ALL(0), inflow = ALL(0);
  EACH_POPULATION(p) for (size_t i = k * s->call.types + p->from; i < k * s->call.types + p->feltTo; i++) {
    size += ABS(s->shares[i]);
    if (s->call.mutation > 0) inflow += ABS(s->inflows[i]);
  }
  const double root = 1.0 / (k + 1);
  const Vector error = (inflow + size * s->spread) * s->unit * root;
  return MASKED(exponential((s->call.logTolerance - roughLog(error)) * root), error < 1e250);
}

APART void evaluate(State *s, Vector time, Vector *out) {
  const size_t types = s->call.types, *order = s->order;
  const Vector ratio = time / s->unit, *logs = s->logs;
  Vector powers[ORDER + 1], power = time, mean, *gains = s->gains;
  UNROLLED for (int k = 0; k <= ORDER; k++, power *= ratio) powers[k] = power * (1.0 / (k + 1));
  EACH_POPULATION(p) multiply(s->shares + p->from, types, p->feltTo - p->from, powers, ORDER + 1, s->integrals + p->from);
  EACH_POPULATION(p) {
    const size_t from = p->from, to = p->to;
    Vector common = p->means[ORDER];
    if (s->skips) {
      pairFitness(s, p, s->integrals, to, gains);
      multiply(p->means, 1, 1, powers, ORDER, &mean);
      common = mean + common;
    } else multiply(s->rates + from, types, to - from, powers, ORDER, gains + from);
    for (size_t i = from; i < to; i++) out[order[i]] = logs[order[i]] + (gains[i] -= common);
  }
}

INLINE Vector withRise(Vector most, Vector rise, Vector gap) {
  const Vector room = PMAX(gap, ALL(STEEPEST));
  return ANY_ABOVE(rise, room) ? PMAX(most, MASKED(rise / room, rise > room)) : most;
}

INLINE Vector overshootOf(State *s, Vector step, Vector ceiling) {
  Vector moved = ALL(0), most = ALL(0);
  EACH_POPULATION(p) {
    Vector drift = p->means[ORDER];
    for (size_t i = p->from; i < p->feltTo; i++) {
      moved += ABS(s->integrals[i] - s->shares[i] * step);
      drift += s->shares[i] * s->gains[i];
    }
    most = PMAX(most, ABS(drift));
  }
  const Vector hidden = moved * s->spread;
  for (size_t i = 0; i < s->call.types; i++) {
    const Vector rise = PMAX(s->gains[i], ALL(0)) + MASKED(hidden, ~(Bits)s->felt[s->order[i]]);
    most = withRise(most, rise, ceiling - s->logs[s->order[i]]);
    if (s->call.mutation > 0) most = withRise(most, -s->gains[i], s->call.logTolerance - roughLog(s->inflows[i] * step));
  }
  return most;
}

INLINE Vector takeStep(State *s, Vector left, const double *sharedWeights, int newTables) {
  const double logTolerance = s->call.logTolerance;
  const Vector busy = (Vector)(left >= 0), exposure = roughLog(1 + s->spread * s->unit * LONGEST);
  const Vector floor = (logTolerance - MARGIN < ROUNDING ? logTolerance - MARGIN : ROUNDING) - exposure;
  if (markFelt(s, SELECT(busy, floor, ALL(INFINITE))) || newTables) arrange(s, sharedWeights);
  expand(s);
  const Vector reach = PMIN(PMIN(reachOf(s, ORDER - 1), reachOf(s, ORDER)), ALL(LONGEST));
  for (Vector step = MASKED(PMIN(reach * s->unit, left), busy);;) {
    evaluate(s, step, s->trial);
    const Vector overshoot = MASKED(overshootOf(s, step, logTolerance - exposure), step > 0);
    if (!ANY_ABOVE(overshoot, ALL(1))) return step;
    step = SELECT(overshoot > 1, 0.9 * step / overshoot, step);
  }
}
