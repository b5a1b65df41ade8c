/* File names. */
#pragma once

#include <stdbool.h>

/* `path` as an absolute path, taken from the folder of the file `anchor`. The caller frees it. */
char *path_beside(const char *anchor, const char *path);

/* Whether both exist and are one file, through any links. */
bool same_file(const char *a, const char *b);
