#include "chudf/stream/stream.h"

#include "chudf/base/memory.h"
#include "chudf/process/pipes.h"
#include "chudf/process/send.h"
#include "chudf/stream/pump.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* executable() ignores stderr by default, so the end of the program's stderr also goes into the
 * message that breaks the output. */
static void break_output(RowWriter *writer, Buffer *tail) {
    KEEP_ERROR;
    char *message = text_format("%s%s%s", error_text(), tail->size ? ": " : "", buffer_text(tail));
    if (send_rows(&writer->output) == OK)
        send_break(&writer->output, message);
    free(message);
}

Status stream_run(const StreamOptions *options) {
    Child child = NO_CHILD;
    RowWriter writer;
    row_writer_open(&writer, options->format);
    Buffer tail = {0};
    Status status = options->script ? child_start_script(&child, options->script, options->words)
                                    : child_start_program(&child, options->words);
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
    row_writer_close(&writer);
    buffer_free(&tail);
    return status == OUTPUT_CLOSED ? OK : status;
}

void stream_refuse(Format format) {
    error_prepend("stream: ");
    if (format != FORMAT_NATIVE)
        return;
    RowWriter writer;
    row_writer_open(&writer, format);
    Buffer tail = {0};
    break_output(&writer, &tail);
    row_writer_close(&writer);
    buffer_free(&tail);
    pipes_finish(DRAIN_BRIEFLY);
}
