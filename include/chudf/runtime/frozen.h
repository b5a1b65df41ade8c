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

/* The program of cli/launcher.c. It is empty if the build found no static C library. */
extern const char FROZEN_LAUNCHER[];
extern const size_t FROZEN_LAUNCHER_SIZE;
