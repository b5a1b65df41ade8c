/* For a function that crashes, calls C's exit, runs out of memory or forks. */
#include "chudf/worker/worker.h"

#include "chudf/base/memory.h"
#include "chudf/process/pipes.h"
#include "chudf/runtime/calls.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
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

enum { LAST_WORDS_SECONDS = 5, MOST_GENERATIONS = 100, STACK_SIZE = 256 * 1024 };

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

/* Returns how many it ended. */
static int end_children_of(const char *thread) {
    char text[4096];
    snprintf(text, sizeof text, "/proc/self/task/%s/children", thread);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t size = read(file, text, sizeof text);
    close(file);
    int ended = 0;
    pid_t child = 0;
    for (ssize_t i = 0; i < size; i++) {
        if (text[i] == ' ' && child > 0 && kill(child, SIGKILL) == 0) {
            waitpid(child, NULL, 0);
            ended++;
        }
        child = text[i] == ' ' ? 0 : child * 10 + (text[i] - '0');
    }
    return ended;
}

/* Not readdir, which allocates: this also runs after a crash. */
static int end_one_generation(void) {
    _Alignas(struct dirent64) char entries[4096];
    int threads = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (threads < 0)
        return 0;
    int ended = 0;
    for (ssize_t size; (size = getdents64(threads, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            ended += end_children_of(entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(threads);
    return ended;
}

void guards_end_children(void) {
    siginfo_t any;
    if (waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0)
        return;
    /* The children of those that we end become ours. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (int generation = 0; generation < MOST_GENERATIONS; generation++)
        if (end_one_generation() == 0)
            return;
}
