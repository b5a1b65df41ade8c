/* The words of `chudf stream`. */
#include "chudf/stream/stream.h"

#include "chudf/cli/commands.h"
#include "chudf/process/footprint.h"
#include "chudf/process/pipes.h"

#include <getopt.h>
#include <stdio.h>

#define USAGE "chudf stream [--format FORMAT] (--inline SCRIPT -- | -- PROGRAM) [ARGUMENT...]"

static const char HELP[] =
    "usage: " USAGE "\n\n"
    "Sends each row of one String column to a program as a line. Each line that the program\n"
    "prints becomes a row of the column Data.\n\n"
    "  --format FORMAT  RowBinary (the default), RowBinaryWithNames, RowBinaryWithNamesAndTypes\n"
    "                   or Native. Use Native in ClickHouse.\n"
    "  --inline SCRIPT  The text of a script, which starts with its #! line. It gets\n"
    "                   the words after -- as its arguments.\n";

static Status read_options(int argc, char **argv, StreamOptions *options, bool *wants_help) {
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
            *wants_help = true;
        else
            return FAIL(FAIL_USAGE, "%s %s; usage: " USAGE, argv[word],
                        letter == ':' ? "needs a value" : "is not an option");
    }
    options->words = argv + optind;
    if (format_is_text(options->format))
        return FAIL(FAIL_USAGE, "%s is lines already; use Native or RowBinary",
                    format_name(options->format));
    if (!*wants_help && !options->script && optind == argc)
        return FAIL(FAIL_USAGE, "give either a script or a program; usage: " USAGE);
    return OK;
}

int stream_command(int argc, char **argv) {
    StreamOptions options = {.format = FORMAT_ROW_BINARY};
    bool wants_help = false;
    footprint_offer_to_oom_killer();
    pipes_open();
    Status status = read_options(argc - 1, argv + 1, &options, &wants_help);
    if (status != OK)
        stream_refuse(options.format);
    else if (wants_help)
        fputs(HELP, stdout);
    else
        status = stream_run(&options);
    if (status != OK)
        fprintf(stderr, "chudf: %s\n", error_text());
    return (int)status;
}
