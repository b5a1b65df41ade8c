/* The words of `chudf run`, `chudf call` and the #! form. */
#include "chudf/worker/run.h"

#include "chudf/base/memory.h"
#include "chudf/cli/commands.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static const char HELP[] =
    "usage: chudf run TARGET [NAME] [OPTION...]\n"
    "\n"
    "Reads rows from stdin, calls a Python function, and writes its results to stdout.\n"
    "TARGET is a descriptor (XML or YAML) or a .py file. NAME may be left out if it holds one\n"
    "function.\n"
    "\n"
    "  --format F            The format in both directions. The default is the descriptor's, or\n"
    "  --input-format F      RowBinary for a .py file. Native, JSONEachRow, or one of these, "
    "alone\n"
    "  --output-format F     or WithNames or WithNamesAndTypes: RowBinary, TabSeparated,\n"
    "                        TabSeparatedRaw, CSV and JSONCompactEachRow.\n"
    "  --chunk-header        Each block follows its row count, as with send_chunk_header.\n"
    "  --pool table          The caller is an ExecutablePool table, or an executable_pool\n"
    "  --pool dictionary     dictionary source. Both imply --chunk-header.\n"
    "  --param NAME=LITERAL  Passes a keyword argument.\n"
    "  --arguments FIELDS    Types that a .py file lacks, such as 'a UInt64, b String'.\n"
    "  --returns TYPE        The result's type, or a table function's columns.\n"
    "  --signature TEXT      A YQL signature, such as 'Callable<(String?)->String>'.\n"
    "  --mode MODE           The function's mode, for reporting a failure before it has loaded.\n"
    "  --exit-status-checked The caller checks the exit status and logs stderr, so a failure need\n"
    "                        not break the output.\n";

static const char CALL_HELP[] =
    "usage: chudf call TARGET [NAME] [OPTION...] -- LITERAL...\n"
    "\n"
    "Calls a function once, as the worker would, and prints its result as a literal.\n"
    "Each argument is a ClickHouse literal, such as 1.5, \"'text'\", NULL or '[1, 2]'.\n"
    "\n"
    "  --json                Prints JSONEachRow.\n"
    "  --venv D              The environment that the function runs in.\n"
    "  --pdb                 Opens the debugger where the function raises.\n"
    "  --param NAME=LITERAL  Passes a keyword argument.\n"
    "  --arguments, --returns, --signature\n"
    "                        Types that a .py file lacks; see chudf run --help.\n";

static const struct option RUN_OPTIONS[] = {
    {"format", required_argument, NULL, 'f'},
    {"param", required_argument, NULL, 'p'},
    {"input-format", required_argument, NULL, 'i'},
    {"output-format", required_argument, NULL, 'o'},
    {"arguments", required_argument, NULL, 'a'},
    {"returns", required_argument, NULL, 'r'},
    {"signature", required_argument, NULL, 's'},
    {"mode", required_argument, NULL, 'm'},
    {"exit-status-checked", no_argument, NULL, 'x'},
    {"chunk-header", no_argument, NULL, 'c'},
    {"pool", required_argument, NULL, 'l'},
    {"json", no_argument, NULL, 'j'},
    {"venv", required_argument, NULL, 'v'},
    {"pdb", no_argument, NULL, 'd'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static Status check_option(const RunRequest *request, int letter, const char *word) {
    /* Any SQL user can choose a script's words, so they get few options. */
    if (strchr(request->is_script ? "fpiomxcl"
               : request->is_call ? "parsjdvh"
                                  : "fpioarsmxclh",
               letter))
        return OK;
    return FAIL(FAIL_USAGE, "%.80s is not an option; %s", word,
                request->is_script
                    ? "a script takes --format, --param, --mode, --chunk-header, --pool and "
                      "--exit-status-checked"
                : request->is_call ? "see chudf call --help"
                                   : "see chudf run --help");
}

static Status apply_option(RunRequest *request, int letter, Format *both) {
    switch (letter) {
    case 'f':
        return format_parse(optarg, both);
    case 'i':
        return format_parse(optarg, &request->input_format);
    case 'o':
        return format_parse(optarg, &request->output_format);
    case 'p':
        if (!strchr(optarg, '='))
            return FAIL(FAIL_USAGE, "--param takes NAME=LITERAL, not %.80s", optarg);
        field_list_add(&request->parameters, text_copy(optarg), NULL);
        return OK;
    case 'a':
        request->arguments = optarg;
        return OK;
    case 'r':
        request->returns = optarg;
        return OK;
    case 'm':
        request->mode = optarg;
        return OK;
    case 'x':
        request->is_checked = true;
        return OK;
    case 'c':
        request->chunk_header = true;
        return OK;
    case 'l':
        request->chunk_header = true;
        request->pool = strcasecmp(optarg, "table") == 0        ? POOL_OF_TABLE
                        : strcasecmp(optarg, "dictionary") == 0 ? POOL_OF_DICTIONARY
                                                                : POOL_NONE;
        return request->pool
                   ? OK
                   : FAIL(FAIL_USAGE, "--pool takes table or dictionary, not %.80s", optarg);
    case 'j':
        request->prints_json = true;
        return OK;
    case 'v':
        setenv("CHUDF_VENV", optarg, true);
        return OK;
    case 'd':
        request->debugs = true;
        return OK;
    default:
        request->signature = optarg;
        return OK;
    }
}

/* A literal cannot be mistaken for a name, apart from these. */
static bool is_name(const char *word) {
    static const char *const LITERALS[] = {"NULL", "true", "false", "nan", "inf"};
    for (size_t i = 0; i < COUNT_OF(LITERALS); i++)
        if (strcmp(word, LITERALS[i]) == 0)
            return false;
    return !strchr("'[({-0123456789", word[0]);
}

static void add_word(RunRequest *request, const char *word) {
    if (!word[0] && !request->is_call) /* ClickHouse makes an empty word of a double space. */
        return;
    if (!request->target)
        request->target = word;
    else if (!request->name && request->literals.count == 0 && is_name(word))
        request->name = word;
    else
        field_list_add(&request->literals, text_copy(word), NULL);
}

/* Reads every word even after a mistake, because the format tells how to report it. */
static void read_words(RunRequest *request, int argc, char **argv, bool *wants_help) {
    Format both = request->is_call ? FORMAT_TAB_SEPARATED : FORMAT_UNSET;
    for (optind = 2; optind < argc;) {
        const char *word = argv[optind];
        /* A parameter's literal may be a negative number. */
        if (strncmp(word, "--", 2) != 0 && strcmp(word, "-h") != 0) {
            add_word(request, argv[optind++]);
            continue;
        }
        int letter = getopt_long(argc, argv, "+:h", RUN_OPTIONS, NULL);
        while (letter == -1 && request->is_call && optind < argc)
            field_list_add(&request->literals, text_copy(argv[optind++]), NULL);
        if (letter == -1)
            continue;
        Status status = letter == ':' ? FAIL(FAIL_USAGE, "%.80s needs a value", word)
                                      : check_option(request, letter, word);
        if (status == OK && letter == 'h')
            *wants_help = true;
        else if (status == OK)
            status = apply_option(request, letter, &both);
        request->status = status != OK ? status : request->status;
    }
    request->input_format = request->input_format ? request->input_format : both;
    request->output_format = request->output_format ? request->output_format : both;
}

int run_command(int argc, char **argv) {
    static RunRequest request;
    bool wants_help = false;
    request.argv = argv;
    request.is_call = strcmp(argv[1], "call") == 0;
    read_words(&request, argc, argv, &wants_help);
    if (wants_help || !request.target) {
        fputs(request.is_call ? CALL_HELP : HELP, wants_help ? stdout : stderr);
        if (!wants_help)
            fprintf(stderr, "chudf: %s needs a descriptor or a .py file\n", argv[1]);
        return wants_help ? OK : FAIL_USAGE;
    }
    return worker_run(&request);
}

int script_command(int argc, char **argv) {
    static RunRequest request;
    bool wants_help = false;
    request = (RunRequest){.argv = argv,
                           .target = argv[1],
                           .is_script = true,
                           .words = argv + 2,
                           .word_count = (size_t)argc - 2};
    read_words(&request, argc, argv, &wants_help);
    return worker_run(&request);
}
