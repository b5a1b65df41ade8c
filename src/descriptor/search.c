/* Finds the descriptor of a `#!` script. */
#include "chudf/base/memory.h"
#include "chudf/base/path.h"
#include "chudf/descriptor/function.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#define DESCRIPTOR_FILES "*.{[xX][mM][lL],[yY][mM][lL],[yY][aA][mM][lL]}"

typedef struct Search {
    const char *script; /* As it was started, possibly through a link, but absolute. */
    const char *real_script;
    char *const *words;
    size_t word_count;

    size_t rank; /* Of the best command so far. 0 while there is none. */
    FunctionSpec spec;
    char **literals;
    char *failure;        /* Why the best command cannot be used. */
    char *broken;         /* What is wrong with a file that names the script but gave no command. */
    CallerVisitor *visit; /* If set, it is told of every function, and none is chosen. */
    void *context;
} Search;

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool path_ends_with(const char *path, const char *tail) {
    size_t size = strlen(path);
    size_t tail_size = strlen(tail);
    return size >= tail_size && strcmp(path + size - tail_size, tail) == 0 &&
           (size == tail_size || path[size - tail_size - 1] == '/');
}

/* How closely `word` names the script: 0 if not at all. Two links to one script can have a
 * descriptor each, so the name that was used counts most, and the more of its path the better. */
static size_t naming_rank(const Search *search, const char *descriptor, const char *word) {
    while (strncmp(word, "./", 2) == 0)
        word += 2;
    char *installed = text_format(DEFAULT_SCRIPTS_FOLDER "/%s", word);
    char *beside = path_beside(descriptor, word);
    bool is_script = same_file(beside, search->script) || same_file(installed, search->script);
    free(beside);
    free(installed);
    /* Only the server knows its scripts folder, but in the default one sub/f.py is not f.py. */
    if (!is_script &&
        strncmp(search->script, DEFAULT_SCRIPTS_FOLDER "/", sizeof DEFAULT_SCRIPTS_FOLDER) == 0)
        return 0;
    if (path_ends_with(search->script, word))
        return 2 * strlen(word) + is_script;
    return is_script || path_ends_with(search->real_script, word);
}

static bool is_name_part(int byte) { return isalnum(byte) || byte == '_' || byte == '-'; }

static bool holds_word(Slice text, const char *word) {
    size_t size = strlen(word);
    const uint8_t *end = text.data + text.size;
    for (const uint8_t *at = text.data; size && (at = memmem(at, end - at, word, size)); at++)
        if ((at == text.data || !is_name_part(at[-1])) &&
            (at + size == end || !is_name_part(at[size])))
            return true;
    return false;
}

/* Keeps the current error if `text` names the script. */
static void note_if_named(Search *search, Slice text) {
    if (!search->broken && (holds_word(text, file_name(search->script)) ||
                            holds_word(text, file_name(search->real_script))))
        search->broken = text_copy(error_text());
}

static void forget_best(Search *search) {
    literals_free(search->literals, search->spec.parameters.count);
    spec_free(&search->spec);
    free(search->failure);
    search->literals = NULL;
    search->failure = NULL;
}

/* A search may reach one descriptor twice, through a link. */
static bool is_found_already(const Search *search, const char *path, int line) {
    for (const FunctionSpec *spec = &search->spec; spec && spec->path; spec = spec->sharer)
        if (spec->line == line && strcmp(spec->path, path) != 0 && same_file(spec->path, path))
            return true;
    return false;
}

static void offer(Search *search, const Document *document, const Node *function,
                  const Command *command, size_t first_word, size_t rank) {
    char **literals;
    if (is_found_already(search, document->path, function->line) ||
        (search->failure && rank == search->rank) ||
        !command_matches(command, first_word, search->words, search->word_count, &literals))
        return;
    if (rank > search->rank) {
        forget_best(search);
        search->rank = rank;
    }
    FunctionSpec spec;
    Script script = {search->real_script, first_word - 1};
    if (function_spec(document, function, &script, &spec) != OK) {
        search->failure = text_copy(error_text());
        search->spec.format = spec.format;
        search->spec.is_table = spec.is_table;
    } else if (search->spec.path) {
        spec_add_sharer(&search->spec, &spec);
    } else {
        search->spec = spec;
        search->literals = literals;
        return;
    }
    literals_free(literals, command->parameters.count);
}

static void search_function(Search *search, const Document *document, const Node *function) {
    Command command;
    bool direct;
    if (function_command(document, function, &direct, &command) != OK) {
        const Node *text = node_child(function, "command");
        note_if_named(search, slice_of(text && text->text ? text->text : ""));
    }
    /* In a shell command, words such as `exec` or `chudf` may come first. */
    for (size_t i = 0; i < command.words.count && (i == 0 || !direct); i++) {
        size_t rank = naming_rank(search, document->path, command.words.items[i].name);
        if (rank && search->visit)
            search->visit(search->context, document->path, function->line);
        else if (rank && rank >= search->rank)
            offer(search, document, function, &command, i + 1, rank);
    }
    command_free(&command);
}

/* Makes the ASCII of a UTF-16 file searchable. */
static Slice without_nuls(Slice bytes, Buffer *copy) {
    if (!memchr(bytes.data, 0, bytes.size))
        return bytes;
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i])
            buffer_put_byte(copy, bytes.data[i]);
    return buffer_slice(copy);
}

static void search_file(Search *search, const char *path) {
    struct stat status;
    Buffer bytes = {0};
    Buffer copy = {0};
    Document document = {0};
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        document_read_file(path, &bytes) == OK) {
        Slice text = without_nuls(buffer_slice(&bytes), &copy);
        bool may_match = holds_word(text, "command") && memmem(text.data, text.size, "function", 8);
        if (may_match && document_parse(path, buffer_slice(&bytes), &document) != OK) {
            note_if_named(search, text);
        } else if (may_match) {
            for (const Node *node = NULL; (node = function_next(&document, node));)
                search_function(search, &document, node);
            /* A server's own configuration has no functions, and may name the script all the same.
             */
            if (holds_word(text, "return_type") && functions_present(&document) != OK)
                note_if_named(search, text);
        }
    }
    document_free(&document);
    buffer_free(&copy);
    buffer_free(&bytes);
}

static void search_pattern(Search *search, const char *pattern) {
    glob_t files;
    if (search->rank || search->broken)
        return;
    if (glob(pattern, GLOB_BRACE, NULL, &files) == 0)
        for (size_t i = 0; i < files.gl_pathc; i++)
            search_file(search, files.gl_pathv[i]);
    globfree(&files);
}

static void search_beside(Search *search, const char *file) {
    Buffer pattern = {0};
    for (const char *at = file, *end = file_name(file); at < end; at++) {
        if (strchr("*?[]{},\\", *at))
            buffer_put_byte(&pattern, '\\');
        buffer_put_byte(&pattern, (uint8_t)*at);
    }
    buffer_put_text(&pattern, DESCRIPTOR_FILES);
    search_pattern(search, buffer_text(&pattern));
    buffer_free(&pattern);
}

static void search_everywhere(Search *search) {
    const char *pattern = getenv("CHUDF_DESCRIPTORS");
    if (pattern && *pattern) {
        search_pattern(search, pattern);
        return;
    }
    search_beside(search, search->script);
    if (strcmp(search->script, search->real_script) != 0)
        search_beside(search, search->real_script);
    search_pattern(search, DEFAULT_CONFIG_FOLDER "/" DESCRIPTOR_FILES);
    search_pattern(search, DEFAULT_CONFIG_FOLDER "/*/" DESCRIPTOR_FILES);
}

void spec_visit_callers(const char *script, CallerVisitor *visit, void *context) {
    char *absolute = path_beside("", script);
    char *real = path_follow(absolute);
    Search search = {absolute, real, .visit = visit, .context = context};
    search_everywhere(&search);
    free(search.broken);
    free(real);
    free(absolute);
}

Status spec_find_for_script(const char *script, char *const *words, size_t word_count,
                            FunctionSpec *spec, char ***literals) {
    char *absolute = path_beside("", script);
    char *real = path_follow(absolute);
    Search search = {absolute, real, words, word_count, .rank = 0};
    search_everywhere(&search);

    const char *failure = search.rank ? search.failure : search.broken;
    Status status = failure ? FAIL(FAIL_USAGE, "%s", failure) : OK;
    if (failure) {
        literals_free(search.literals, search.spec.parameters.count);
        spec_keep_for_report(&search.spec);
    }
    *spec = search.spec;
    *literals = failure ? NULL : search.literals;
    free(search.failure);
    free(search.broken);
    free(real);
    free(absolute);
    return status;
}
