/* File names. */
#pragma once

#include <stdbool.h>

/* `path` as an absolute path, taken from the folder of the file `anchor`. The caller frees it. */
char *path_beside(const char *anchor, const char *path);

/* The file that an absolute path leads to, through its own links but not those of its folders.
 * Kubernetes updates a mounted folder by swapping such a link and deleting what it led to. The
 * caller frees it. */
char *path_follow(const char *path);

bool is_folder(const char *path);

/* Whether both exist and are one file, through any links. */
bool same_file(const char *a, const char *b);
