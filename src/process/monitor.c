#include "chudf/process/monitor.h"

#include "chudf/base/clock.h"
#include "chudf/base/error.h"
#include "chudf/process/descriptors.h"
#include "chudf/process/relay.h"

#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A signal wakes the thread, because the function could close a descriptor. */
#define WAKE_SIGNAL (SIGRTMAX - 4)

enum { STACK_SIZE = 256 * 1024, REPEAT_MS = 1000, TICKS_PER_TIMEOUT = 10 };

atomic_bool monitor_tick;

static pthread_t thread;
static sem_t is_ready;
static bool is_running;
static atomic_bool must_stop;
static void (*_Atomic final_task)(void);
static atomic_int tick_interval_ms;

static _Atomic int64_t call_timeout_ms;
static void (*on_timeout)(void);
static _Atomic int64_t call_seen_ms; /* The first tick that met the current call, or 0. */
static _Atomic int64_t resumed_ms;
static atomic_int waits;
static void (*_Atomic routine)(void);

static int64_t sooner(int64_t first_ms, int64_t second_ms) {
    return first_ms < 0 || (second_ms >= 0 && second_ms < first_ms) ? second_ms : first_ms;
}

/* Returns how long to sleep before the next look, or -1. */
static int64_t check_timeout(int64_t now) {
    int64_t timeout = call_timeout_ms;
    int64_t seen = call_seen_ms;
    if (!timeout || !seen)
        return -1;
    if (waits > 0)
        return timeout;
    int64_t deadline = (seen > resumed_ms ? seen : resumed_ms) + timeout;
    if (now < deadline)
        return deadline - now;
    on_timeout();
    resumed_ms = now + REPEAT_MS - timeout;
    return REPEAT_MS;
}

static int64_t run_routine(void) {
    enum { BUSY_MS = 10, WAITING_MS = 250 };
    void (*look)(void) = routine;
    if (!look)
        return -1;
    look();
    /* Once the flag is up, the loops wake this thread before their next call. */
    return waits > 0 && monitor_tick ? WAITING_MS : BUSY_MS;
}

/* Gives this thread a table of descriptors that the function cannot close. */
static int open_own_descriptors(void) {
    enum { CLOSE_RANGE_CALL = 436, UNSHARE = 2 }; /* Older C libraries lack these names. */
    syscall(CLOSE_RANGE_CALL, UINT_MAX, UINT_MAX, UNSHARE);
    sigset_t wakes;
    sigemptyset(&wakes);
    sigaddset(&wakes, WAKE_SIGNAL);
    return descriptor_move_aside(signalfd(-1, &wakes, SFD_NONBLOCK));
}

static void *watch(__attribute__((unused)) void *nothing) {
    int wakes = open_own_descriptors();
    sem_post(&is_ready);
    for (int64_t next_tick = now_ms() + tick_interval_ms; !must_stop;) {
        int64_t now = now_ms();
        if (next_tick && now >= next_tick) {
            int64_t unseen = 0;
            atomic_compare_exchange_strong(&call_seen_ms, &unseen, now);
            monitor_tick = true;
            next_tick = 0;
        }
        struct pollfd watched[1 + RELAY_WATCHED] = {{wakes, POLLIN, 0}};
        int64_t wait_ms = sooner(relay_watch(watched + 1), check_timeout(now));
        wait_ms = sooner(wait_ms, run_routine());
        wait_ms = sooner(wait_ms, next_tick ? next_tick - now : -1);
        poll(watched, COUNT_OF(watched), wait_ms < INT_MAX ? (int)wait_ms : INT_MAX);
        /* Before Linux 5.9 the table stays shared, and then no way to speak is left. */
        if (watched[0].revents & POLLNVAL)
            _exit(FAIL_FUNCTION);
        struct signalfd_siginfo wake;
        if (watched[0].revents && read(wakes, &wake, sizeof wake) > 0)
            next_tick = now_ms() + tick_interval_ms;
        relay_step(watched + 1);
    }
    relay_pass_on_the_rest();
    if (final_task)
        final_task();
    return NULL;
}

void monitor_start(int tick_ms) {
    tick_interval_ms = tick_ms;
    relay_open();
    sem_init(&is_ready, 0, 0);
    /* The thread inherits this mask, which leaves every signal to the others. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    is_running = pthread_create(&thread, &attributes, watch, NULL) == 0;
    pthread_attr_destroy(&attributes);
    if (is_running)
        sem_wait(&is_ready);
    else
        relay_bypass();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    monitor_tick = !is_running;
}

void monitor_shorten_tick(int64_t tick_ms) {
    if (tick_ms < tick_interval_ms)
        tick_interval_ms = (int)tick_ms;
}

void monitor_rearm_inside_call(void) {
    if (is_running) {
        monitor_tick = false;
        pthread_kill(thread, WAKE_SIGNAL);
    }
}

void monitor_rearm(void) {
    monitor_rearm_inside_call();
    call_seen_ms = 0;
}

void monitor_set_timeout(int64_t timeout_ms, void (*expired)(void)) {
    if (timeout_ms)
        monitor_shorten_tick(timeout_ms / TICKS_PER_TIMEOUT + 1);
    on_timeout = expired;
    resumed_ms = now_ms();
    call_timeout_ms = timeout_ms;
    if (is_running && timeout_ms)
        pthread_kill(thread, WAKE_SIGNAL);
}

void monitor_set_routine(void (*look)(void)) {
    routine = look;
    if (is_running && look)
        pthread_kill(thread, WAKE_SIGNAL);
}

void monitor_begin_wait(void) { waits++; }

void monitor_end_wait(void) {
    resumed_ms = now_ms();
    waits--;
}

bool monitor_is_this_thread(void) { return is_running && pthread_equal(pthread_self(), thread); }

void monitor_hand_over(void (*on_fatal_error)(void)) {
    if (!is_running || monitor_is_this_thread())
        on_fatal_error();
    final_task = on_fatal_error;
    must_stop = true;
    pthread_kill(thread, WAKE_SIGNAL);
    for (;;)
        pause();
}

void monitor_stop(void) {
    if (monitor_is_this_thread()) {
        relay_pass_on_the_rest();
    } else if (is_running) {
        must_stop = true;
        pthread_kill(thread, WAKE_SIGNAL);
        pthread_join(thread, NULL);
        is_running = false;
    }
}
