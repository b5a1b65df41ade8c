#include "chudf/process/monitor.h"

#include "chudf/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

/* ClickHouse may never read stderr. After PATIENCE_MS without progress, the oldest text goes. */
enum { PATIENCE_MS = 500, BACKLOG_SIZE = 64 * 1024, STACK_SIZE = 256 * 1024 };

atomic_bool monitor_tick;

static struct {
    pthread_t thread;
    bool is_running;
    atomic_bool must_stop;
    int tick_ms;
    int wake;
    int printed; /* The relay's own end of what is now descriptors 1 and 2, or -1. */
    int real;    /* The stderr that we were given. */
    int messages;
    char backlog[BACKLOG_SIZE];
    size_t backlog_size;
    int64_t last_progress;
} monitor;

static bool is_stalled(void) { return now_ms() - monitor.last_progress >= PATIENCE_MS; }

static bool has_room(void) { return monitor.backlog_size < BACKLOG_SIZE || is_stalled(); }

static void drop_oldest(size_t size) {
    monitor.backlog_size -= size;
    memmove(monitor.backlog, monitor.backlog + size, monitor.backlog_size);
}

static size_t take_printed(void) {
    if (monitor.backlog_size == 0)
        monitor.last_progress = now_ms();
    if (monitor.backlog_size == BACKLOG_SIZE)
        drop_oldest(BACKLOG_SIZE / 2);
    ssize_t size = read(monitor.printed, monitor.backlog + monitor.backlog_size,
                        BACKLOG_SIZE - monitor.backlog_size);
    monitor.backlog_size += size > 0 ? (size_t)size : 0;
    return size > 0 ? (size_t)size : 0;
}

/* A pipe that polls as writable takes PIPE_BUF bytes without blocking. */
static void pass_on(void) {
    size_t size = monitor.backlog_size < PIPE_BUF ? monitor.backlog_size : PIPE_BUF;
    ssize_t written = write(monitor.real, monitor.backlog, size);
    if (written >= 0 || (errno != EAGAIN && errno != EINTR)) {
        drop_oldest(written < 0 ? monitor.backlog_size : (size_t)written);
        monitor.last_progress = now_ms();
    }
}

/* The limit is for a child process that goes on printing. */
static void relay_the_rest(void) {
    for (size_t taken = 0;;) {
        size_t size = has_room() && taken < (size_t)16 * BACKLOG_SIZE ? take_printed() : 0;
        taken += size;
        struct pollfd real = {monitor.real, POLLOUT, 0};
        if (monitor.backlog_size && poll(&real, 1, is_stalled() ? 0 : PATIENCE_MS) > 0)
            pass_on();
        else if (size == 0 && (monitor.backlog_size == 0 || is_stalled()))
            return;
    }
}

static void *watch(__attribute__((unused)) void *nothing) {
    int64_t next_tick = now_ms() + monitor.tick_ms;
    while (!monitor.must_stop) {
        int64_t now = now_ms();
        if (next_tick && now >= next_tick) {
            monitor_tick = true;
            next_tick = 0;
        }
        bool room = has_room();
        struct pollfd watched[] = {{monitor.wake, POLLIN, 0},
                                   {room ? monitor.printed : -1, POLLIN, 0},
                                   {monitor.backlog_size ? monitor.real : -1, POLLOUT, 0}};
        poll(watched, 3, next_tick ? (int)(next_tick - now) : room ? -1 : PATIENCE_MS);
        eventfd_t wakes;
        if (watched[0].revents && eventfd_read(monitor.wake, &wakes) == 0)
            next_tick = now_ms() + monitor.tick_ms;
        if (watched[2].revents)
            pass_on();
        if (watched[1].revents)
            take_printed();
    }
    if (monitor.printed >= 0)
        relay_the_rest();
    return NULL;
}

/* A file or a terminal never blocks for good, so only a pipe or a socket needs the relay. */
static void open_relay(void) {
    struct stat info;
    int ends[2];
    monitor.printed = -1;
    monitor.messages = monitor.real = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (fstat(monitor.real, &info) != 0 || !(S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode)) ||
        pipe2(ends, O_CLOEXEC) != 0)
        return;
    monitor.printed = ends[0];
    monitor.messages = ends[1];
    fcntl(monitor.printed, F_SETFL, O_NONBLOCK);
}

void monitor_start(int tick_ms) {
    monitor.tick_ms = tick_ms;
    monitor.wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    open_relay();
    /* The thread inherits this mask, which leaves every signal to the others. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    monitor.is_running = pthread_create(&monitor.thread, &attributes, watch, NULL) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!monitor.is_running)
        monitor.messages = monitor.real;
    monitor_tick = !monitor.is_running;
    dup2(monitor.messages, STDOUT_FILENO);
    dup2(monitor.messages, STDERR_FILENO);
}

void monitor_rearm(void) {
    if (monitor.is_running) {
        monitor_tick = false;
        eventfd_write(monitor.wake, 1);
    }
}

int monitor_stderr(void) { return monitor.messages ? monitor.messages : STDERR_FILENO; }

void monitor_print(const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        ssize_t written = write(monitor_stderr(), text, left);
        if (written < 0 && errno != EINTR)
            return;
        text += written > 0 ? written : 0;
        left -= written > 0 ? (size_t)written : 0;
    }
}

void monitor_stop(void) {
    if (!monitor.is_running)
        return;
    monitor.is_running = false;
    monitor.must_stop = true;
    eventfd_write(monitor.wake, 1);
    pthread_join(monitor.thread, NULL);
}
