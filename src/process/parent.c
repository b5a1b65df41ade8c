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

static bool parent_has(const char *files, const char *text, bool at_start) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/%s", (int)getppid(), files);
    glob_t paths = {0};
    bool found = false;
    if (glob(pattern, GLOB_NOSORT, NULL, &paths) == 0)
        for (size_t i = 0; !found && i < paths.gl_pathc; i++)
            found = has_line_with(paths.gl_pathv[i], text, at_start);
    globfree(&paths);
    return found;
}

bool parent_is_clickhouse(void) {
    return parent_has("comm", "clickhouse", true) || parent_has("maps", "chdb.", false);
}

bool parent_may_lead_to_clickhouse(int output) {
    struct stat ours, theirs;
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/1", (int)getppid());
    if (fstat(output, &ours) != 0 || !S_ISFIFO(ours.st_mode))
        return false;
    return parent_is_clickhouse() || stat(path, &theirs) != 0 || theirs.st_ino == ours.st_ino;
}

bool parent_shows_its_waits(void) {
    return parent_has("syscall", "", true) && parent_is_clickhouse();
}

bool parent_awaits_our_exit(void) {
    char call[48];
    snprintf(call, sizeof call, "%d 0x%x ", SYS_wait4, (unsigned)getpid());
    return parent_has("task/*/syscall", call, true);
}
