#include "chudf/stream/pump.h"

#include "chudf/base/clock.h"
#include "chudf/process/heartbeat.h"
#include "chudf/process/pipes.h"
#include "chudf/process/send.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stddef.h>
#include <unistd.h>

enum {
    PIPE_SIZE = 1024 * 1024,
    BLOCK_SIZE = 256 * 1024, /* Of output that is written without waiting for more. */
    TAIL_SIZE = 2000,        /* With the last line, within the 4 KiB that ClickHouse shows. */
    TICK_MS = 50,            /* The longest that finished rows wait. */
    PATIENCE_MS = 120000,    /* The default timeout of @udf. */
};

typedef struct Pump {
    Source source;
    LineSink sink;
    size_t sent; /* Of sink.lines. */
    Child *child;
    RowWriter *writer;
    Buffer *tail;
    bool exited;
    int64_t sipped_ms;
} Pump;

static bool must_retry(void) { return errno == EINTR || errno == EAGAIN; }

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

static Status write_if_due(Pump *pump) {
    Output *output = &pump->writer->output;
    if (output->rows == 0)
        return heartbeat_beat();
    bool due = output->values->size >= BLOCK_SIZE || now_ms() - pipes_written_ms() >= TICK_MS;
    return due ? send_rows(output) : OK;
}

/* As in a shell pipeline, the output ends only when all who share it have closed it. */
static bool is_finished(const Pump *pump) { return pump->exited && pump->child->output < 0; }

/* Waits a moment and serves every pipe that is ready, but leaves stdin to a caller that passes
 * `readable`. Once the program is finished, it unwinds the readers with OUTPUT_CLOSED. */
static Status step(Pump *pump, bool *readable) {
    enum { OUR_INPUT, OUR_OUTPUT, ITS_INPUT, ITS_OUTPUT, ITS_ERRORS, ITS_END };
    Child *child = pump->child;
    struct pollfd events[] = {
        [OUR_INPUT] = {readable ? pipes_input() : -1, POLLIN, 0},
        [OUR_OUTPUT] = {STDOUT_FILENO, 0, 0},
        [ITS_INPUT] = {pump->sink.lines.size ? child->input : -1, POLLOUT, 0},
        [ITS_OUTPUT] = {child->output, POLLIN, 0},
        [ITS_ERRORS] = {child->errors, POLLIN, 0},
        [ITS_END] = {pump->exited ? -1 : child->control, POLLIN, 0},
    };
    if (poll(events, COUNT_OF(events), TICK_MS) < 0 && !must_retry())
        return FAIL(FAIL_FUNCTION, "cannot wait for %s: %s", child->name, strerror(errno));
    if (events[OUR_OUTPUT].revents)
        return OUTPUT_CLOSED;
    if (readable)
        *readable = events[OUR_INPUT].revents != 0;
    if (!readable && now_ms() - pump->sipped_ms >= TICK_MS) {
        pipes_read_ahead();
        pump->sipped_ms = now_ms();
    }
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
    for (bool readable = pipes_ready(0); !readable; readable = readable || pipes_ready(0))
        TRY(step(pump, &readable));
    return pipes_read(into, capacity, size);
}

static Status run_until_stopped(Pump *pump, Reader *reader) {
    TRY(rows_read_as_lines(reader, pump->writer->output.format, &pump->sink));
    TRY(flush_lines(&pump->sink));
    close_descriptor(&pump->child->input);
    for (;;)
        TRY(step(pump, NULL));
}

static Status write_last_rows(Pump *pump) {
    TRY(row_writer_split(pump->writer, true));
    return send_rows(&pump->writer->output);
}

Status pump_run(Child *child, RowWriter *writer, Buffer *tail) {
    const int pipes[] = {STDIN_FILENO, child->input, child->output};
    for (size_t i = 0; i < COUNT_OF(pipes); i++)
        fcntl(pipes[i], F_SETPIPE_SZ, PIPE_SIZE);
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE / 2); /* pipes_write may need the other half. */
    send_as_table(&writer->output, PATIENCE_MS, false);
    Pump pump = {.source.read = read_source,
                 .sink.flush = flush_lines,
                 .child = child,
                 .writer = writer,
                 .tail = tail};
    Reader reader = reader_from_source(&pump.source);
    Status status = run_until_stopped(&pump, &reader);
    if (status == OUTPUT_CLOSED && is_finished(&pump))
        status = write_last_rows(&pump);
    reader_free(&reader);
    buffer_free(&pump.sink.lines);
    return status;
}
