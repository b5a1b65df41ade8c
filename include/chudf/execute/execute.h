/* Runs a function over all of its input. */
#pragma once

#include "chudf/execute/definition.h"
#include "chudf/execute/flow.h"

/* The flow's input and output must be open. Committed rows may still be unwritten afterwards. */
MUST_USE Status execute(const Definition *definition, Flow *flow);
