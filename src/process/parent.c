#include "chudf/process/parent.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool has_line_with(const char *path, const char *text, bool at_start) {
    FILE *file = fopen(path, "re");
    char line[512];
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = at_start ? strncmp(line, text, strlen(text)) == 0 : strstr(line, text) != NULL;
    if (file)
        fclose(file);
    return found;
}

static bool process_has(pid_t process, const char *files, const char *text, bool at_start) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/%s", (int)process, files);
    glob_t paths = {0};
    bool found = false;
    if (glob(pattern, GLOB_NOSORT, NULL, &paths) == 0)
        for (size_t i = 0; !found && i < paths.gl_pathc; i++)
            found = has_line_with(paths.gl_pathv[i], text, at_start);
    globfree(&paths);
    return found;
}

static bool is_clickhouse(pid_t process) {
    return process_has(process, "comm", "clickhouse", true) ||
           process_has(process, "maps", "chdb.", false);
}

bool parent_is_clickhouse(void) { return is_clickhouse(getppid()); }

/* 0 if it cannot be told. */
static pid_t parent_of(pid_t process) {
    char path[64], line[512];
    snprintf(path, sizeof path, "/proc/%d/status", (int)process);
    FILE *file = fopen(path, "re");
    long parent = 0;
    while (file && !parent && fgets(line, sizeof line, file))
        parent = strncmp(line, "PPid:", 5) == 0 ? strtol(line + 5, NULL, 10) : 0;
    if (file)
        fclose(file);
    return (pid_t)parent;
}

/* A wrapper, such as a shell script, writes to the same pipe. The first process that does not is
 * the one that made it. */
bool parent_may_lead_to_clickhouse(int output) {
    struct stat ours, theirs;
    if (fstat(output, &ours) != 0 || !S_ISFIFO(ours.st_mode))
        return false;
    for (pid_t process = getppid(); process; process = parent_of(process)) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/fd/1", (int)process);
        if (is_clickhouse(process) || stat(path, &theirs) != 0)
            return true;
        if (theirs.st_ino != ours.st_ino)
            return false;
    }
    return true;
}

bool parent_shows_its_waits(void) {
    return process_has(getppid(), "syscall", "", true) && parent_is_clickhouse();
}

bool parent_awaits_our_exit(void) {
    char call[48];
    snprintf(call, sizeof call, "%d 0x%x ", SYS_wait4, (unsigned)getpid());
    return process_has(getppid(), "task/*/syscall", call, true);
}
