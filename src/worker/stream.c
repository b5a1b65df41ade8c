#include "chudf/worker/stream.h"

#include "chudf/base/memory.h"
#include "chudf/worker/pipes.h"
#include "chudf/worker/stream_pump.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define USAGE "chudf stream [--format FORMAT] (--inline SCRIPT | -- PROGRAM [ARGUMENT...])"

static const char HELP[] =
    "usage: " USAGE "\n\n"
    "Sends each row of one String column to a program as a line. Each line that the program\n"
    "prints becomes a row of the column Data.\n\n"
    "  --format FORMAT  RowBinary (the default), RowBinaryWithNames, RowBinaryWithNamesAndTypes\n"
    "                   or Native. Use Native in ClickHouse.\n"
    "  --inline SCRIPT  The text of a script, which starts with its #! line.\n";

typedef struct Options {
    Format format;
    const char *script;
    char **program;
    bool help;
} Options;

static Status read_options(int argc, char **argv, Options *options) {
    static const struct option KNOWN[] = {{"format", required_argument, NULL, 'f'},
                                          {"inline", required_argument, NULL, 'i'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    optind = 0;
    for (int letter, word = 1; (letter = getopt_long(argc, argv, "+:h", KNOWN, NULL)) != -1;
         word = optind) {
        if (letter == 'f')
            TRY(format_parse(optarg, &options->format));
        else if (letter == 'i')
            options->script = optarg;
        else if (letter == 'h')
            options->help = true;
        else
            return FAIL(FAIL_USAGE, "%s %s; usage: " USAGE, argv[word],
                        letter == ':' ? "needs a value" : "is not an option");
    }
    options->program = argv + optind;
    if (format_is_text(options->format))
        return FAIL(FAIL_USAGE, "%s is lines already; use Native or RowBinary",
                    format_name(options->format));
    if (!options->help && !options->script == (optind == argc))
        return FAIL(FAIL_USAGE, "give either a script or a program; usage: " USAGE);
    return OK;
}

/* executable() ignores stderr by default, so the break carries the tail too. */
static void break_output(RowWriter *writer, Buffer *tail) {
    Error error = *last_error();
    char *message = text_format("%s%s%s", error.message, tail->size ? ": " : "", buffer_text(tail));
    Buffer out = {0};
    row_writer_break(writer, message, &out);
    if (pipes_write(buffer_slice(&out)) != OK)
        error_set("%s", error.message);
    buffer_free(&out);
    free(message);
}

static Status run(const Options *options) {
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

Status stream_command(int argc, char **argv) {
    Options options = {.format = FORMAT_ROW_BINARY};
    pipes_open();
    if (read_options(argc, argv, &options) != OK) {
        error_prepend("stream: ");
        if (options.format == FORMAT_NATIVE) {
            RowWriter writer = {.format = options.format};
            Buffer tail = {0};
            break_output(&writer, &tail);
            buffer_free(&tail);
            pipes_finish(DRAIN_BRIEFLY);
        }
        return FAIL_USAGE;
    }
    if (!options.help)
        return run(&options);
    fputs(HELP, stdout);
    return OK;
}
