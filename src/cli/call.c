/* What comes before the worker in `chudf call`. */
#include "chudf/base/privileges.h"
#include "chudf/cli/commands.h"
#include "chudf/descriptor/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Names the file while chudf._commands.call chooses its venv, and is empty once that is done. */
#define CHOOSING_VARIABLE "CHUDF_CHOOSE_VENV_OF"

static bool declares_dependencies(const char *path) {
    struct stat info;
    if (!is_python_script(path) || stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return false;
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;
    while (file && !found && getline(&line, &capacity, file) > 0)
        found = strstr(line, "# /// script") != NULL;
    free(line);
    if (file)
        fclose(file);
    return found;
}

int call_command(int argc, char **argv) {
    const char *choosing = getenv(CHOOSING_VARIABLE);
    bool is_chosen = choosing && !*choosing;
    for (int i = 2; !is_chosen && i < argc && strcmp(argv[i], "--") != 0; i++)
        if (declares_dependencies(argv[i]) && setenv(CHOOSING_VARIABLE, argv[i], true) == 0)
            return python_command("call", 2, argc, argv);
    unsetenv(CHOOSING_VARIABLE);
    privileges_start_guard();
    return run_command(argc, argv);
}
