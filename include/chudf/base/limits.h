/* The limits that docs/reference/limits.md states. */
#pragma once

#include <stddef.h>

#define MAX_NESTING 100
#define MAX_VALUE_BYTES ((size_t)1 << 30)
#define MAX_EMPTY_ELEMENTS ((size_t)1 << 24)
#define MAX_DESCRIPTOR_BYTES ((size_t)16 << 20)
