#include "chudf/process/relay.h"

#include "chudf/base/clock.h"
#include "chudf/process/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* After PATIENCE_MS without progress, the oldest text is dropped. */
enum { PATIENCE_MS = 500, BACKLOG_SIZE = 64 * 1024 };

/* The embedded engine's launchers send stderr to a file. They set this variable, and leave
 * ClickHouse's own pipe on that descriptor: see _sql/log.py. */
#define DIVERTED "CHUDF_STDERR_DIVERTED"
enum { DIVERTED_PIPE = 9 };

static int real = STDERR_FILENO;     /* The stderr that we were given. */
static int entrance = STDERR_FILENO; /* What descriptors 1 and 2 are copies of. */
static int printed = -1;             /* The other end of that, where it is a pipe of ours. */
static int diverted = -1;            /* That pipe, out of the function's reach. */
static char backlog[BACKLOG_SIZE];
static size_t backlog_size;
static atomic_bool holds_text;
static int64_t last_progress;

/* A file or a terminal never blocks for good, so only a pipe or a socket needs the relay. */
void relay_open(void) {
    struct stat info;
    int ends[2];
    if (getenv(DIVERTED))
        diverted = descriptor_move_aside(DIVERTED_PIPE);
    unsetenv(DIVERTED);
    entrance = real = descriptor_copy_aside(STDERR_FILENO);
    if (fstat(real, &info) == 0 && (S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode)) &&
        pipe(ends) == 0) {
        printed = descriptor_move_aside(ends[0]);
        entrance = descriptor_move_aside(ends[1]);
        fcntl(printed, F_SETFL, O_NONBLOCK);
    }
    dup2(entrance, STDOUT_FILENO);
    dup2(entrance, STDERR_FILENO);
}

void relay_bypass(void) {
    entrance = real;
    dup2(real, STDOUT_FILENO);
    dup2(real, STDERR_FILENO);
}

int relay_give_back(void) {
    relay_bypass();
    return diverted < 0 ? STDERR_FILENO : dup2(diverted, DIVERTED_PIPE);
}

void relay_send_heartbeat(void) {
    if (diverted < 0 || write(diverted, " ", 1) < 0)
        relay_print(" ");
}

int relay_descriptor(void) { return entrance; }

void relay_print(const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        ssize_t written = write(entrance, text, left);
        if (written < 0 && errno != EINTR)
            return;
        text += written > 0 ? written : 0;
        left -= written > 0 ? (size_t)written : 0;
    }
}

void relay_settle(void) {
    enum { LONGEST_MS = 50 };
    int unread = 0;
    for (int waited = 0; printed >= 0 && waited < LONGEST_MS; waited++) {
        if (ioctl(printed, FIONREAD, &unread) != 0 || (unread == 0 && !holds_text))
            return;
        poll(NULL, 0, 1);
    }
}

bool relay_has_reader(void) {
    enum { LONGEST_MS = 150 };
    struct pollfd writable = {real, POLLOUT, 0};
    if (printed < 0 || poll(&writable, 1, LONGEST_MS) <= 0 || write(real, "\n", 1) != 1)
        return false;
    int unread = 1;
    for (int waited = 0; waited < LONGEST_MS && ioctl(real, FIONREAD, &unread) == 0 && unread;
         waited++)
        poll(NULL, 0, 1);
    return unread == 0;
}

static bool is_stalled(void) { return now_ms() - last_progress >= PATIENCE_MS; }

static bool has_room(void) { return backlog_size < BACKLOG_SIZE || is_stalled(); }

static void drop_oldest(size_t size) {
    backlog_size -= size;
    memmove(backlog, backlog + size, backlog_size);
    holds_text = backlog_size > 0;
}

static size_t take_printed(void) {
    if (backlog_size == 0)
        last_progress = now_ms();
    if (backlog_size == BACKLOG_SIZE)
        drop_oldest(BACKLOG_SIZE / 2);
    holds_text = true;
    ssize_t size = read(printed, backlog + backlog_size, BACKLOG_SIZE - backlog_size);
    backlog_size += size > 0 ? (size_t)size : 0;
    holds_text = backlog_size > 0;
    return size > 0 ? (size_t)size : 0;
}

/* A pipe that polls as writable takes PIPE_BUF bytes without blocking. */
static void pass_on(void) {
    ssize_t written = write(real, backlog, backlog_size < PIPE_BUF ? backlog_size : PIPE_BUF);
    if (written >= 0 || (errno != EAGAIN && errno != EINTR)) {
        drop_oldest(written < 0 ? backlog_size : (size_t)written);
        last_progress = now_ms();
    }
}

int relay_watch(struct pollfd *watched) {
    bool room = has_room();
    watched[0] = (struct pollfd){room ? printed : -1, POLLIN, 0};
    watched[1] = (struct pollfd){backlog_size ? real : -1, POLLOUT, 0};
    return room ? -1 : PATIENCE_MS;
}

void relay_step(const struct pollfd *watched) {
    if (watched[1].revents)
        pass_on();
    if (watched[0].revents)
        take_printed();
}

/* It stops reading after MOST_BYTES, since a child process may go on printing. */
void relay_pass_on_the_rest(void) {
    enum { MOST_BYTES = 16 * BACKLOG_SIZE };
    for (size_t taken = 0; printed >= 0;) {
        size_t size = has_room() && taken < MOST_BYTES ? take_printed() : 0;
        taken += size;
        struct pollfd writable = {real, POLLOUT, 0};
        if (backlog_size && poll(&writable, 1, is_stalled() ? 0 : PATIENCE_MS) > 0)
            pass_on();
        else if (size == 0 && (backlog_size == 0 || is_stalled()))
            return;
    }
}
