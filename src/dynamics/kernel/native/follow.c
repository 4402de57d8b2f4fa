// The queue of orbits: index.ts of ../assembly/. It is compiled once for each width.
#include "step.h"

// Its log-shares follow, and then room for its rows.
typedef struct {
  double weights, time, spread, unit, elapsed, steps, rows, next;
  double logs[];
} LaneOrbit;

static const double VANISHED = -693, RETRY = 1e-6;

static void board(State *s, int lane, const LaneOrbit *orbit) {
  s->unit[lane] = orbit->unit;
  s->spread[lane] = orbit->spread;
  for (size_t i = 0; i < s->call.types; i++) s->logs[i][lane] = orbit->logs[i];
  if (s->call.shared) return;
  const double *weights = s->call.heap + (size_t)orbit->weights / 8;
  for (size_t i = 0; i < s->call.weightCount; i++) s->laneWeights[i][lane] = weights[i];
}

INLINE void writeRow(const State *s, const Vector *source, int lane, LaneOrbit *orbit, double row) {
  double *out = orbit->logs + (size_t)(long)row * s->call.types;
  for (size_t i = 0; i < s->call.types; i++) out[i] = source[i][lane];
}

INLINE void exponentiate(State *s, const Vector *source) {
  EACH_POPULATION(p) {
    Vector sum = ALL(0);
    for (size_t i = p->from; i < p->to; i++) sum += s->sample[i] = MASKED(exponential(source[i]), source[i] > VANISHED);
    const Vector scale = 1 / sum;
    for (size_t i = p->from; i < p->to; i++) s->sample[i] *= scale;
  }
}

INLINE void writeLegs(State *s, LaneOrbit **flying, Vector step, Vector left) {
  const double legs = s->call.legs;
  for (;;) {
    Vector waits = ALL(0);
    int due = 0;
    for (int lane = 0; lane < LANES; lane++) {
      const LaneOrbit *orbit = flying[lane];
      if (!orbit || orbit->rows == legs) continue;
      const double wait = (orbit->rows + 1) * orbit->time - orbit->elapsed;
      if (step[lane] != left[lane] && (wait > step[lane] || step[lane] == 0)) continue;
      waits[lane] = wait;
      due |= 1 << lane;
    }
    if (!due) return;
    if (legs > 1) evaluate(s, waits, s->sample);
    exponentiate(s, legs > 1 ? s->sample : s->trial);
    for (int lane = 0; lane < LANES; lane++) {
      if (due >> lane & 1) writeRow(s, s->sample, lane, flying[lane], ++flying[lane]->rows);
    }
  }
}

INLINE void keepTrial(State *s, Vector step, Vector left) {
  for (size_t i = 0; i < s->call.types; i++) s->logs[i] = SELECT(step > 0, s->trial[i], s->logs[i]);
  s->unit = SELECT(step > 0, step, SELECT(left > 0, s->unit * RETRY, s->unit));
}

static void configure(State *s, Vector *scratch) {
  const size_t types = s->call.types, split = s->call.split, weightCount = s->call.weightCount, inGroups = s->call.degree > 1;
  s->populations = split < types ? 2 : 1;
  s->population[0] = (Population){.from = 0, .to = split, .table = 0, .met = s->population + s->populations - 1};
  s->population[1] = (Population){.from = split, .to = types, .table = weightCount / 2, .met = s->population};
  s->skips = s->call.degree == 1 && s->call.mutation == 0;
  s->logs = scratch;
  s->trial = s->logs + types;
  s->sample = s->trial + types;
  s->felt = s->sample + types;
  s->gains = s->felt + types;
  s->integrals = s->gains + types;
  s->shares = s->integrals + types;
  s->rates = s->shares + (ORDER + 1) * types;
  s->inflows = s->rates + (ORDER + 1) * types;
  s->feltShares = s->inflows + (ORDER + 1) * types;
  s->factors = s->feltShares + ORDER * types * inGroups;
  s->monomials = s->factors + ORDER * s->call.factorCount * inGroups;
  s->pairTables = s->monomials + weightCount / types * inGroups;
  s->laneWeights = s->pairTables + ORDER * types * types * inGroups;
  s->table = (double *)(s->laneWeights + (s->call.shared ? 0 : weightCount));
  s->order = (size_t *)(s->table + weightCount * (s->call.shared ? 1 : LANES));
  s->listed = s->order + types;
  for (size_t type = 0; type < types; type++) s->listed[type] = 0;
}

void FOLLOW(const Call *call, void *scratch) {
  State state = {.call = *call}, *s = &state;
  configure(s, scratch);
  const LaneOrbit *first = (LaneOrbit *)(call->heap + call->queue);
  const double *sharedWeights = call->heap + (size_t)first->weights / 8;
  LaneOrbit *flying[LANES] = {0};
  for (int lane = 0; lane < LANES; lane++) board(s, lane, first);
  for (size_t next = call->queue;;) {
    Vector left = ALL(-1);
    int boarded = 0, mayBoard = 1;
    if (call->legs > 1) for (int lane = 0; lane < LANES; lane++) mayBoard &= !flying[lane];
    for (int lane = 0; lane < LANES; lane++) {
      if (!flying[lane] && mayBoard && next != 0) {
        board(s, lane, flying[lane] = (LaneOrbit *)(call->heap + next));
        next = (size_t)flying[lane]->next / 8;
        boarded = 1;
      }
      if (!flying[lane]) continue;
      const double rest = call->legs * flying[lane]->time - flying[lane]->elapsed;
      left[lane] = rest > 0 ? rest : 0;
    }
    if (!ANY_ABOVE(left, ALL(-1))) return;
    const Vector step = takeStep(s, left, sharedWeights, boarded && !call->shared);
    if (!call->everyStep) writeLegs(s, flying, step, left);
    keepTrial(s, step, left);
    for (int lane = 0; lane < LANES; lane++) {
      LaneOrbit *orbit = flying[lane];
      if (!orbit) continue;
      orbit->elapsed += step[lane];
      if (call->everyStep && step[lane] > 0) writeRow(s, s->logs, lane, orbit, ++orbit->rows);
      const int ends = step[lane] == left[lane] || (!call->everyStep && orbit->rows == call->legs);
      if (++orbit->steps < call->maxSteps && !ends) continue;
      if (ends) orbit->elapsed = -1;
      orbit->unit = s->unit[lane];
      writeRow(s, s->logs, lane, orbit, 0);
      flying[lane] = 0;
    }
  }
}
