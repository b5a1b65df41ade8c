#include "chudf/execute/kernel_duty.h"

#include "chudf/base/clock.h"
#include "chudf/process/heartbeat.h"
#include "chudf/process/pipes.h"
#include "chudf/runtime/exceptions.h"

enum {
    TRIES = 4, /* The hand-backs in a row that start a rest. */
    MOST_CREDIT = 1024,
    ITEMS_PER_CREDIT = 32, /* Comparing this many items of globals takes what a row saves. */
    BINDING_COST = 128,
    FIRST_REST = 32,
    LONGEST_REST = 1 << 15,
};

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

static bool has_other_threads(void) {
    return PyThreadState_Next(PyInterpreterState_ThreadHead(PyInterpreterState_Main())) != NULL;
}

static int64_t cost_of_a_check(const KernelDuty *duty) {
    return (int64_t)kernel_check_size(duty->kernel) / ITEMS_PER_CREDIT;
}

static void rest(KernelDuty *duty) {
    duty->rest_left = duty->next_rest + TRIES * cost_of_a_check(duty);
    duty->next_rest = least(4 * duty->next_rest, LONGEST_REST);
    duty->spent = duty->answered - (TRIES - 1);
    if (!duty->is_profiled)
        hand_backs_announce(&duty->hand_backs, duty->execution->definition);
}

bool duty_get_ready(KernelDuty *duty) {
    duty->execution->flow->has_waited = false;
    if (duty->rest_left > 0) {
        duty->rest_left--;
        if (duty->is_profiled)
            hand_backs_add(&duty->hand_backs, SITE_UNBOUND, 0, 1);
        return false;
    }
    if (duty->is_ready && !duty->has_company && !has_other_threads())
        return true;
    uint64_t binds = duty->kernel->binds;
    duty->has_company = has_other_threads();
    duty->is_ready = kernel_refresh(duty->kernel);
    duty->spent += duty->kernel->binds != binds ? BINDING_COST : 0;
    if (!duty->is_ready) {
        /* The note comes first, so it counts the rows of the rest in advance. */
        hand_backs_add(&duty->hand_backs, SITE_UNBOUND, 0, duty->is_profiled ? 1 : duty->next_rest);
        rest(duty);
    }
    return duty->is_ready;
}

/* A kernel holds the GIL from one tick to the next, so other threads need frequent ticks. */
static Status let_python_run(KernelDuty *duty) {
    enum { SWITCH_MS = 5, CHECK_COST_PER_MS = 1000 };
    if (has_other_threads()) {
        monitor_quicken(SWITCH_MS + cost_of_a_check(duty) / CHECK_COST_PER_MS);
        PyEval_RestoreThread(PyEval_SaveThread());
    }
    duty->is_ready = false;
    return PyErr_CheckSignals() == 0 ? OK : exception_to_status(NULL);
}

/* Just before the timeout the row goes to CPython, so that the report has a traceback. */
static bool has_time(KernelDuty *duty, int64_t now) {
    enum { LAST_MS = 300, LONGEST_HOLD_MS = 2000 };
    int64_t timeout_ms = duty->execution->definition->timeout_ms;
    duty->is_late =
        timeout_ms && now - duty->step_began_ms >= timeout_ms - least(timeout_ms / 4, LAST_MS);
    /* A LIMIT may be waiting for the rows that a generator has yielded. */
    return !duty->is_late && (!rt.rows || now - duty->began_ms < LONGEST_HOLD_MS);
}

static bool on_tick(void *context) {
    KernelDuty *duty = context;
    int64_t now = now_ms();
    if (!duty->is_long) {
        duty->is_long = true;
        duty->began_ms = duty->step_began_ms = now;
        duty->rows_seen = 0;
    }
    monitor_rearm_inside_call();
    if (rt.rows != duty->rows_seen) {
        duty->rows_seen = rt.rows;
        duty->step_began_ms = now;
        monitor_rearm();
    }
    pipes_sip();
    duty->failure = rt.rows ? heartbeat_beat() : OK;
    if (duty->failure == OK)
        duty->failure = let_python_run(duty);
    if (duty->failure == OK && has_time(duty, now) && kernel_is_current(duty->kernel))
        return true;
    rt.site = SITE_INTERRUPTED;
    return false;
}

void duty_open(KernelDuty *duty, Execution *execution) {
    *duty = (KernelDuty){.kernel = (Kernel *)execution->definition->kernel,
                         .execution = execution,
                         .spent = -MOST_CREDIT / 16,
                         .is_profiled = hand_backs_are_profiled(),
                         .next_rest = FIRST_REST};
    host.on_tick = on_tick;
    host.context = duty;
    rt.tick = &monitor_tick;
}

void duty_close(KernelDuty *duty) { free(duty->hand_backs.counts); }

Status duty_end_block(const KernelDuty *duty) {
    if (!duty->is_profiled)
        return OK;
    return hand_backs_save(&duty->hand_backs, duty->execution->definition, duty->answered);
}

Status duty_hand_back(KernelDuty *duty) {
    hand_backs_add(&duty->hand_backs, rt.site, rt.caller, 1);
    rt.site = rt.caller = SITE_UNKNOWN;
    PyErr_Clear();
    rt_release_objects();
    duty->is_ready = false;
    int64_t most = MOST_CREDIT + TRIES * cost_of_a_check(duty);
    if (duty->answered - duty->spent >= most) {
        duty->spent = duty->answered - most;
        duty->next_rest = FIRST_REST;
    }
    duty->spent += 1 + cost_of_a_check(duty);
    if (duty->spent > duty->answered && !duty->is_profiled)
        rest(duty);
    /* CPython gets the whole of the timeout, as it would with no kernel. */
    if (duty->is_long && !duty->is_late)
        monitor_rearm();
    return duty->failure;
}

Status duty_pause(KernelDuty *duty) {
    if (duty->is_long)
        monitor_tick = true;
    duty->is_long = false;
    Flow *flow = duty->execution->flow;
    flow->has_waited = true;
    if (monitor_tick_is_due() && duty->is_ready)
        TRY(let_python_run(duty));
    return flow_pause(flow);
}
