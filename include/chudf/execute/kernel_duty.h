/* Decides when a kernel may answer a row, and does what CPython would do meanwhile. */
#pragma once

#include "chudf/execute/executor.h"
#include "chudf/execute/hand_backs.h"
#include "chudf/kernel/loader.h"

typedef struct KernelDuty {
    Kernel *kernel;
    Execution *execution;
    bool is_ready;    /* No Python code has run since the kernel was found current. */
    bool has_company; /* There were other threads then. */

    /* An answered row earns one credit, and a hand-back costs some. With none left, it rests. */
    int64_t answered;
    int64_t spent;
    int64_t rest_left;
    int64_t next_rest;
    HandBacks hand_backs;
    bool is_profiled;

    /* Of a row that has met a tick. */
    bool is_long;
    bool is_late;
    int64_t began_ms;
    int64_t step_began_ms;
    int64_t rows_seen;
    Status failure;
} KernelDuty;

void duty_open(KernelDuty *duty, Execution *execution);

void duty_close(KernelDuty *duty);

MUST_USE Status duty_end_block(const KernelDuty *duty);

bool duty_get_ready(KernelDuty *duty);

static ALWAYS_INLINE bool duty_is_steady(const KernelDuty *duty, const Flow *flow) {
    return duty->is_ready & !flow->has_waited;
}

/* If false, CPython must answer the current row. */
static ALWAYS_INLINE bool duty_is_on(KernelDuty *duty, const Flow *flow) {
    return LIKELY(duty_is_steady(duty, flow)) || duty_get_ready(duty);
}

/* After a hand-back, before CPython gets the row. */
MUST_USE Status duty_hand_back(KernelDuty *duty);

MUST_USE Status duty_pause(KernelDuty *duty);

static ALWAYS_INLINE bool duty_must_pause(const KernelDuty *duty, const Flow *flow) {
    return UNLIKELY(duty->is_long || flow_pause_is_due(flow));
}

/* In place of flow_keep_moving. */
static ALWAYS_INLINE MUST_USE Status duty_keep_moving(KernelDuty *duty, const Flow *flow) {
    return duty_must_pause(duty, flow) ? duty_pause(duty) : OK;
}
