#include "chudf/descriptor/command.h"

#include "chudf/base/memory.h"
#include "chudf/descriptor/document.h"
#include "chudf/types/parse.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_PARAMETERS = 1000 };

static Slice between(const void *start, const void *end) {
    return (Slice){start, (size_t)((const uint8_t *)end - (const uint8_t *)start)};
}

static long find_parameter(const Command *command, Slice name) {
    for (size_t i = 0; i < command->parameters.count; i++)
        if (slice_is(name, command->parameters.items[i].name))
            return (long)i;
    return -1;
}

static Status add_parameter(Command *command, Slice name, Slice type_text) {
    const Type *type;
    if (type_parse(type_text, &type) != OK) {
        error_prepend("parameter %.*s: ", SLICE_ARGS(name));
        return FAIL_USAGE;
    }
    long known = find_parameter(command, name);
    if (known >= 0 && command->parameters.items[known].type != type)
        return FAIL(FAIL_USAGE, "parameter %.*s has two types, %s and %s", SLICE_ARGS(name),
                    command->parameters.items[known].type->name, type->name);
    if (known < 0 && command->parameters.count == MAX_PARAMETERS)
        return FAIL(FAIL_USAGE, "a command may have at most %d parameters", MAX_PARAMETERS);
    if (known < 0)
        field_list_add(&command->parameters, slice_copy(name), type);
    return OK;
}

static bool is_parameter_name(Slice name) {
    for (size_t i = 0; i < name.size; i++)
        if (!isalnum(name.data[i]) && name.data[i] != '_')
            return false;
    return name.size > 0;
}

/* Copies `text` to `out` without the parameters' types, which may hold spaces. */
static Status extract_parameters(const char *text, Command *command, Buffer *out) {
    for (const char *open; (open = strchr(text, '{'));) {
        const char *colon = open + 1 + strcspn(open + 1, "{}:");
        const char *close = *colon == ':' ? strchr(colon, '}') : colon;
        if (!close)
            break;
        buffer_put_slice(out, between(text, open + 1));
        text = open + 1;
        Slice name = slice_trimmed(between(text, colon));
        Slice type = *colon == ':' ? slice_trimmed(between(colon + 1, close)) : (Slice){0};
        if (type.size && is_parameter_name(name)) {
            TRY(add_parameter(command, name, type));
            buffer_put_slice(out, name);
            text = close;
        }
    }
    buffer_put_text(out, text);
    return OK;
}

/* Steps over a redirection such as 2>>log or 2> log, if one starts at `at`. */
static const char *after_redirection(const char *at) {
    const char *sign = at + strspn(at, "0123456789");
    if (*sign != '<' && *sign != '>')
        return at;
    const char *target = sign + strspn(sign, "<>& ");
    return target + strcspn(target, " \t\r\n");
}

static void split(const char *text, bool direct, FieldList *words) {
    Buffer word = {0};
    char quote = 0;
    for (const char *at = text;; at++) {
        if (!direct && !quote && !word.size)
            at = after_redirection(at);
        if (!*at || (!quote && (direct ? *at == ' ' : isspace((unsigned char)*at)))) {
            if (word.size)
                field_list_add(words, slice_copy(buffer_slice(&word)), NULL);
            word.size = 0;
            if (!*at)
                break;
        } else if (!direct && (quote ? *at == quote : *at == '\'' || *at == '"')) {
            quote = quote ? 0 : *at;
        } else {
            buffer_put_byte(&word, (uint8_t)*at);
        }
    }
    buffer_free(&word);
}

Status command_parse(Slice text, bool direct, Command *command) {
    *command = (Command){0};
    char *whole = slice_copy(text);
    Buffer untyped = {0};
    Status status = extract_parameters(whole, command, &untyped);
    if (status == OK)
        split(buffer_text(&untyped), direct, &command->words);
    buffer_free(&untyped);
    free(whole);
    return status;
}

void command_free(Command *command) {
    field_list_free(&command->words);
    field_list_free(&command->parameters);
}

void literals_free(char **literals, size_t count) {
    for (size_t i = 0; literals && i < count; i++)
        free(literals[i]);
    free((void *)literals);
}

/* The index of the parameter whose {name} starts at `at`, or -1. */
static long parameter_at(const Command *command, const char *at) {
    if (*at != '{')
        return -1;
    const char *close = at + 1 + strcspn(at + 1, "{}");
    return *close == '}' ? find_parameter(command, between(at + 1, close)) : -1;
}

bool command_word_has_parameter(const Command *command, const char *word) {
    while (*word && parameter_at(command, word) < 0)
        word++;
    return *word != '\0';
}

/* The first `follower` after the literal's first character and outside its quotes and brackets. */
static const char *literal_end(const char *literal, char follower) {
    bool quoted = false;
    int depth = 0;
    const char *at = literal;
    for (; *at && (at == literal || quoted || depth > 0 || *at != follower); at++) {
        if (quoted && *at == '\\' && at[1])
            at++;
        else if (*at == '\'')
            quoted = !quoted;
        else if (!quoted)
            depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
    return at;
}

static bool word_matches(const Command *command, const char *pattern, const char *word,
                         char **literals) {
    while (*pattern) {
        long index = parameter_at(command, pattern);
        if (index < 0) {
            if (*pattern++ != *word++)
                return false;
            continue;
        }
        pattern += strlen(command->parameters.items[index].name) + 2;
        const char *end = strchr(pattern, '{') ? literal_end(word, *pattern) : word + strlen(word);
        size_t tail = strchr(pattern, '{') ? 0 : strlen(pattern);
        if ((size_t)(end - word) <= tail)
            return false;
        Slice literal = between(word, end - tail);
        if (!literals[index])
            literals[index] = slice_copy(literal);
        if (!slice_is(literal, literals[index]))
            return false;
        word += literal.size;
    }
    return *word == '\0';
}

bool command_matches(const Command *command, size_t first, char *const *words, size_t word_count,
                     char ***literals) {
    char **found = NEW(char *, command->parameters.count + 1);
    size_t next = first;
    bool matches = true;
    for (size_t i = 0; i < word_count && matches; i++)
        if (*words[i])
            matches = next < command->words.count &&
                      word_matches(command, command->words.items[next++].name, words[i], found);
    matches = matches && next == command->words.count;
    for (size_t i = 0; i < command->parameters.count; i++)
        matches = matches && found[i];
    if (matches)
        *literals = found;
    else
        literals_free(found, command->parameters.count);
    return matches;
}
