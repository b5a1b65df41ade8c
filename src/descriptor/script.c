#include "chudf/descriptor/script.h"

#include "chudf/base/memory.h"
#include "chudf/base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_python_suffix(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".py") == 0;
}

bool is_python_script(const char *path) {
    if (has_python_suffix(path))
        return true;
    struct stat info;
    char line[512] = "";
    /* Reading a pipe would take its bytes from whoever reads it next. */
    FILE *file = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    bool has_interpreter = fgets(line, sizeof line, file) && strncmp(line, "#!", 2) == 0;
    fclose(file);
    return has_interpreter && (strstr(line, "chudf") || strstr(line, "python"));
}

/* NULL if it is in neither place. */
static char *locate(const Document *document, const char *word) {
    char *path = path_beside(document->path, word);
    if (word[0] == '/' || access(path, F_OK) == 0)
        return path;
    free(path);
    path = text_format(DEFAULT_SCRIPTS_FOLDER "/%s", word);
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

Status script_find(const Document *document, int line, const Command *command, bool direct,
                   char **path, size_t *index) {
    for (*index = 0; *index < command->words.count; ++*index) {
        const char *word = command->words.items[*index].name;
        /* In a direct command, a later word with no suffix is a plain argument. */
        bool may_be_script = has_python_suffix(word) || !direct || *index == 0;
        *path = may_be_script ? locate(document, word) : NULL;
        if (*path && is_python_script(*path))
            return OK;
        free(*path);
        *path = NULL;
        if (has_python_suffix(word))
            return FAIL_AT(document, line,
                           "%.200s is neither beside the descriptor nor in " DEFAULT_SCRIPTS_FOLDER
                           "; give its path in <python><file>",
                           word);
    }
    return FAIL_AT(document, line,
                   "the command names no .py file, and no script with chudf on its #! line; add "
                   "<python> with a <file>, <module> or <script>");
}

static bool is_our_format(const char *word, const FunctionSpec *spec) {
    Format format;
    return word && format_parse(word, &format) == OK && format == spec->format;
}

/* An installed command names its release by a hash, which is no word for the script. */
static bool looks_like_release(const char *word) {
    const char *digits = word + (word[0] == '@');
    size_t count = strspn(digits, "0123456789abcdef");
    return !digits[count] && count == (word[0] == '@' ? 16 : 8);
}

/* How many words from `index` on are for chudf. A script may have a --format of its own, so an
 * option is ours only if it repeats what the descriptor says. */
static size_t count_ours(const Command *command, size_t index, const FunctionSpec *spec) {
    const Field *words = command->words.items;
    const char *word = words[index].name;
    const char *next = index + 1 < command->words.count ? words[index + 1].name : NULL;
    bool is_release = index == 2 && strcmp(words[1].name, spec->name) == 0 &&
                      spec->code[CODE_FILE] && looks_like_release(word);
    if (strcmp(word, "--format") == 0 && is_our_format(next, spec))
        return 2;
    if (strcmp(word, "--param") == 0 && next && command_word_has_parameter(command, next))
        return 2;
    return is_release || strcmp(word, spec->name) == 0 ||
           command_word_has_parameter(command, word) ||
           (strcmp(word, "--chunk-header") == 0 && spec->chunk_header) ||
           (strncmp(word, "--format=", strlen("--format=")) == 0 &&
            is_our_format(word + strlen("--format="), spec));
}

void script_keep_words(const Command *command, size_t index, FunctionSpec *spec) {
    for (size_t i = index + 1; i < command->words.count;) {
        size_t ours = count_ours(command, i, spec);
        if (!ours)
            field_list_add(&spec->words, text_copy(command->words.items[i].name), NULL);
        i += ours ? ours : 1;
    }
}
