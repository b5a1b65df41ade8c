/* What comes before the worker in `chudf call`. */
#include "chudf/base/path.h"
#include "chudf/base/privileges.h"
#include "chudf/cli/commands.h"
#include "chudf/descriptor/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Names the file while chudf._commands.call chooses its venv, and is empty once that is done. */
#define CHOOSING_VARIABLE "CHUDF_CHOOSE_VENV_OF"

static bool declares_dependencies(const char *path) {
    struct stat info;
    if (is_folder(path))
        return true;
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

/* The first word that names something on disk. NULL if an option names the venv. */
static const char *target_without_venv(int argc, char **argv) {
    const char *target = NULL;
    for (int i = 2; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strncmp(argv[i], "--venv", strlen("--venv")) == 0)
            return NULL;
        if (!target && access(argv[i], F_OK) == 0)
            target = argv[i];
    }
    return target;
}

int call_command(int argc, char **argv) {
    const char *choosing = getenv(CHOOSING_VARIABLE);
    const char *target = choosing && !*choosing ? NULL : target_without_venv(argc, argv);
    if (target && declares_dependencies(target) && setenv(CHOOSING_VARIABLE, target, true) == 0)
        return python_command("call", 2, argc, argv);
    unsetenv(CHOOSING_VARIABLE);
    privileges_start_guard();
    return run_command(argc, argv);
}
