/* A compiled function in the worker: its shared object, and its copy of the function's globals. */
#pragma once

#include "chudf/kernel/host.h"

#include "chudf/kernel/objects.h"
#include "chudf/kernel/wire.h"

typedef struct Kernel {
    PyObject_HEAD KernelRow *row;
    KernelBind *bind;
    PyObject *resolve; /* Gives what chudf._function.links.resolve does. */
    PyObject *objects; /* A list of what the links lead to. */
    Object *links;     /* The same, with NULL behind a module that is not imported yet. */
    PyObject *guards;  /* Of the links. NULL if they do not suit the kernel. */
    Kept kept;
    uint64_t binds;
    Arena rows;
} Kernel;

extern PyTypeObject kernel_class;

/* Whether every name and container that the kernel has read is still as it was. This must hold
 * before a row, so ask again whenever Python code may have run. */
bool kernel_is_current(const Kernel *kernel);

/* The work of one kernel_is_current, in items. */
static inline size_t kernel_check_size(const Kernel *kernel) {
    return kernel->kept.size + (kernel->guards ? (size_t)PyList_GET_SIZE(kernel->guards) : 0);
}

/* Binds the kernel again unless it is current. False if the globals no longer suit it. */
bool kernel_refresh(Kernel *kernel);

/* A hand-back returns to the caller's `_setjmp(host.hand_back)`, and leaves half a result. */
static ALWAYS_INLINE void kernel_run(Kernel *kernel, const Slice *values, Buffer *outs,
                                     size_t stride) {
    arena_enter(&kernel->rows);
    rt.rows = 0;
    kernel->row(values, outs, stride);
    arena_leave(&kernel->rows);
}
