/* For a function that crashes, calls C's exit, runs out of memory or forks. */
#include "chudf/worker/worker.h"

#include "chudf/base/memory.h"
#include "chudf/runtime/calls.h"
#include "chudf/worker/pipes.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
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

/* faulthandler's own crash report ends with a list of modules that can push the traceback out of
 * what ClickHouse shows. On a signal of our choice, it prints the traceback alone. */
#define TRACEBACK_SIGNAL (SIGRTMAX - 3)

enum { LAST_WORDS_SECONDS = 5, STACK_SIZE = 256 * 1024 };

static Worker *guarded;
static pthread_t main_thread;
static pid_t worker_process;
static bool has_tracebacks;
static bool is_forked_child;
static bool forks_from_main_thread;
static const char *_Atomic last_words;

static _Noreturn void abandon(const char *message) {
    const char *earlier = NULL;
    if (atomic_compare_exchange_strong(&last_words, &earlier, message)) {
        signal(SIGALRM, SIG_DFL);
        alarm(LAST_WORDS_SECONDS);
        if (has_tracebacks)
            raise(TRACEBACK_SIGNAL);
    }
    if (pthread_equal(pthread_self(), main_thread))
        worker_abandon(guarded, last_words);
    /* The main thread owns the output, so it must stop before anyone writes. */
    pthread_kill(main_thread, SIGABRT);
    for (;;)
        pause();
}

static void on_crash(int number) {
    for (size_t i = 0; guarded && !is_forked_child && i < COUNT_OF(CRASHES); i++)
        if (CRASHES[i].number == number)
            abandon(CRASHES[i].message);
    signal(number, SIG_DFL);
    raise(number);
}

static void on_exit_call(void) {
    if (guarded && !is_forked_child)
        abandon("the function ended the process by calling exit");
}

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

void guards_install(Worker *worker) {
    static char stack[STACK_SIZE]; /* For when the crash is a stack overflow. */
    guarded = worker;
    main_thread = pthread_self();
    worker_process = getpid();
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(CRASHES); i++)
        sigaction(CRASHES[i].number, &action, NULL);
    on_out_of_memory(abandon);
    atexit(on_exit_call);
    pthread_atfork(before_fork, NULL, in_forked_child);
}

void guards_enable_tracebacks(void) {
    OWNED done = python_call("faulthandler", "register", "(iiO)", TRACEBACK_SIGNAL,
                             monitor_stderr(), Py_False);
    has_tracebacks = done != NULL;
    PyErr_Clear();
}

void guards_disable_tracebacks(void) { has_tracebacks = false; }

void guards_disarm(void) {
    guarded = NULL;
    on_out_of_memory(NULL);
}

void guards_check_fork(void) {
    if (UNLIKELY(is_forked_child))
        _exit(0);
}

void guards_end_children(void) {
    char text[4096];
    snprintf(text, sizeof text, "/proc/self/task/%d/children", (int)worker_process);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, sizeof text);
    pid_t child = 0;
    for (ssize_t i = 0; i < size; i++) {
        if (text[i] == ' ' && child > 0)
            kill(child, SIGKILL);
        child = text[i] == ' ' ? 0 : child * 10 + (text[i] - '0');
    }
    if (file >= 0)
        close(file);
}
