// What the addon and the kernel share. The kernel is ../assembly/ over again, with the same operations in the same
// order and the same names, so both give the same bits. The reasons for each step are written there.
#include <stddef.h>

enum { ORDER = 13, WIDEST_VECTOR = 64 };

// The arguments of `configure` and `follow` in ../assembly/. Places in the heap count doubles here.
typedef struct {
  double *heap;
  size_t types, split, degree, weightCount, factorCount, runCount;
  double mutation;
  int shared;
  size_t lists, queue;
  double logTolerance, legs, maxSteps;
  int everyStep;
} Call;

// The working memory that `follow` needs, which must start at a multiple of WIDEST_VECTOR.
static inline size_t scratchBytes(const Call *call) {
  const size_t types = call->types, columns = call->weightCount / types;
  const size_t groups = call->degree < 2 ? 0 : ORDER * (types + types * types + call->factorCount) + columns;
  const size_t vectors = (3 * (ORDER + 1) + 6) * types + groups;
  const size_t tables = call->weightCount * (call->shared ? sizeof(double) : 2 * WIDEST_VECTOR);
  return vectors * WIDEST_VECTOR + tables + 2 * types * sizeof(size_t);
}

void followAvx2(const Call *call, void *scratch);
void followAvx512(const Call *call, void *scratch);
