#include "chudf/process/pipes.h"

#include "chudf/base/buffer.h"
#include "chudf/base/clock.h"
#include "chudf/process/descriptors.h"
#include "chudf/process/guards.h"
#include "chudf/process/monitor.h"
#include "chudf/process/parent.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_AHEAD_SIZE = 4096, MOST_READ_AHEAD = 32 << 20, LOOK_MS = 100 };

static int input = STDIN_FILENO;
static int output = STDOUT_FILENO;
static Buffer ahead;
static size_t ahead_used;
static bool has_read;
static int64_t written_ms;
static struct {
    bool is_wanted;
    size_t size;
    uint8_t byte;
} held;
static struct {
    bool is_expected;
    bool has_run_out;
    bool has_given_up;
    LimitPlan plan;
} limit;

static int move_aside(int descriptor) {
    fcntl(descriptor, F_SETPIPE_SZ, WORKER_PIPE_SIZE);
    return descriptor_copy_aside(descriptor);
}

void pipes_open(void) {
    signal(SIGPIPE, SIG_IGN);
    int nothing;
    do
        nothing = open("/dev/null", O_RDWR);
    while (nothing >= 0 && nothing <= STDERR_FILENO);
    close(nothing);
}

void pipes_take(void) {
    pipes_open();
    int nothing = open("/dev/null", O_RDONLY);
    input = move_aside(STDIN_FILENO);
    output = move_aside(STDOUT_FILENO);
    dup2(nothing, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    close(nothing);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

void pipes_give_back(void) {
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
}

int pipes_lend_stdin(void) {
    int lent = move_aside(STDIN_FILENO);
    close(STDIN_FILENO); /* pipes_take fills the gap with /dev/null. */
    return lent;
}

bool pipes_may_lead_to_clickhouse(void) { return parent_may_lead_to_clickhouse(output); }

bool pipes_output_is_terminal(void) { return isatty(output); }

bool pipes_input_is_file(void) {
    struct stat info;
    return fstat(input, &info) == 0 && S_ISREG(info.st_mode);
}

static _Noreturn void abandon_closed_pipes(void) {
    guards_abandon("the function closed the worker's pipes to ClickHouse; close only the "
                   "descriptors that it opened");
}

static bool wait_for(int descriptor, short event, int timeout_ms) {
    struct pollfd watched = {descriptor, event, 0};
    int64_t deadline = timeout_ms > 0 ? now_ms() + timeout_ms : 0;
    int result;
    bool is_wait = timeout_ms != 0;
    if (is_wait)
        monitor_begin_wait();
    while ((result = poll(&watched, 1, timeout_ms)) < 0 && errno == EINTR)
        if (timeout_ms > 0)
            timeout_ms = deadline > now_ms() ? (int)(deadline - now_ms()) : 0;
    if (is_wait)
        monitor_end_wait();
    if (UNLIKELY(watched.revents & POLLNVAL))
        abandon_closed_pipes();
    return result != 0;
}

int pipes_input(void) { return input; }

bool pipes_ready(int timeout_ms) { return ahead.size > 0 || wait_for(input, POLLIN, timeout_ms); }

Status pipes_read(uint8_t *into, size_t capacity, size_t *size) {
    if (ahead.size > 0) {
        *size = ahead.size - ahead_used < capacity ? ahead.size - ahead_used : capacity;
        memcpy(into, ahead.data + ahead_used, *size);
        ahead_used += *size;
        if (ahead_used == ahead.size)
            ahead.size = ahead_used = 0;
        return OK;
    }
    has_read = true;
    ssize_t result;
    while ((result = read(input, into, capacity)) < 0 && (errno == EINTR || errno == EAGAIN))
        wait_for(input, POLLIN, -1);
    if (result < 0)
        return FAIL(FAIL_INPUT, "cannot read: %s", strerror(errno));
    *size = (size_t)result;
    return OK;
}

static bool read_ahead(size_t most) {
    if (!wait_for(input, POLLIN, 0) || isatty(input))
        return false;
    ssize_t size = read(input, buffer_reserve(&ahead, most), most);
    ahead.size += size > 0 ? (size_t)size : 0;
    return size > 0;
}

void pipes_read_ahead(void) {
    if (!has_read)
        read_ahead(READ_AHEAD_SIZE);
    has_read = false;
}

void pipes_expect_limit(LimitPlan plan) {
    fcntl(output, F_SETFL, fcntl(output, F_GETFL) | O_NONBLOCK);
    limit.is_expected = true;
    limit.plan = plan;
    limit.plan.error_bytes.data = (const uint8_t *)slice_copy(plan.error_bytes);
}

/* ClickHouse finishes sending before it waits for us. */
static void read_ahead_while_blocked(void) {
    while (ahead.size < MOST_READ_AHEAD && !wait_for(output, POLLOUT, 0) &&
           wait_for(input, POLLIN, LOOK_MS) && read_ahead(WORKER_PIPE_SIZE))
        continue;
}

static bool has_timed_out(int64_t waited_ms) {
    /* A later engine might wait in a way that /proc does not show as we expect. */
    enum { SLOW_READER_MS = 120000 };
    bool is_only_slow = limit.plan.waits_for_slow_reader && ahead.size < MOST_READ_AHEAD;
    return limit.plan.write_timeout_ms && waited_ms >= limit.plan.write_timeout_ms &&
           (!is_only_slow || waited_ms >= SLOW_READER_MS);
}

/* False once nobody will read the output. */
static bool wait_for_room(void) {
    enum { LARGEST_PIPE = 1 << 20 };
    for (int64_t start = now_ms(); !wait_for(output, POLLOUT, limit.is_expected ? LOOK_MS : -1);) {
        read_ahead_while_blocked();
        if (limit.has_run_out)
            return false;
        if (parent_awaits_our_exit())
            return false;
        if (has_timed_out(now_ms() - start)) {
            limit.has_run_out = true;
            fcntl(output, F_SETPIPE_SZ, LARGEST_PIPE); /* Room for the last words. */
        }
    }
    return true;
}

static Status write_all(Slice bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(output, bytes.data + done, bytes.size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EBADF)
            abandon_closed_pipes();
        else if (errno != EINTR && errno != EAGAIN && errno != EPIPE)
            return FAIL(FAIL_FUNCTION, "cannot write the results: %s", strerror(errno));
        else if (errno == EPIPE || !wait_for_room())
            return OUTPUT_CLOSED;
    }
    return OK;
}

void pipes_hold_last_byte(void) { held.is_wanted = true; }

static Status write_held_byte(void) {
    Slice bytes = {&held.byte, held.size};
    held.size = 0;
    return write_all(bytes);
}

static Status write_holding(Slice bytes) {
    if (!held.is_wanted || bytes.size == 0)
        return write_all(bytes);
    TRY(write_held_byte());
    TRY(write_all((Slice){bytes.data, bytes.size - 1}));
    held.byte = bytes.data[bytes.size - 1];
    held.size = 1;
    return OK;
}

/* After a LIMIT nobody reads the last words, and the exit status must be 0. A reader that was only
 * slow must get an error and not fewer rows, so where no bytes can tell it, the status does. */
static Status give_up(bool rows_are_whole) {
    const LimitPlan *plan = &limit.plan;
    bool is_told = rows_are_whole && plan->error_bytes.size && write_held_byte() == OK &&
                   write_all(plan->error_bytes) == OK;
    held.size = 0;
    limit.has_given_up = true;
    return is_told || plan->shows_any_cut ? OUTPUT_CLOSED : FAIL(FAIL_FUNCTION, LIMIT_MESSAGE);
}

Status pipes_write(Slice bytes) {
    if (limit.has_given_up)
        return OUTPUT_CLOSED;
    monitor_begin_wait();
    Status status = write_holding(bytes);
    monitor_end_wait();
    written_ms = now_ms();
    return limit.has_run_out ? give_up(status == OK) : status;
}

int64_t pipes_written_ms(void) { return written_ms; }

static uint8_t discarded[64 * 1024];

bool pipes_await_end_of_input(void) {
    while (!wait_for(output, 0, 0))
        if (wait_for(input, POLLIN, LOOK_MS) && read(input, discarded, sizeof discarded) <= 0)
            return true;
    return false;
}

void pipes_stall_output(void) {
    enum { PAST_THE_DEFAULT_TIMEOUT_MS = 12000 };
    for (int64_t start = now_ms(); now_ms() - start < PAST_THE_DEFAULT_TIMEOUT_MS;)
        if (wait_for(output, 0, LOOK_MS) || parent_awaits_our_exit())
            return;
}

void pipes_finish(Drain drain) {
    enum { PAUSE_MS = 100, BRIEF_MS = 2000 };
    __attribute__((unused)) Status nothing_more_to_try = write_held_byte();
    close(output);
    struct stat info;
    /* After a LIMIT the rest of the input still has to go somewhere, but it may have no end. */
    bool is_after_limit = limit.has_run_out;
    if ((drain == DRAIN_NOTHING && !is_after_limit) || fstat(input, &info) != 0 ||
        !S_ISFIFO(info.st_mode))
        return;
    int64_t deadline =
        now_ms() + (is_after_limit ? limit.plan.write_timeout_ms + BRIEF_MS : BRIEF_MS);
    int pause_ms = is_after_limit ? BRIEF_MS : PAUSE_MS;
    while (drain == DRAIN_ALL ? wait_for(input, POLLIN, -1)
                              : now_ms() < deadline && wait_for(input, POLLIN, pause_ms))
        if (read(input, discarded, sizeof discarded) <= 0)
            return;
}

void pipes_close(void) {
    close(input);
    close(output);
    input = output = -1;
}
