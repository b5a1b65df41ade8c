#include "chudf/base/path.h"

#include "chudf/base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *path_beside(const char *anchor, const char *path) {
    if (path[0] == '/')
        return text_copy(path);
    const char *slash = strrchr(anchor, '/');
    char *folder = slash ? text_format("%.*s/", (int)(slash - anchor), anchor) : text_copy(".");
    char *absolute = realpath(folder, NULL);
    char *result = text_format("%s/%s", absolute ? absolute : folder, path);
    free(absolute);
    free(folder);
    return result;
}

bool same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
