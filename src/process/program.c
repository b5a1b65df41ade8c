#include "chudf/process/program.h"

#include "chudf/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

/* The loader, its options and the program. */
static char **leading_words;
static size_t leading_count;

void program_note_start(int argc) {
    /* The kernel gives the address of a loader only where it has started one itself. */
    FILE *file = getauxval(AT_BASE) == 0 ? fopen("/proc/self/cmdline", "re") : NULL;
    if (!file)
        return;
    size_t count = 0, capacity = 0;
    char *word = NULL;
    for (; getdelim(&word, &capacity, '\0', file) > 0; count++) {
        leading_words = (char **)reallocate((void *)leading_words, (count + 1) * sizeof(char *));
        leading_words[count] = text_copy(word);
    }
    free(word);
    fclose(file);
    leading_count = count > (size_t)argc ? count - (size_t)argc + 1 : 0;
}

const char *program_behind_loader(void) {
    return leading_count ? leading_words[leading_count - 1] : NULL;
}

size_t program_words_size(char *const *words) {
    size_t count = 0;
    while (words[count])
        count++;
    return (leading_count + count + 1) * sizeof *words;
}

char *const *program_words(char **room, char *const *words) {
    size_t count = 0;
    for (; count < leading_count; count++)
        room[count] = leading_words[count];
    /* Behind a loader, the program's path takes the place of the first word. */
    for (words += leading_count && *words; *words; words++)
        room[count++] = *words;
    room[count] = NULL;
    return room;
}
