/* How this program was started, so that it can be started again. A bundle's launcher starts it
 * through a loader of its own, and /proc/self/exe is then that loader. */
#pragma once

#include <stddef.h>

#define PROGRAM_FILE "/proc/self/exe"

/* Call it first. */
void program_note_start(int argc);

/* The program's own path if a loader was started with it, or else NULL. */
const char *program_behind_loader(void);

/* The words with which PROGRAM_FILE runs this program on `words`. They go into `room`, which has
 * program_words_size bytes. Neither allocates, so both are safe after vfork. */
size_t program_words_size(char *const *words);
char *const *program_words(char **room, char *const *words);
