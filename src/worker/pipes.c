#include "chudf/worker/pipes.h"

#include "chudf/base/buffer.h"
#include "chudf/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Larger pipes mean fewer switches between the processes. They stay modest because Linux gives a
 * user 64 MiB for all pipes, and then makes every new one tiny, ClickHouse's own included. */
enum { PIPE_SIZE = 256 * 1024, SIP_SIZE = 4096, FIRST_PRIVATE = 10 };

static int input = STDIN_FILENO;
static int output = STDOUT_FILENO;
static Buffer sipped;
static size_t sipped_used;
static bool has_read;

static int move_aside(int descriptor) {
    fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE);
    return fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_PRIVATE);
}

void pipes_take(void) {
    signal(SIGPIPE, SIG_IGN);
    /* This also fills any standard descriptor that the caller left closed. */
    int nothing;
    do
        nothing = open("/dev/null", O_RDWR);
    while (nothing >= 0 && nothing <= STDERR_FILENO);
    input = move_aside(STDIN_FILENO);
    output = move_aside(STDOUT_FILENO);
    dup2(nothing, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    close(nothing);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

int pipes_lend_stdin(void) {
    int lent = move_aside(STDIN_FILENO);
    close(STDIN_FILENO); /* pipes_take fills the gap with /dev/null. */
    return lent;
}

bool pipes_input_is_file(void) {
    struct stat info;
    return fstat(input, &info) == 0 && S_ISREG(info.st_mode);
}

static bool wait_for(int descriptor, short event, int timeout_ms) {
    struct pollfd watched = {descriptor, event, 0};
    int64_t deadline = timeout_ms > 0 ? now_ms() + timeout_ms : 0;
    int result;
    while ((result = poll(&watched, 1, timeout_ms)) < 0 && errno == EINTR)
        if (timeout_ms > 0)
            timeout_ms = deadline > now_ms() ? (int)(deadline - now_ms()) : 0;
    return result != 0;
}

bool pipes_ready(int timeout_ms) { return sipped.size > 0 || wait_for(input, POLLIN, timeout_ms); }

Status pipes_read(uint8_t *into, size_t capacity, size_t *size) {
    if (sipped.size > 0) {
        *size = sipped.size - sipped_used < capacity ? sipped.size - sipped_used : capacity;
        memcpy(into, sipped.data + sipped_used, *size);
        sipped_used += *size;
        if (sipped_used == sipped.size)
            sipped.size = sipped_used = 0;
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

void pipes_sip(void) {
    if (!has_read && wait_for(input, POLLIN, 0) && !isatty(input)) {
        ssize_t size = read(input, buffer_reserve(&sipped, SIP_SIZE), SIP_SIZE);
        sipped.size += size > 0 ? (size_t)size : 0;
    }
    has_read = false;
}

Status pipes_write(Slice bytes) {
    while (bytes.size > 0) {
        ssize_t written = write(output, bytes.data, bytes.size);
        if (written >= 0)
            bytes = (Slice){bytes.data + written, bytes.size - (size_t)written};
        else if (errno == EINTR || errno == EAGAIN)
            wait_for(output, POLLOUT, -1);
        else if (errno == EPIPE || errno == ECONNRESET)
            return OUTPUT_CLOSED;
        else
            return FAIL(FAIL_FUNCTION, "cannot write the results: %s", strerror(errno));
    }
    return OK;
}

void pipes_finish(int pause_ms, int total_ms) {
    static uint8_t discarded[64 * 1024];
    close(output);
    struct stat info;
    if (fstat(input, &info) != 0 || !S_ISFIFO(info.st_mode))
        return;
    int64_t deadline = now_ms() + total_ms;
    while ((total_ms < 0 || now_ms() < deadline) && wait_for(input, POLLIN, pause_ms))
        if (read(input, discarded, sizeof discarded) <= 0)
            return;
}

void pipes_close(void) {
    close(input);
    close(output);
    input = output = -1;
}
