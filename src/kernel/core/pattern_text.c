/* Text that `re` reads or writes at run time: replacement templates, and re.escape. */
#include "chudf/kernel/patterns.h"

enum { NO_GROUP = -1 };

/* A template is a list of these. */
typedef struct Piece {
    Str text;
    int64_t group; /* It follows the text. */
} Piece;

static void add_piece(List *pieces, Str text, int64_t group) {
    int32_t place = rt_list_push(pieces, sizeof(Piece));
    ITEM(Piece, pieces, place) = (Piece){text, group};
}

static Str part_of(const Pattern *pattern, const uint8_t *start, const uint8_t *stop) {
    Str part = rt_bytes(start, (size_t)(stop - start));
    return pattern->is_bytes ? part : rt_decode(part);
}

static bool is_digit_at(const uint8_t *at, const uint8_t *end) {
    return at < end && *at >= '0' && *at <= '9';
}

/* Of one or two digits. */
static int64_t take_number(const uint8_t **at, const uint8_t *end) {
    int64_t number = *(*at)++ - '0';
    return is_digit_at(*at, end) ? 10 * number + *(*at)++ - '0' : number;
}

/* What follows \g. */
static int64_t take_bracketed(Pattern *pattern, const uint8_t **at, const uint8_t *end) {
    const uint8_t *close = memchr(*at, '>', (size_t)(end - *at)), *start = *at + 1;
    rt_require(close && **at == '<');
    *at = close + 1;
    if (!is_digit_at(start, close)) {
        Str name = rt_decode(rt_bytes(start, (size_t)(close - start)));
        rt_require(rt_is_ascii(name) || !pattern->is_bytes);
        return rt_re_number(pattern, name);
    }
    int64_t number = take_number(&start, close);
    return start == close ? number : NO_GROUP;
}

List *rt_re_template(Pattern *pattern, Str template) {
    static const char LETTERS[] = "abfnrtv\\", MEANINGS[] = "\a\b\f\n\r\t\v\\";
    List *pieces = rt_list_new(4, sizeof(Piece));
    const uint8_t *start = template.data, *end = start + template.size, *at = start;
    for (const uint8_t *slash; at < end && (slash = memchr(at, '\\', (size_t)(end - at)));) {
        at = slash + 1;
        rt_require(at < end);
        const char *letter = memchr(LETTERS, *at, sizeof LETTERS - 1);
        int64_t group = NO_GROUP;
        if (letter) {
            at++;
        } else if (*at == 'g') {
            at++;
            group = take_bracketed(pattern, &at, end);
        } else if (is_digit_at(at, end)) {
            /* A zero first, or three digits, may be octal. */
            rt_require(*at != '0');
            group = take_number(&at, end);
            rt_require(!is_digit_at(at, end));
        } else {
            /* Another letter is an error. Anything else keeps its backslash. */
            rt_require((*at | CASE_BIT) < 'a' || (*at | CASE_BIT) > 'z');
            continue;
        }
        rt_require(letter || (group >= 0 && group <= pattern->groups));
        add_piece(pieces, part_of(pattern, start, slash), group);
        if (letter)
            add_piece(pieces, rt_bytes((const uint8_t *)&MEANINGS[letter - LETTERS], 1), NO_GROUP);
        start = at;
    }
    add_piece(pieces, part_of(pattern, start, end), NO_GROUP);
    return pieces;
}

Str rt_re_expand(const List *template, const Match *match) {
    Str *parts = rt_allocate(2 * (size_t) template->size * sizeof(Str));
    size_t count = 0;
    for (int32_t i = 0; i < template->size; i++) {
        Piece piece = ITEM(Piece, template, i);
        parts[count++] = piece.text;
        if (piece.group != NO_GROUP)
            parts[count++] = rt_re_group(match, piece.group);
    }
    return rt_str_concatenate_all(count, parts);
}

Str rt_re_escape(Str text) {
    static const char SPECIAL[] = "()[]{}?*+-|^$\\.&~# \t\n\r\v\f";
    uint8_t *escaped = rt_allocate(2 * (size_t)text.size);
    uint32_t size = 0;
    for (uint32_t i = 0; i < text.size; i++) {
        if (memchr(SPECIAL, text.data[i], sizeof SPECIAL - 1))
            escaped[size++] = '\\';
        escaped[size++] = text.data[i];
    }
    return (Str){escaped, size, text.length + (size - text.size)};
}
