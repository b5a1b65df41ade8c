#include "chudf/base/scanner.h"

#include "chudf/base/bytes.h"

#include <inttypes.h>
#include <stdio.h>

bool is_word_character(int c) {
    return byte_is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static Slice rest(const Scanner *scanner) {
    return (Slice){scanner->at, (size_t)(scanner->end - scanner->at)};
}

static bool starts_with(const Scanner *scanner, const char *token) {
    size_t size = strlen(token);
    return rest(scanner).size >= size && memcmp(scanner->at, token, size) == 0;
}

static void skip_past(Scanner *scanner, const char *token) {
    const uint8_t *found = memmem(scanner->at, rest(scanner).size, token, strlen(token));
    scanner->at = found ? found + strlen(token) : scanner->end;
}

Scanner scanner_of(Slice text) { return (Scanner){text.data, text.data + text.size}; }

int scanner_peek(Scanner *scanner) {
    while (scanner->at < scanner->end) {
        uint8_t c = *scanner->at;
        if (c == ' ' || (c >= '\t' && c <= '\r'))
            scanner->at++;
        else if (c == 0xC2 && starts_with(scanner, "\xC2\xA0")) /* A pasted no-break space. */
            scanner->at += 2;
        else if (c == '/' && starts_with(scanner, "/*"))
            skip_past(scanner, "*/");
        else if (c == '-' && starts_with(scanner, "--"))
            skip_past(scanner, "\n");
        else
            return c;
    }
    return -1;
}

bool scanner_accept(Scanner *scanner, const char *token) {
    if (scanner_peek(scanner) != (uint8_t)token[0] || !starts_with(scanner, token))
        return false;
    scanner->at += strlen(token);
    return true;
}

Status scanner_expected(Scanner *scanner, const char *what) {
    if (scanner_peek(scanner) < 0)
        return FAIL(FAIL_USAGE, "expected %s, but the text ends", what);
    Slice found = rest(scanner);
    return FAIL(FAIL_USAGE, "expected %s at \"%.*s\"", what, found.size < 24 ? (int)found.size : 24,
                (const char *)found.data);
}

Status scanner_expect(Scanner *scanner, const char *token) {
    if (scanner_accept(scanner, token))
        return OK;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", token);
    return scanner_expected(scanner, quoted);
}

Status scanner_expect_end(Scanner *scanner) {
    return scanner_peek(scanner) < 0 ? OK : scanner_expected(scanner, "nothing more");
}

Slice scanner_word(Scanner *scanner) {
    scanner_peek(scanner);
    const uint8_t *start = scanner->at;
    while (scanner->at < scanner->end && is_word_character(*scanner->at))
        scanner->at++;
    return (Slice){start, (size_t)(scanner->at - start)};
}

/* Each letter that may follow a backslash, then the byte that it stands for. */
static const char ESCAPES[][2] = {{'0', '\0'}, {'b', '\b'}, {'f', '\f'}, {'n', '\n'}, {'r', '\r'},
                                  {'t', '\t'}, {'a', '\a'}, {'v', '\v'}, {'e', 0x1B}};
enum { WRITTEN_ESCAPES = 6 };

static void unescape(Scanner *scanner, Buffer *content) {
    uint8_t c = *scanner->at++;
    if (c == 'x' && rest(scanner).size >= 2 && hex_digit_value(scanner->at[0]) >= 0 &&
        hex_digit_value(scanner->at[1]) >= 0) {
        buffer_put_byte(content, (uint8_t)(hex_digit_value(scanner->at[0]) * 16 +
                                           hex_digit_value(scanner->at[1])));
        scanner->at += 2;
        return;
    }
    for (size_t i = 0; i < COUNT_OF(ESCAPES); i++) {
        if (c == (uint8_t)ESCAPES[i][0]) {
            buffer_put_byte(content, (uint8_t)ESCAPES[i][1]);
            return;
        }
    }
    /* ClickHouse keeps the backslash of an escape that it does not know, as in '\d+'. */
    if (c >= ' ' && !strchr("\\'\"`/=", c))
        buffer_put_byte(content, '\\');
    buffer_put_byte(content, c);
}

Status scanner_quoted(Scanner *scanner, Buffer *content) {
    int quote = scanner_peek(scanner);
    if (quote != '\'' && quote != '"' && quote != '`')
        return scanner_expected(scanner, "quoted text");
    scanner->at++;
    while (scanner->at < scanner->end) {
        uint8_t c = *scanner->at++;
        bool more = scanner->at < scanner->end;
        if (c == '\\' && more)
            unescape(scanner, content);
        else if (c != quote)
            buffer_put_byte(content, c);
        else if (more && *scanner->at == quote)
            buffer_put_byte(content, *scanner->at++);
        else
            return OK;
    }
    return FAIL(FAIL_USAGE, "a closing %c is missing", quote);
}

Status scanner_unescape_rest(Scanner *scanner, Buffer *content) {
    while (scanner->at < scanner->end) {
        const uint8_t *start = scanner->at;
        scanner->at = find_special(start, scanner->end, 0, '\\', '\\');
        buffer_put_slice(content, slice_between(start, scanner->at));
        if (scanner->at == scanner->end)
            break;
        if (++scanner->at == scanner->end)
            return FAIL(FAIL_USAGE, "the text ends in a lone backslash; write one as \\\\");
        unescape(scanner, content);
    }
    return OK;
}

Status scanner_identifier(Scanner *scanner, Buffer *name) {
    int first = scanner_peek(scanner);
    if (first == '`' || first == '"')
        return scanner_quoted(scanner, name);
    if (!is_word_character(first))
        return scanner_expected(scanner, "a name");
    buffer_put_slice(name, scanner_word(scanner));
    return OK;
}

Status scanner_integer(Scanner *scanner, int64_t least, int64_t most, int64_t *value) {
    bool negative = !scanner_accept(scanner, "+") && scanner_accept(scanner, "-");
    if (!byte_is_digit(scanner_peek(scanner)))
        return scanner_expected(scanner, "a number");
    Slice word = scanner_word(scanner);
    bool hex = word.size > 2 && word.data[0] == '0' && (word.data[1] | 0x20) == 'x';
    int base = hex ? 16 : 10;
    bool valid = true;
    int64_t number = 0;
    for (size_t i = hex ? 2 : 0; valid && i < word.size; i++) {
        int digit = hex_digit_value(word.data[i]);
        valid = digit >= 0 && digit < base && !__builtin_mul_overflow(number, base, &number) &&
                !__builtin_add_overflow(number, negative ? -digit : digit, &number);
    }
    if (!valid || number < least || number > most)
        return FAIL(FAIL_USAGE, "%s%.*s is not a whole number from %" PRId64 " to %" PRId64,
                    negative ? "-" : "", SLICE_ARGS(word), least, most);
    *value = number;
    return OK;
}

void put_escaped(Buffer *out, Slice content, char quote) {
    for (const uint8_t *at = content.data, *end = slice_end(content);; at++) {
        const uint8_t *start = at;
        at = find_special(at, end, '\r' + 1, '\\', (uint8_t)quote);
        buffer_put_slice(out, slice_between(start, at));
        if (at == end)
            return;
        char c = (char)*at;
        bool escaped = c == quote || c == '\\';
        for (size_t e = 0; !escaped && e < WRITTEN_ESCAPES; e++) {
            escaped = c == ESCAPES[e][1];
            if (escaped)
                c = ESCAPES[e][0];
        }
        if (escaped)
            buffer_put_byte(out, '\\');
        buffer_put_byte(out, (uint8_t)c);
    }
}

void put_quoted(Buffer *out, Slice content, char quote) {
    buffer_put_byte(out, (uint8_t)quote);
    put_escaped(out, content, quote);
    buffer_put_byte(out, (uint8_t)quote);
}

void put_identifier(Buffer *out, const char *name) {
    static const char *const KEYWORDS[] = {"null",  "true",   "false", "distinct", "all",
                                           "table", "select", "from",  "values"};
    Slice text = slice_of(name);
    bool bare = text.size > 0 && !byte_is_digit(name[0]);
    for (size_t i = 0; bare && i < text.size; i++)
        bare = is_word_character(text.data[i]);
    for (size_t i = 0; bare && i < COUNT_OF(KEYWORDS); i++)
        bare = !slice_is_any_case(text, KEYWORDS[i]);
    if (bare)
        buffer_put_slice(out, text);
    else
        put_quoted(out, text, '`');
}
