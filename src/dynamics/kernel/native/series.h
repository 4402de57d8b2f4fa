// The Taylor series of a step: vector.ts, layout.ts, multiply.ts, groups.ts and series.ts of ../assembly/.
#include <immintrin.h>

#include "kernel.h"

#ifdef __AVX512F__
#define LANES 8
#define OP(name) _mm512_##name##_pd
#define ANY_ABOVE(a, b) (_mm512_cmp_pd_mask(a, b, _CMP_GT_OQ) != 0)
#define FOLLOW followAvx512
#else
#define LANES 4
#define OP(name) _mm256_##name##_pd
#define ANY_ABOVE(a, b) (_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_GT_OQ)) != 0)
#define FOLLOW followAvx2
#endif

#define INLINE static inline __attribute__((always_inline))
#define APART static __attribute__((noinline))
#define UNROLLED _Pragma("GCC unroll 16")
#define ALL(x) ((Vector)OP(set1)(x))
// As WebAssembly's, which give `a` if either is NaN.
#define PMAX(a, b) ((Vector)OP(max)(b, a))
#define PMIN(a, b) ((Vector)OP(min)(b, a))
#define MASKED(x, mask) ((Vector)((Bits)(x) & (Bits)(mask)))
#define SELECT(mask, yes, no) ((Vector)(((Bits)(yes) & (Bits)(mask)) | ((Bits)(no) & ~(Bits)(mask))))
#define ABS(x) MASKED(x, ~(Bits)ALL(-0.0))

typedef double Vector __attribute__((vector_size(8 * LANES)));
typedef unsigned long long Bits __attribute__((vector_size(8 * LANES)));

typedef struct Population {
  Vector means[ORDER + 1];
  size_t from, feltTo, to, table;
  const struct Population *met;
} Population;

typedef struct {
  Vector unit, spread;
  Vector *logs, *trial, *sample, *felt, *gains, *integrals, *shares, *rates, *inflows;
  Vector *feltShares, *factors, *monomials, *pairTables, *laneWeights;
  double *table;
  size_t *order, *listed, populations, unfelt;
  Population population[2];
  int skips;
  Call call;
} State;

#define EACH_POPULATION(p) for (Population *p = s->population; p < s->population + s->populations; p++)

static const double LN2 = 0.6931471805599453;

INLINE Vector exponential(Vector log) {
  const double rounder = 6755399441055744.0;
  const double c0 = 30240 / (LN2 * LN2 * LN2 * LN2 * LN2), c1 = 15120 / (LN2 * LN2 * LN2 * LN2);
  const double c2 = 3360 / (LN2 * LN2 * LN2), c3 = 420 / (LN2 * LN2), c4 = 30 / LN2;
  const Vector power = PMIN(PMAX(log * 1.4426950408889634, ALL(-1000)), ALL(1000)), whole = power + rounder;
  const Vector r = power - (whole - rounder), square = r * r;
  const Vector even = c0 + square * (c2 + square * c4), odd = r * (c1 + square * (c3 + square));
  return (Vector)((Bits)((even + odd) / (even - odd)) + ((Bits)whole << 52));
}

INLINE Vector roughLog(Vector value) { return ((Vector)((Bits)value >> 12 | (Bits)ALL(4096)) - (4096 + 1023)) * LN2; }

enum { MOST_ROWS = 10 };

// Here sizes and steps count vectors for `a`, and doubles for `b`. `rows` and the sizes are constants once it is inlined.
INLINE void someRows(int rows, const Vector *a, size_t aSize, ptrdiff_t aStep, const double *b, size_t bSize, size_t bStep,
                     size_t count, Vector *out) {
  Vector sums[MOST_ROWS];
  UNROLLED for (int r = 0; r < rows; r++) sums[r] = ALL(0);
  do {
    UNROLLED for (int r = 0; r < rows; r++) sums[r] += a[r * aSize] * (bSize == 1 ? ALL(b[r]) : ((const Vector *)b)[r]);
    a += aStep;
    b += bStep;
  } while (--count > 0);
  UNROLLED for (int r = 0; r < rows; r++) out[r] = sums[r];
}

INLINE void allRows(size_t left, const Vector *a, size_t aSize, ptrdiff_t aStep, const double *b, size_t bSize, size_t bStep,
                    size_t count, Vector *out) {
  for (size_t rows; left > 0; left -= rows, a += rows * aSize, b += rows * bSize, out += rows) {
    rows = left <= MOST_ROWS ? left : left < 2 * MOST_ROWS ? left / 2 : MOST_ROWS;
    UNROLLED for (int each = 1; each <= MOST_ROWS; each++) {
      if (rows == (size_t)each) someRows(each, a, aSize, aStep, b, bSize, bStep, count, out);
    }
  }
}

INLINE void multiply(const Vector *matrix, size_t height, size_t rows, const Vector *terms, size_t count, Vector *out) {
  allRows(rows, terms, 0, 1, (const double *)matrix, LANES, height * LANES, count, out);
}

INLINE void weigh(const State *s, size_t first, size_t height, size_t rows, const Vector *terms, size_t count, Vector *out) {
  if (s->call.shared) allRows(rows, terms, 0, 1, s->table + first, 1, height, count, out);
  else multiply((const Vector *)s->table + first, height, rows, terms, count, out);
}

INLINE void convolve(size_t types, const Vector *a, const Vector *b, size_t k, size_t rows, Vector *out) {
  allRows(rows, a + k * types, 1, -(ptrdiff_t)types, (const double *)b, LANES, types * LANES, k + 1, out);
}

enum { RUN = 5 };

INLINE const unsigned *runsOf(const State *s) { return (const unsigned *)(s->call.heap + s->call.lists); }

INLINE size_t tailOf(const State *s, size_t type) { return runsOf(s)[RUN * s->call.runCount + type]; }

APART const Vector *monomialsAt(const State *s, size_t k, const Vector *newShares) {
  const size_t types = s->call.types, width = s->call.factorCount, unfelt = s->unfelt;
  if (s->call.degree == 2) return newShares + (types - unfelt);
  Vector *factors = s->factors, *newFactors = factors + k * width, *monomials = s->monomials;
  for (size_t i = unfelt; i < types; i++) newFactors[i] = newShares[i - unfelt];
  for (const unsigned *run = runsOf(s), *end = run + RUN * s->call.runCount; run < end; run += RUN) {
    if (run[4] < unfelt) continue;
    Vector *out = run[2] < width ? newFactors + run[2] : monomials + (run[2] - width);
    allRows(run[3], newFactors + run[0], 0, -(ptrdiff_t)width, (double *)(factors + run[1]), LANES, width * LANES, k + 1, out);
  }
  return monomials + tailOf(s, 0);
}

INLINE void arrangeGroups(State *s, const double *sharedWeights) {
  const size_t types = s->call.types, weightCount = s->call.weightCount, width = weightCount / types;
  for (size_t type = 0; type < types; type++) s->feltShares[type] = ALL(s->listed[type]);
  s->unfelt = 0;
  const Vector *end = monomialsAt(s, 0, s->feltShares);
  for (size_t type = 0, column = 0, at = 0; type < types; type++) {
    s->unfelt += !s->listed[type];
    for (const Vector *monomial = end - tailOf(s, type); monomial < end; monomial++, column++) {
      if (!s->listed[type] || (*monomial)[0] == 0) continue;
      for (size_t weight = column; weight < weightCount; weight += width, at++) {
        if (s->call.shared) s->table[at] = sharedWeights[weight];
        else ((Vector *)s->table)[at] = s->laneWeights[weight];
      }
    }
  }
}

APART void groupFitness(const State *s, size_t k, Vector *out) {
  const size_t types = s->call.types, kinds = types - s->unfelt;
  Vector *newShares = s->feltShares + k * kinds;
  for (size_t type = 0, at = 0; type < types; type++) if (s->listed[type]) newShares[at++] = s->shares[k * types + type];
  const Vector *end = monomialsAt(s, k, newShares);
  Vector *pairTable = s->pairTables + (ORDER - 1 - k) * kinds * types;
  for (size_t at = 0, first = 0; at < kinds; at++) {
    const size_t count = tailOf(s, s->unfelt + at);
    weigh(s, first, types, types, end - count, count, pairTable + at * types);
    first += count * types;
  }
  multiply(pairTable, types, types, s->feltShares, (k + 1) * kinds, out);
}

INLINE void pairFitness(const State *s, const Population *p, const Vector *terms, size_t to, Vector *out) {
  weigh(s, p->table, p->to - p->from, to - p->from, terms + p->met->from, p->met->feltTo - p->met->from, out + p->from);
}

INLINE void startShares(const State *s, Population *p) {
  const size_t from = p->from, to = p->feltTo, *order = s->order;
  Vector sum = ALL(0), *shares = s->shares;
  for (size_t i = from; i < to; i++) sum += shares[i] = MASKED(exponential(s->logs[order[i]]), s->felt[order[i]]);
  for (size_t i = from; i < to; i++) shares[i] /= sum;
  if (s->call.mutation > 0) {
    const double inflow = s->call.mutation / (double)(p->to - from);
    for (size_t i = from; i < to; i++) s->inflows[i] = inflow / shares[i];
  }
  p->means[ORDER] = 2 * (sum - 1) / (sum + 1);
}

INLINE void expandShares(const State *s, Population *p, size_t k) {
  const size_t types = s->call.types, from = p->from, to = p->feltTo;
  const int mutates = s->call.mutation > 0;
  Vector *shares = s->shares, *rates = s->rates, *rate = rates + k * types, *next = shares + (k + 1) * types;
  if (s->call.degree == 1) pairFitness(s, p, shares + k * types, to, rate);
  else if (s->call.degree > 1) groupFitness(s, k, rate);
  else {
    const Vector constant = ALL(k == 0);
    weigh(s, 0, types, types, &constant, 1, rate);
  }
  if (mutates) for (size_t i = from; i < to; i++) rate[i] += s->inflows[k * types + i];
  convolve(types, shares + from, rates + from, k, to - from, next + from);
  Vector mean = ALL(0);
  for (size_t i = from; i < to; i++) mean += next[i];
  p->means[k] = mean;
  const Vector scale = s->unit * (1 / (double)(int)(k + 1));
  for (size_t i = from; i < to; i++) {
    next[i] = (next[i] - shares[i] * mean) * scale;
    rate[i] -= mean;
  }
  if (!mutates) return;
  Vector *inflow = s->inflows + (k + 1) * types;
  convolve(types, s->inflows + from, rates + from, k, to - from, inflow + from);
  for (size_t i = from; i < to; i++) inflow[i] = -(inflow[i] * scale);
}

// The operations of `expandShares` at every degree, for one population in pairs with no mutation, and so few types that
// their sums stay in registers throughout. WebAssembly has too few registers to gain by this.
INLINE void expandFew(State *s, const int rows) {
  const size_t types = s->call.types;
  const double *table = s->table;
  Vector *shares = s->shares, *rates = s->rates, rate[MOST_ROWS], next[MOST_ROWS];
  for (size_t k = 0; k < ORDER; k++) {
    if (s->call.shared) someRows(rows, shares + k * types, 0, 1, table, 1, types, rows, rate);
    else someRows(rows, shares + k * types, 0, 1, table, LANES, types * LANES, rows, rate);
    UNROLLED for (int i = 0; i < rows; i++) next[i] = ALL(0);
    if (k > 0) someRows(rows, shares + k * types, 1, -(ptrdiff_t)types, (double *)rates, LANES, types * LANES, k, next);
    Vector mean = ALL(0);
    UNROLLED for (int i = 0; i < rows; i++) mean += next[i] += shares[i] * rate[i];
    s->population->means[k] = mean;
    const Vector scale = s->unit * (1 / (double)(int)(k + 1));
    UNROLLED for (int i = 0; i < rows; i++) {
      shares[(k + 1) * types + i] = (next[i] - shares[i] * mean) * scale;
      rates[k * types + i] = rate[i] - mean;
    }
  }
}

APART void expand(State *s) {
  EACH_POPULATION(p) startShares(s, p);
  const size_t few = s->skips && s->populations == 1 ? s->population->feltTo : 0;
  UNROLLED for (int rows = 1; rows <= MOST_ROWS; rows++) if (few == (size_t)rows) expandFew(s, rows);
  if (few > 0 && few <= MOST_ROWS) return;
  for (size_t k = 0; k < ORDER; k++) EACH_POPULATION(p) expandShares(s, p, k);
}
