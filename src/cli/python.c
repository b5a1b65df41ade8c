/* The commands that are written in Python. */
#include "chudf/module/module.h"

#include "chudf/base/memory.h"
#include "chudf/base/privileges.h"
#include "chudf/cli/commands.h"
#include "chudf/runtime/calls.h"
#include "chudf/runtime/environment.h"
#include "chudf/runtime/exceptions.h"
#include "chudf/runtime/interpreter.h"

static PyObject *call_main(const char *name, int count, char **words) {
    OWNED list = PyList_New(0);
    for (int i = 0; list && i < count; i++) {
        OWNED word = optional_text(words[i]);
        if (!word || PyList_Append(list, word) < 0)
            return NULL;
    }
    return list ? python_call("chudf._commands", "run", "(sO)", name, list) : NULL;
}

int python_command(const char *name, int first, int argc, char **argv) {
    /* These two leave users' code to their children, but starting in a venv runs code too. */
    bool guards_start =
        !privileges_are_guarded() && (!strcmp(name, "check") || !strcmp(name, "call"));
    if (guards_start)
        privileges_start_guard();
    char *executable = NULL;
    Status status = environment_choose(NULL, NULL, argv, &executable);
    if (status == OK)
        status = interpreter_start(executable, "chudf", module_create);
    free(executable);
    if (guards_start)
        privileges_stop_guard();
    int exit_status = (int)status;
    if (status == OK) {
        OWNED result = call_main(name, argc - first, argv + first);
        status = result ? OK : exception_to_status(NULL);
        exit_status = result ? (int)PyLong_AsLong(result) : (int)status;
    }
    char *report =
        status == OK ? NULL : text_format("%schudf: %s\n", exception_traceback(), error_text());
    interpreter_stop();
    if (report)
        fputs(report, stderr);
    free(report);
    return exit_status;
}
