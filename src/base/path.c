#include "chudf/base/path.h"

#include "chudf/base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Python would drop a ".." together with the folder before it, even if that is a link. */
static bool has_parent_step(const char *path) {
    return strncmp(path, "../", 3) == 0 || strstr(path, "/../");
}

char *path_beside(const char *anchor, const char *path) {
    if (path[0] == '/')
        return text_copy(path);
    const char *slash = strrchr(anchor, '/');
    char *folder = slash ? text_format("%.*s/", (int)(slash - anchor), anchor) : text_copy(".");
    bool keeps_links = anchor[0] == '/' && !has_parent_step(anchor) && !has_parent_step(path);
    char *absolute =
        keeps_links ? text_format("%.*s", (int)(slash - anchor), anchor) : realpath(folder, NULL);
    char *result = text_format("%s/%s", absolute ? absolute : folder, path);
    free(absolute);
    free(folder);
    return result;
}

char *path_follow(const char *path) {
    enum { MOST_LINKS = 40 };
    char *current = text_copy(path);
    char target[PATH_MAX];
    ssize_t size;
    for (int i = 0; i < MOST_LINKS && (size = readlink(current, target, PATH_MAX - 1)) > 0; i++) {
        target[size] = '\0';
        char *next = path_beside(current, target);
        free(current);
        current = next;
    }
    char *plain = has_parent_step(current) ? realpath(current, NULL) : NULL;
    free(plain ? current : NULL);
    return plain ? plain : current;
}

bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
