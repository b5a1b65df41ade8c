#include "chudf/stream/stream.h"

#include "chudf/base/memory.h"
#include "chudf/process/pipes.h"
#include "chudf/stream/pump.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* executable() ignores stderr by default, so the break carries the tail too. */
static void break_output(RowWriter *writer, Buffer *tail) {
    char *cause = text_copy(error_text());
    char *message = text_format("%s%s%s", cause, tail->size ? ": " : "", buffer_text(tail));
    Buffer out = {0};
    row_writer_break(writer, message, &out);
    if (pipes_write(buffer_slice(&out)) != OK)
        error_set("%s", cause);
    buffer_free(&out);
    free(message);
    free(cause);
}

Status stream_run(const StreamOptions *options) {
    Child child = NO_CHILD;
    RowWriter writer = {.format = options->format};
    Buffer tail = {0};
    Status status = options->script ? child_start_script(&child, options->script)
                                    : child_start_program(&child, options->program);
    if (status == OK)
        status = pump_run(&child, &writer, &tail);
    child_stop(&child);
    pump_last_errors(&child, &tail);
    if (status != OUTPUT_CLOSED) {
        if (tail.size)
            fprintf(stderr, "%s\n", buffer_text(&tail));
        if (status != OK) {
            error_prepend("stream: ");
            break_output(&writer, &tail);
        }
        pipes_finish(status == OK ? DRAIN_ALL : DRAIN_BRIEFLY);
    }
    row_writer_free(&writer);
    buffer_free(&tail);
    return status == OUTPUT_CLOSED ? OK : status;
}

void stream_refuse(Format format) {
    error_prepend("stream: ");
    if (format != FORMAT_NATIVE)
        return;
    RowWriter writer = {.format = format};
    Buffer tail = {0};
    break_output(&writer, &tail);
    buffer_free(&tail);
    pipes_finish(DRAIN_BRIEFLY);
}
