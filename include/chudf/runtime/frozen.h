/* The bytecode of src/python, which scripts/freeze.py generates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct FrozenModule {
    const char *name;
    const unsigned char *code;
    int size;
    bool is_package;
} FrozenModule;

extern const FrozenModule FROZEN_MODULES[];
extern const size_t FROZEN_MODULE_COUNT;
