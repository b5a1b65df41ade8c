#include "chudf/process/guards.h"

#include "chudf/base/memory.h"
#include "chudf/process/footprint.h"
#include "chudf/process/monitor.h"
#include "chudf/process/pipes.h"
#include "chudf/process/signal_stacks.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct {
    int number;
    const char *message;
} CRASHES[] = {
    {SIGSEGV, "crashed with SIGSEGV (segmentation fault)"},
    {SIGBUS, "crashed with SIGBUS (bus error)"},
    {SIGILL, "crashed with SIGILL (illegal instruction)"},
    {SIGFPE, "crashed with SIGFPE (arithmetic fault)"},
    {SIGABRT, "crashed with SIGABRT (aborted)"},
};

/* Another thread sends this to park the main one, which owns the output. */
#define PARK_SIGNAL (SIGRTMAX - 5)

enum { LAST_WORDS_SECONDS = 5 };

static void (*reporter)(const char *message);
static pthread_t main_thread;
static pid_t worker_process;
static atomic_bool has_tracebacks;
static bool is_forked_child;
static bool forks_from_main_thread;
static const char *timeout_message;
static _Atomic uint64_t memory_limit;
static const char *memory_message;
static const char *_Atomic cause;
static atomic_flag has_shown_traceback = ATOMIC_FLAG_INIT;

static bool is_armed(void) { return reporter && !is_forked_child; }

/* The first cause stands. The alarm ends the process if the report itself gets stuck. */
static bool set_cause(const char *message) {
    const char *none = NULL;
    if (!atomic_compare_exchange_strong(&cause, &none, message))
        return false;
    signal(SIGALRM, SIG_DFL);
    alarm(LAST_WORDS_SECONDS);
    return true;
}

static void report_cause(void) { reporter(cause); }

static _Noreturn void end_process(int status) {
    for (;;)
        syscall(SYS_exit_group, status);
}

void guards_abandon(const char *message) {
    if (!is_armed() || monitor_is_this_thread())
        end_process(FAIL_FUNCTION);
    set_cause(message);
    if (has_tracebacks && !atomic_flag_test_and_set(&has_shown_traceback))
        raise(TRACEBACK_SIGNAL);
    if (pthread_equal(pthread_self(), main_thread))
        monitor_hand_over(report_cause);
    pthread_kill(main_thread, PARK_SIGNAL);
    for (;;)
        pause();
}

static void on_park(__attribute__((unused)) int number) { guards_abandon(cause); }

/* This comes a second time only if the function has kept the signal from the main thread. */
static void on_timeout(void) {
    if (set_cause(timeout_message))
        pthread_kill(main_thread, PARK_SIGNAL);
    else
        monitor_hand_over(report_cause);
}

static bool is_over_memory_limit(void) {
    uint64_t limit = memory_limit;
    return limit && footprint_peak() > limit;
}

/* The function's other threads go on taking memory, so the report must not wait for long. */
static void look_at_memory(void) {
    enum { LOOKS_BEFORE_HANDING_OVER = 50 };
    static int looks;
    if (!is_over_memory_limit())
        return;
    if (set_cause(memory_message))
        pthread_kill(main_thread, PARK_SIGNAL);
    else if (++looks == LOOKS_BEFORE_HANDING_OVER)
        monitor_hand_over(report_cause);
}

static void on_crash(int number) {
    for (size_t i = 0; is_armed() && i < COUNT_OF(CRASHES); i++)
        if (CRASHES[i].number == number)
            guards_abandon(CRASHES[i].message);
    signal(number, SIG_DFL);
    raise(number);
}

static void on_exit_call(void) {
    if (is_armed())
        guards_abandon("the function ended the process by calling exit");
}

/* These skip atexit, and would pass a table function's first rows for all of them. Python and its
 * extensions find them before the C library's. The child of a vfork runs no fork handler. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) void _exit(int status) {
    bool ends_report = cause && status == FAIL_FUNCTION;
    if (is_armed() && getpid() == worker_process && !ends_report)
        guards_abandon("the function ended the process by calling _exit");
    end_process(status);
}

__attribute__((visibility("default"))) void _Exit(int status) { _exit(status); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static void before_fork(void) {
    forks_from_main_thread = pthread_equal(pthread_self(), main_thread);
}

static void in_forked_child(void) {
    if (is_forked_child)
        return;
    is_forked_child = true;
    monitor_tick = true;
    pipes_close();
    /* Linux sends this when the forking thread ends, which only the main one does with us. */
    if (forks_from_main_thread &&
        (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != worker_process))
        _exit(FAIL_FUNCTION);
}

void guards_install(void (*on_fatal_error)(const char *message)) {
    reporter = on_fatal_error;
    main_thread = pthread_self();
    worker_process = getpid();
    signal_stacks_install();
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i].number, &action, NULL);
    action.sa_handler = on_park;
    sigaction(PARK_SIGNAL, &action, NULL);
    on_out_of_memory(guards_abandon);
    atexit(on_exit_call);
    pthread_atfork(before_fork, NULL, in_forked_child);
}

void guards_disarm(void) {
    reporter = NULL;
    on_out_of_memory(NULL);
}

void guards_set_tracebacks(bool are_handled) { has_tracebacks = are_handled; }

void guards_set_timeout(int64_t timeout_ms, const char *message) {
    timeout_message = message;
    monitor_set_timeout(timeout_ms, on_timeout);
}

void guards_limit_memory(uint64_t bytes, const char *message) {
    memory_message = bytes ? message : memory_message;
    memory_limit = bytes;
    guards_check_memory();
    monitor_set_routine(bytes ? look_at_memory : NULL);
}

void guards_check_memory(void) {
    if (is_over_memory_limit())
        guards_abandon(memory_message);
}

void guards_check_fork(void) {
    if (UNLIKELY(is_forked_child))
        _exit(0);
}
