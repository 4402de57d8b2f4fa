// The kernel as a Node-API addon. This file runs on any x86-64 processor, and exports only the widths that this one has.
// It keeps no state, so any number of threads may load it.
#define NAPI_VERSION 8
#include <node_api.h>
#include <stdlib.h>

#include "kernel.h"

typedef void Follow(const Call *, void *);

enum { NUMBERS = 14 };

static napi_value fail(napi_env env, const char *message) {
  napi_throw_error(env, NULL, message);
  return NULL;
}

// (heap, ...the arguments of `configure`, ...those of `follow`), as ../backend.ts lists them.
static napi_value run(napi_env env, napi_callback_info info) {
  napi_value args[1 + NUMBERS];
  size_t count = 1 + NUMBERS;
  void *follow, *heap, *scratch;
  double n[NUMBERS];
  int wrong = napi_get_cb_info(env, info, &count, args, NULL, &follow) != napi_ok ||
              napi_get_typedarray_info(env, args[0], NULL, NULL, &heap, NULL, NULL) != napi_ok;
  for (int i = 0; i < NUMBERS && !wrong; i++) wrong = napi_get_value_double(env, args[1 + i], &n[i]) != napi_ok;
  if (wrong) return fail(env, "The native kernel does not match this build: run `npm run build`.");
  const Call call = {
      .heap = heap,
      .types = n[0], .split = n[1], .degree = n[2], .weightCount = n[3], .factorCount = n[4], .runCount = n[5],
      .mutation = n[6], .shared = n[7], .lists = n[8] / 8, .queue = n[9] / 8,
      .logTolerance = n[10], .legs = n[11], .maxSteps = n[12], .everyStep = n[13],
  };
  if (posix_memalign(&scratch, WIDEST_VECTOR, scratchBytes(&call)) != 0) return fail(env, "The kernel is out of memory.");
  ((Follow *)follow)(&call, scratch);
  free(scratch);
  return NULL;
}

static void offer(napi_env env, napi_value exports, const char *name, Follow *follow) {
  napi_value function;
  if (napi_create_function(env, name, NAPI_AUTO_LENGTH, run, (void *)follow, &function) == napi_ok)
    napi_set_named_property(env, exports, name, function);
}

NAPI_MODULE_INIT() {
  // These also ask whether the operating system saves the registers.
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f")) offer(env, exports, "AVX-512", followAvx512);
  if (__builtin_cpu_supports("avx2")) offer(env, exports, "AVX2", followAvx2);
  return exports;
}
