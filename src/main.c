#include "chudf/runtime/python.h"

#include "chudf/base/error.h"
#include "chudf/base/privileges.h"
#include "chudf/base/suggest.h"
#include "chudf/cli/commands.h"
#include "chudf/descriptor/script.h"
#include "chudf/process/program.h"
#include "chudf/process/python_children.h"
#include "chudf/process/seccomp.h"
#include "chudf/runtime/bundled.h"

#include <sys/stat.h>

static const char HELP[] =
    "chudf runs Python functions inside ClickHouse.\n"
    "\n"
    "usage: chudf COMMAND [ARGUMENT...]\n"
    "\n"
    "  sql QUERY              Runs SQL on embedded ClickHouse, with the functions of -f TARGET.\n"
    "  call TARGET [NAME]     Calls a function once, with the literals after --.\n"
    "  describe FILE.py       Prints the descriptor, or the SQL that calls a table function.\n"
    "  compile TARGET [NAME]  Compiles functions to machine code, or says why one stays "
    "interpreted.\n"
    "  profile TARGET [NAME]  Times a function on --rows QUERY, and shows where rows hand back.\n"
    "  install FILE.py...     Installs the @udf functions on this ClickHouse server.\n"
    "  bundle TARGET...       Builds a folder that runs them on any Linux, with no Python there.\n"
    "  uninstall FILE.py...   Removes them.\n"
    "  list                   Lists the installed functions and their releases.\n"
    "  rollback FILE.py...    Makes the previous release live again, or any other.\n"
    "  prune [FILE.py...]     Deletes old releases.\n"
    "  status --server URL    Shows the releases that a server or a cluster has loaded.\n"
    "  check TARGET...        Finds what would fail inside ClickHouse, and names each fix.\n"
    "  run TARGET [NAME]      The worker: rows from stdin, results to stdout.\n"
    "  SCRIPT.py [WORD...]    The same, as the interpreter on a script's #! line.\n"
    "  stream -- PROGRAM      Sends a String column through any program, as lines.\n"
    "\n"
    "TARGET is a descriptor (XML or YAML), a .py file or a project's folder.\n"
    "Each command has its own --help.\n"
    "Exit status: 0 success, 1 the function failed, 2 usage or descriptor, 3 malformed input.\n";

static const char *const PYTHON_COMMANDS[] = {
    "sql",   "describe", "compile", "install", "uninstall", "list",   "rollback",
    "prune", "status",   "check",   "bundle",  "driver",    "profile"};

static bool is_script(const char *word) {
    struct stat info;
    if (is_python_script(word))
        return true;
    return strchr(word, '/') && stat(word, &info) == 0 && S_ISREG(info.st_mode) &&
           info.st_mode & S_IXUSR;
}

static int refuse_command(const char *word) {
    Suggestion suggestion = {0};
    suggestion_offer(&suggestion, slice_of(word), "run");
    suggestion_offer(&suggestion, slice_of(word), "call");
    suggestion_offer(&suggestion, slice_of(word), "stream");
    for (size_t i = 0; i < COUNT_OF(PYTHON_COMMANDS); i++)
        suggestion_offer(&suggestion, slice_of(word), PYTHON_COMMANDS[i]);
    if (suggestion.best)
        fprintf(stderr, "chudf: unknown command %s; did you mean %s?\n", word, suggestion.best);
    else
        fprintf(stderr, "chudf: unknown command %s; see chudf --help\n", word);
    return FAIL_USAGE;
}

int main(int argc, char **argv) {
    seccomp_survive_refusals();
    program_note_start(argc);
    bundled_prepare();
    if (python_children_is_one(argv))
        return Py_BytesMain(argc, argv);
    if (argc > 0 && strcmp(basename(argv[0]), "chudf-driver") == 0)
        return python_command("driver", 1, argc, argv);
    if (argc < 2) {
        fputs(HELP, stderr);
        return FAIL_USAGE;
    }
    const char *word = argv[1];
    if (getenv(GUARD_VARIABLE))
        privileges_start_guard();
    const char *source = getenv(GUARD_SOURCE_VARIABLE);
    if (source)
        privileges_before_reading(source);
    if (strcmp(word, "run") == 0)
        return run_command(argc, argv);
    if (strcmp(word, "call") == 0)
        return call_command(argc, argv);
    if (strcmp(word, "stream") == 0)
        return stream_command(argc, argv);
    for (size_t i = 0; i < COUNT_OF(PYTHON_COMMANDS); i++)
        if (strcmp(word, PYTHON_COMMANDS[i]) == 0)
            return python_command(word, 2, argc, argv);
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        return fputs(HELP, stdout) < 0;
    if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0) {
        const char *python = Py_GetVersion();
        return printf("chudf %s (CPython %.*s, %s)\n", CHUDF_VERSION, (int)strcspn(python, " "),
                      python, CHUDF_PYTHON) < 0;
    }
    return is_script(word) ? script_command(argc, argv) : refuse_command(word);
}
