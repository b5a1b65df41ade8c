#include "chudf/process/python_children.h"

#include "chudf/base/memory.h"
#include "chudf/process/program.h"

#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MARK "CHUDF_ACTS_AS"

static char *assignment; /* MARK=EXECUTABLE */

void python_children_adopt(const char *executable) {
    assignment = text_format(MARK "=%s", executable);
}

bool python_children_is_one(char **argv) {
    const char *executable = getenv(MARK);
    if (!executable)
        return false;
    python_children_adopt(executable);
    argv[0] = assignment + sizeof MARK;
    unsetenv(MARK);
    return true;
}

static bool is_python(const char *path) {
    return assignment && strcmp(path, assignment + sizeof MARK) == 0;
}

static size_t size_with_mark(char *const *environment) {
    size_t count = 0;
    while (environment && environment[count])
        count++;
    return (count + 2) * sizeof *environment;
}

static char *const *fill_with_mark(char **copy, char *const *environment) {
    size_t count = 0;
    for (; environment && environment[count]; count++)
        copy[count] = environment[count];
    copy[count] = assignment;
    copy[count + 1] = NULL;
    return copy;
}

/* These copies are on the stack, since the child of a vfork must not allocate. */
#define WITH_MARK(environment)                                                                     \
    fill_with_mark((char **)alloca(size_with_mark(environment)), environment)
#define OUR_WORDS(words) program_words((char **)alloca(program_words_size(words)), words)

/* Python finds these before the C library's. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int execve(const char *path, char *const words[],
                                                  char *const environment[]) {
    if (is_python(path))
        return (int)syscall(SYS_execve, PROGRAM_FILE, OUR_WORDS(words), WITH_MARK(environment));
    return (int)syscall(SYS_execve, path, words, environment);
}

__attribute__((visibility("default"))) int execv(const char *path, char *const words[]) {
    return execve(path, words, environ);
}

__attribute__((visibility("default"))) int
posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
            const posix_spawnattr_t *attributes, char *const words[], char *const environment[]) {
    __typeof__(posix_spawn) *spawn = dlsym(RTLD_NEXT, "posix_spawn");
    if (is_python(path))
        return spawn(child, PROGRAM_FILE, actions, attributes, OUR_WORDS(words),
                     WITH_MARK(environment));
    return spawn(child, path, actions, attributes, words, environment);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
