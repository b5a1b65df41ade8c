/* The static program in a bundle's scripts folder. It starts a release's worker through that
 * release's own loader.
 *
 * Its table follows the last NUL of its own file; chudf/_deploy/launcher_table.py describes it.
 * Anyone who may call executable() chooses the words, so they only pick a row and fill its gaps. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

typedef struct Call {
    const char *release; /* NULL for the live one. */
    const char *name;
    char **words;
    int word_count;
    const char *kind; /* Of the function, once a row has told it. */
} Call;

static bool has_word(const Call *call, const char *word) {
    for (int i = 0; i < call->word_count; i++)
        if (strcmp(call->words[i], word) == 0)
            return true;
    return false;
}

/* Unread input is a broken pipe, which hides the message. A pool's input has no end. */
static void drain_briefly(void) {
    enum { PAUSE_MS = 100, LONGEST_SECONDS = 2 };
    static char discarded[1 << 16];
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};
    for (time_t start = time(NULL); time(NULL) - start < LONGEST_SECONDS;)
        if (poll(&input, 1, PAUSE_MS) <= 0 || read(STDIN_FILENO, discarded, sizeof discarded) <= 0)
            return;
}

/* The engine shows stderr only after a header, and a zero is one that has no columns. But
 * executable() ignores the exit status by default, so there the stream has to break. */
static _Noreturn void refuse(const Call *call, const char *problem, const char *detail) {
    fprintf(stderr, "chudf: %s%s\n", problem, detail);
    drain_briefly();
    if (strcmp(call->kind, "table") == 0 && !has_word(call, "--exit-status-checked"))
        fputs("\377\377\377", stdout);
    else if (strcmp(call->kind, "headless") != 0)
        putchar(0);
    exit(EXIT_USAGE);
}

static char *read_table(const Call *call) {
    struct stat info;
    int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    const char *bytes = file < 0 || fstat(file, &info) != 0
                            ? MAP_FAILED
                            : mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        refuse(call, "a bundle needs /proc, and a readable launcher: ", strerror(errno));
    const char *start = (const char *)memrchr(bytes, 0, (size_t)info.st_size) + 1;
    return strndup(start, (size_t)(bytes + info.st_size - start));
}

/* In place. Each %XX stands for a byte. */
static char *decode(char *field) {
    char *out = field;
    for (const char *in = field; *in; in++, out++) {
        *out = *in;
        if (*in == '%' && in[1] && in[2]) {
            *out = (char)strtol((char[]){in[1], in[2], 0}, NULL, 16);
            in += 2;
        }
    }
    *out = '\0';
    return field;
}

static char *joined(const char *first, const char *second, const char *third) {
    char *text;
    if (asprintf(&text, "%s%s%s", first, second, third) < 0)
        abort();
    return text;
}

static char *release_folder(const char *release) {
    static char path[PATH_MAX];
    ssize_t size = readlink("/proc/self/exe", path, sizeof path - 1);
    for (int level = 0; level < 2 && size > 0; level++)
        size = (char *)memrchr(path, '/', (size_t)size) - path;
    path[size > 0 ? size : 0] = '\0';
    return joined(path, "/releases/", release);
}

static _Noreturn void start(const Call *call, const char *release, char *fields) {
    const char *folder = release_folder(release);
    char **command = (char **)calloc(strlen(fields) + (size_t)call->word_count + 1, sizeof(char *));
    int count = 0, used = 0;
    for (char *field; (field = strsep(&fields, " "));) {
        if (*decode(field) == '/')
            command[count++] = joined(folder, field, "");
        else if (*field == '=')
            command[count++] = field + 1;
        else if (*field == '+' && used++ < call->word_count)
            command[count++] = joined(field + 1, call->words[used - 1], "");
        while (*field == '*' && used < call->word_count)
            command[count++] = call->words[used++];
    }
    if (used != call->word_count || !count)
        refuse(call, "the wrong number of parameters for ", call->name);
    /* What these name was built for the C library of the host. */
    unsetenv("LD_PRELOAD");
    unsetenv("LD_AUDIT");
    setenv("CHUDF_INSTALLED", "1", true);
    setenv("CHUDF_DESCRIPTORS", "/dev/null", true);
    execv(command[0], command);
    refuse(call, joined("cannot start ", command[0], ": "), strerror(errno));
}

int main(int argc, char **argv) {
    bool names_release = argc > 2 && argv[2][0] == '@';
    int first = names_release ? 3 : argc > 1 ? 2 : argc;
    Call call = {.release = names_release ? argv[2] + 1 : NULL,
                 .name = argc > 1 ? argv[1] : "",
                 .words = argv + first,
                 .word_count = argc - first,
                 .kind = names_release ? "function" : "table"};
    bool has_release = false;
    char *table = read_table(&call);
    for (char *row; (row = strsep(&table, "\n"));) {
        const char *release = strsep(&row, " ");
        char *name = strsep(&row, " ");
        const char *kind = strsep(&row, " ");
        if (!row || *release == '#')
            continue;
        call.release = call.release ? call.release : release;
        bool is_release = strcmp(release, call.release) == 0;
        has_release |= is_release;
        if (strcmp(decode(name), call.name) != 0)
            continue;
        /* A descriptor's command always names its release. */
        call.kind = names_release ? kind : call.kind;
        if (is_release)
            start(&call, release, row);
    }
    if (has_release)
        refuse(&call, "this launcher has no function ", call.name);
    refuse(&call,
           "this function's release is no longer in the bundle; run SYSTEM RELOAD FUNCTIONS, and "
           "DETACH and ATTACH each table whose partition key calls the function",
           "");
}
