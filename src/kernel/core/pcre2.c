#include "chudf/kernel/pcre2.h"

#include <dlfcn.h>
#include <stdlib.h>

#define ANCHORED 0x80000000U

enum {
    /* Both optimisations lose matches in some versions: the one that guesses where a match can
     * start, and the one that guesses which repeats need not backtrack. */
    NO_AUTO_POSSESS = 0x4000,
    NO_START_OPTIMIZE = 0x10000,
    JIT_COMPLETE = 1,
    CONFIG_VERSION = 11,
    OLDEST_MINOR = 37, /* Of version 10. No older one has been compared with `re`. */
};

typedef struct Library {
    int (*config)(uint32_t what, void *where);
    void *(*compile)(const char *source, size_t size, uint32_t options, int *error, size_t *where,
                     void *context);
    int (*jit_compile)(void *code, uint32_t options);
    __typeof__(((Pcre *)NULL)->match) jit_match;
    void *(*match_data_create)(uint32_t pairs, void *context);
    size_t *(*get_ovector_pointer)(void *results);
    void (*code_free)(void *code);
    void (*match_data_free)(void *results);
} Library;

static Library pcre2;

#define FIND(name) (library->name = (__typeof__(library->name))dlsym(file, "pcre2_" #name "_8"))

static bool open_library(Library *library) {
    void *file = dlopen("libpcre2-8.so.0", RTLD_NOW | RTLD_LOCAL);
    if (!file || !FIND(config) || !FIND(compile) || !FIND(jit_compile) || !FIND(jit_match) ||
        !FIND(match_data_create) || !FIND(get_ovector_pointer) || !FIND(code_free) ||
        !FIND(match_data_free))
        return false;
    char version[64] = "", *dot;
    library->config(CONFIG_VERSION, version);
    return strtol(version, &dot, 10) == 10 && strtol(dot + 1, NULL, 10) >= OLDEST_MINOR;
}

bool pcre_compile(Pcre *pcre, const char *source, size_t size, bool is_anchored, uint32_t groups) {
    static bool was_tried, is_open;
    is_open = was_tried ? is_open : open_library(&pcre2);
    was_tried = true;
    if (!is_open)
        return false;
    int error;
    size_t where;
    uint32_t options = NO_AUTO_POSSESS | NO_START_OPTIMIZE | (is_anchored ? ANCHORED : 0);
    void *code = pcre2.compile(source, size, options, &error, &where, NULL);
    bool is_compiled = code && pcre2.jit_compile(code, JIT_COMPLETE) == 0;
    void *results = is_compiled ? pcre2.match_data_create(groups + 1, NULL) : NULL;
    if (!results) {
        pcre2.code_free(code);
        return false;
    }
    *pcre = (Pcre){pcre2.jit_match, code, results, pcre2.get_ovector_pointer(results)};
    return true;
}

void pcre_free(Pcre *pcre) {
    if (pcre->code) {
        pcre2.code_free(pcre->code);
        pcre2.match_data_free(pcre->results);
    }
}
