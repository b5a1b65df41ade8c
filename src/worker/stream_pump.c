#include "chudf/worker/stream_pump.h"

#include "chudf/base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stddef.h>
#include <unistd.h>

enum {
    PIPE_SIZE = 1024 * 1024,
    BLOCK_SIZE = 256 * 1024, /* Of output that is written without waiting for more. */
    PAGE_SIZE = 4096,        /* Reading less from a full pipe would not wake its writer. */
    TAIL_SIZE = 2000,        /* With the last line, within the 4 KiB that ClickHouse shows. */
    TICK_MS = 50,            /* The longest that finished rows wait. */
    QUIET_MS = 250,          /* The longest that either of ClickHouse's pipes stands still. */
    FAILED_DRAIN_MS = 1000,
};

typedef struct Pump {
    Source source;
    LineSink sink;
    size_t sent; /* Of sink.lines. */
    Child *child;
    RowWriter *writer;
    Buffer *tail;
    Buffer out;
    Buffer backlog; /* Input that was taken only to show ClickHouse that we are alive. */
    size_t backlog_used;
    bool input_ended;
    bool exited;
    int64_t read_ms;
    int64_t written_ms;
} Pump;

static bool must_retry(void) { return errno == EINTR || errno == EAGAIN; }

Status pump_write(Buffer *bytes) {
    for (size_t done = 0; done < bytes->size;) {
        ssize_t size = write(STDOUT_FILENO, bytes->data + done, bytes->size - done);
        if (size >= 0)
            done += (size_t)size;
        else if (errno == EPIPE)
            return OUTPUT_CLOSED;
        else if (must_retry())
            poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, -1);
        else
            return FAIL(FAIL_FUNCTION, "cannot write the output: %s", strerror(errno));
    }
    bytes->size = 0;
    return OK;
}

static Status write_rows(Pump *pump) {
    row_writer_encode(pump->writer, &pump->out);
    TRY(pump_write(&pump->out));
    pump->written_ms = now_ms();
    return OK;
}

/* Appends what one read gives, and closes the descriptor at its end. */
static bool read_from_child(int *descriptor, Buffer *into) {
    ssize_t size = read(*descriptor, buffer_reserve(into, BLOCK_SIZE), BLOCK_SIZE);
    if (size > 0)
        into->size += (size_t)size;
    else if (size == 0 || !must_retry())
        close_descriptor(descriptor);
    return size > 0;
}

static bool read_errors(Child *child, Buffer *tail) {
    bool more = read_from_child(&child->errors, tail);
    if (tail->size > TAIL_SIZE) {
        memmove(tail->data, tail->data + tail->size - TAIL_SIZE, TAIL_SIZE);
        tail->size = TAIL_SIZE;
    }
    return more;
}

void pump_last_errors(Child *child, Buffer *tail) {
    while (child->errors >= 0 && read_errors(child, tail))
        continue;
    close_descriptor(&child->errors);
    for (size_t i = 0; i < tail->size; i++)
        if (tail->data[i] == '\0')
            tail->data[i] = ' ';
    while (tail->size > 0 && tail->data[tail->size - 1] == '\n')
        tail->size--;
}

/* A program that stops reading, such as head, has not failed; its input is dropped. */
static void send_lines(Pump *pump) {
    Buffer *lines = &pump->sink.lines;
    if (pump->child->input >= 0) {
        ssize_t size =
            write(pump->child->input, lines->data + pump->sent, lines->size - pump->sent);
        if (size >= 0)
            pump->sent += (size_t)size;
        else if (!must_retry())
            close_descriptor(&pump->child->input);
    }
    if (pump->child->input < 0 || pump->sent == lines->size)
        pump->sent = lines->size = 0;
}

/* Stores a size of 0 also when the read must be tried again. */
static Status read_input(Pump *pump, uint8_t *into, size_t capacity, size_t *size) {
    ssize_t result = read(STDIN_FILENO, into, capacity);
    if (result < 0 && !must_retry())
        return FAIL(FAIL_INPUT, "cannot read the input: %s", strerror(errno));
    *size = result > 0 ? (size_t)result : 0;
    pump->input_ended = result == 0;
    pump->read_ms = now_ms();
    return OK;
}

static Status take_backlog(Pump *pump) {
    size_t size = 0;
    TRY(read_input(pump, buffer_reserve(&pump->backlog, PAGE_SIZE), PAGE_SIZE, &size));
    pump->backlog.size += size;
    return OK;
}

static Status write_if_due(Pump *pump) {
    const RowWriter *writer = pump->writer;
    int64_t waited = now_ms() - pump->written_ms;
    bool due = writer->rows > 0 ? writer->values.size >= BLOCK_SIZE || waited >= TICK_MS
                                : writer->format == FORMAT_NATIVE && waited >= QUIET_MS;
    return due ? write_rows(pump) : OK;
}

/* As in a shell pipeline, the output ends only when all who share it have closed it. */
static bool is_finished(const Pump *pump) { return pump->exited && pump->child->output < 0; }

/* Waits a moment and serves every pipe that is ready, but leaves stdin to a caller that passes
 * `readable`. Once the program is finished, it unwinds the readers with OUTPUT_CLOSED. */
static Status step(Pump *pump, bool *readable) {
    enum { OUR_INPUT, OUR_OUTPUT, ITS_INPUT, ITS_OUTPUT, ITS_ERRORS, ITS_END };
    Child *child = pump->child;
    bool wants_input = readable || (!pump->input_ended && now_ms() - pump->read_ms >= QUIET_MS);
    struct pollfd events[] = {
        [OUR_INPUT] = {wants_input ? STDIN_FILENO : -1, POLLIN, 0},
        [OUR_OUTPUT] = {STDOUT_FILENO, 0, 0},
        [ITS_INPUT] = {pump->sink.lines.size ? child->input : -1, POLLOUT, 0},
        [ITS_OUTPUT] = {child->output, POLLIN, 0},
        [ITS_ERRORS] = {child->errors, POLLIN, 0},
        [ITS_END] = {pump->exited ? -1 : child->lifeline, POLLIN, 0},
    };
    if (poll(events, COUNT_OF(events), TICK_MS) < 0 && !must_retry())
        return FAIL(FAIL_FUNCTION, "cannot wait for %s: %s", child->name, strerror(errno));
    if (events[OUR_OUTPUT].revents)
        return OUTPUT_CLOSED;
    if (readable)
        *readable = events[OUR_INPUT].revents != 0;
    else if (events[OUR_INPUT].revents)
        TRY(take_backlog(pump));
    if (events[ITS_INPUT].revents)
        send_lines(pump);
    if (events[ITS_ERRORS].revents)
        read_errors(child, pump->tail);
    if (events[ITS_OUTPUT].revents) {
        read_from_child(&child->output, &pump->writer->text);
        TRY(row_writer_split(pump->writer, false));
    }
    if (events[ITS_END].revents) {
        TRY(child_result(child));
        pump->exited = true;
    }
    return is_finished(pump) ? OUTPUT_CLOSED : write_if_due(pump);
}

static Status flush_lines(LineSink *sink) {
    Pump *pump = (Pump *)((char *)sink - offsetof(Pump, sink));
    if (sink->lines.size)
        send_lines(pump);
    while (sink->lines.size)
        TRY(step(pump, NULL));
    return OK;
}

static Status read_source(Source *source, uint8_t *into, size_t capacity, size_t *size) {
    Pump *pump = (Pump *)source;
    TRY(flush_lines(&pump->sink));
    size_t waiting = pump->backlog.size - pump->backlog_used;
    *size = waiting < capacity ? waiting : capacity;
    if (*size > 0)
        memcpy(into, pump->backlog.data + pump->backlog_used, *size);
    pump->backlog_used += *size;
    if (*size == waiting)
        pump->backlog.size = pump->backlog_used = 0;
    while (*size == 0 && !pump->input_ended) {
        bool readable = false;
        TRY(step(pump, &readable));
        if (readable)
            TRY(read_input(pump, into, capacity, size));
    }
    return OK;
}

static Status run_until_stopped(Pump *pump, Reader *reader) {
    TRY(rows_read_as_lines(reader, pump->writer->format, &pump->sink));
    TRY(flush_lines(&pump->sink));
    close_descriptor(&pump->child->input);
    for (;;)
        TRY(step(pump, NULL));
}

static Status write_last_rows(Pump *pump) {
    TRY(row_writer_split(pump->writer, true));
    return pump->writer->rows || pump->writer->format != FORMAT_NATIVE ? write_rows(pump) : OK;
}

Status pump_run(Child *child, RowWriter *writer, Buffer *tail) {
    const int pipes[] = {STDIN_FILENO, STDOUT_FILENO, child->input, child->output};
    for (size_t i = 0; i < COUNT_OF(pipes); i++)
        fcntl(pipes[i], F_SETPIPE_SZ, PIPE_SIZE);
    Pump pump = {.source.read = read_source,
                 .sink.flush = flush_lines,
                 .child = child,
                 .writer = writer,
                 .tail = tail,
                 .read_ms = now_ms(),
                 .written_ms = now_ms()};
    Reader reader = reader_from_source(&pump.source);
    Status status = run_until_stopped(&pump, &reader);
    if (status == OUTPUT_CLOSED && is_finished(&pump))
        status = write_last_rows(&pump);
    reader_free(&reader);
    buffer_free(&pump.sink.lines);
    buffer_free(&pump.out);
    buffer_free(&pump.backlog);
    return status;
}

void pump_finish(bool failed) {
    close(STDOUT_FILENO);
    if (isatty(STDIN_FILENO))
        return;
    static uint8_t discarded[64 * 1024];
    int64_t start = now_ms();
    while (!failed || now_ms() - start < FAILED_DRAIN_MS) {
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, TICK_MS) <= 0)
            continue;
        ssize_t size = read(STDIN_FILENO, discarded, sizeof discarded);
        if (size == 0 || (size < 0 && !must_retry()))
            return;
    }
}
