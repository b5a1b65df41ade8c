/* A kernel's json.loads and json.dumps give what CPython's do, or hand back. */
#include "../unit/cpython.h"

#undef REQUIRE /* The kernels have their own. */
#include "fuzz.h"

static void fuzz(Slice input) { REQUIRE(compare_json(input) != DIFFERED); }
