#include "descriptor.h"

static void fuzz(Slice input) { fuzz_descriptor("/f_function.xml", input); }
