/* datetime.strptime. CPython makes a regular expression of the format, and this tries each field's
 * widths in the order that the expression does. Where Python's versions differ, it hands back. */
#include "chudf/kernel/times.h"

#include "chudf/base/numeral.h"

#include <inttypes.h>
#include <langinfo.h>

typedef enum Field {
    YEAR,
    MONTH,
    DAY,
    DAY_OF_YEAR,
    WEEKDAY,
    HOUR,
    HALF_OF_DAY,
    MINUTE,
    SECOND,
    FRACTION,
    ZONE,
    FIELD_COUNT,
} Field;

/* A number of `fewest` to `most` digits, or one of the names from `names` on. */
typedef struct Directive {
    Field field;
    int low, high, fewest, most;
    nl_item names;
    bool is_known;
} Directive;

#define NUMBER(field, low, high, fewest, most)                                                     \
    { field, low, high, fewest, most, 0, true }
#define NAME(field, low, high, names)                                                              \
    { field, low, high, 0, 0, names, true }

static const Directive DIRECTIVES[128] = {
    ['Y'] = NUMBER(YEAR, 0, 9999, 4, 4),       ['y'] = NUMBER(YEAR, 0, 99, 2, 2),
    ['m'] = NUMBER(MONTH, 1, 12, 1, 2),        ['b'] = NAME(MONTH, 1, 12, ABMON_1),
    ['B'] = NAME(MONTH, 1, 12, MON_1),         ['d'] = NUMBER(DAY, 1, 31, 1, 2),
    ['j'] = NUMBER(DAY_OF_YEAR, 1, 366, 1, 3), ['a'] = NAME(WEEKDAY, 0, 6, ABDAY_1),
    ['A'] = NAME(WEEKDAY, 0, 6, DAY_1),        ['H'] = NUMBER(HOUR, 0, 23, 1, 2),
    ['I'] = NUMBER(HOUR, 1, 12, 1, 2),         ['p'] = NAME(HALF_OF_DAY, 0, 1, AM_STR),
    ['M'] = NUMBER(MINUTE, 0, 59, 1, 2),       ['S'] = NUMBER(SECOND, 0, 61, 1, 2),
    ['f'] = NUMBER(FRACTION, 0, 999999, 1, 6), ['z'] = {.field = ZONE, .is_known = true},
    ['Z'] = {.field = ZONE, .is_known = true},
};

typedef struct Parser {
    const uint8_t *text_end, *format_end;
    const uint8_t *matched_to;
    uint8_t letters[FIELD_COUNT]; /* The directive that gives each field, or 0. */
    int64_t values[FIELD_COUNT];
} Parser;

/* The expression takes the digits and the spaces of every script. */
static void require_ascii_digits_and_spaces(Str text) {
    for (size_t i = 0; !rt_is_ascii(text) && i < text.size;) {
        Char c = rt_char_at_offset(text, i);
        i += (size_t)rt_char_size(c);
        rt_require(c < 0x80 || !(rt_char_passes(c, DIGIT, IS_DECIMAL) ||
                                 rt_char_passes(c, STR_SPACE, IS_SPACE)));
    }
}

static void read_format(Parser *p, Str format, bool needs_year) {
    for (const uint8_t *at = format.data; at < p->format_end; at++) {
        if (*at != '%')
            continue;
        rt_require(++at < p->format_end && *at < COUNT_OF(DIRECTIVES));
        if (*at == '%')
            continue;
        const Directive *directive = &DIRECTIVES[*at];
        rt_require(directive->is_known && !p->letters[directive->field]);
        p->letters[directive->field] = *at;
    }
    rt_require(!p->letters[DAY_OF_YEAR] || !(p->letters[MONTH] || p->letters[DAY]));
    rt_require(p->letters[YEAR] || !p->letters[DAY] || !needs_year);
}

/* In later Pythons, an apostrophe matches a letter that looks like one. */
static bool may_be_letter(uint8_t byte) {
    return byte >= 0x80 || rt_char_is(byte, LETTER) || byte == '\'';
}

/* Beyond ASCII, other letters than the same one may match. */
static bool is_same_letter(uint8_t a, uint8_t b) {
    rt_require(a == b || (a | b) < 0x80 || !may_be_letter(a) || !may_be_letter(b));
    return a == b || (rt_char_is(a, LETTER) && (a ^ b) == CASE_BIT);
}

static bool is_word_at(const Parser *p, const uint8_t *at, const char *word) {
    for (; *word; word++, at++)
        if (at == p->text_end || !is_same_letter(*at, (uint8_t)*word))
            return false;
    return true;
}

/* Or -1. */
static int64_t number_at(const Parser *p, const uint8_t *at, int width) {
    int64_t value = 0;
    for (int i = 0; i < width; i++) {
        if (at + i == p->text_end || !byte_is_digit(at[i]))
            return -1;
        value = value * 10 + (at[i] - '0');
    }
    return value;
}

static bool is_at(const Parser *p, const uint8_t *at, uint8_t byte) {
    return at < p->text_end && *at == byte;
}

static const uint8_t *after_spaces(const uint8_t *at, const uint8_t *end) {
    while (at < end && rt_char_is(*at, STR_SPACE))
        at++;
    return at;
}

/* One with seconds hands back. */
static const uint8_t *after_offset(Parser *p, const uint8_t *at) {
    if (is_at(p, at, 'Z'))
        return at + 1;
    rt_require(is_at(p, at, '+') || is_at(p, at, '-'));
    int64_t sign = *at == '-' ? -1 : 1, hours = number_at(p, at + 1, 2);
    rt_require(hours >= 0);
    at += is_at(p, at + 3, ':') ? 4 : 3;
    int64_t minutes = number_at(p, at, 2);
    rt_require(minutes >= 0 && minutes < 60);
    at += 2;
    rt_require(!is_at(p, at, ':') && number_at(p, at, 1) < 0);
    p->values[ZONE] = sign * (hours * 60 + minutes) * 60;
    return at;
}

/* The host's own zones count too, so nothing may follow that could be a part of their names. */
static const uint8_t *after_zone_name(const Parser *p, const uint8_t *at) {
    rt_require(p->text_end - at == 3 && (is_word_at(p, at, "GMT") || is_word_at(p, at, "UTC")));
    return p->text_end;
}

static bool match(Parser *p, const uint8_t *at, const uint8_t *format);

static bool match_name(Parser *p, const Directive *directive, const uint8_t *at,
                       const uint8_t *format) {
    for (int value = directive->low; value <= directive->high; value++) {
        const char *name = rt_name_in_calendar(directive->names, value - directive->low);
        p->values[directive->field] = value;
        if (is_word_at(p, at, name))
            return match(p, at + strlen(name), format);
    }
    return false;
}

static bool match_number(Parser *p, const Directive *directive, const uint8_t *at,
                         const uint8_t *format) {
    Field field = directive->field;
    int most = directive->most;
    /* A space may pad a day, and in later versions an hour. */
    if (is_at(p, at, ' ') && (field == DAY || field == HOUR)) {
        rt_require(field == DAY);
        at++;
        most = 1;
    }
    for (int width = most; width >= directive->fewest; width--) {
        int64_t value = number_at(p, at, width);
        if (value < directive->low || value > directive->high)
            continue;
        for (int missing = width; field == FRACTION && missing < most; missing++)
            value *= 10;
        p->values[field] = value;
        if (match(p, at + width, format))
            return true;
    }
    return false;
}

static bool match_directive(Parser *p, const uint8_t *at, const uint8_t *letter) {
    const Directive *directive = &DIRECTIVES[*letter];
    if (directive->field != ZONE)
        return (directive->names ? match_name : match_number)(p, directive, at, letter + 1);
    /* Where this fails, only Python 3.15 tries again without the offset. */
    rt_require(match(p, *letter == 'z' ? after_offset(p, at) : after_zone_name(p, at), letter + 1));
    return true;
}

/* The first match counts, even if it leaves text over and a later one would not. To give back a
 * space never helps, as a padded number ends where the same one without its padding does. */
static bool match(Parser *p, const uint8_t *at, const uint8_t *format) {
    while (format < p->format_end) {
        if (*format == '%' && *++format != '%')
            return match_directive(p, at, format);
        if (at == p->text_end)
            return false;
        if (rt_char_is(*format, STR_SPACE) && rt_char_is(*at, STR_SPACE)) {
            format = after_spaces(format, p->format_end);
            at = after_spaces(at, p->text_end);
        } else if (!is_same_letter(*at++, *format++)) {
            return false;
        }
    }
    p->matched_to = at;
    return true;
}

ParsedMoment rt_parse_moment(Str text, Str format, bool needs_year) {
    Parser p = {.text_end = text.data + text.size,
                .format_end = format.data + format.size,
                .values = {[YEAR] = 1900, [MONTH] = 1, [DAY] = 1, [DAY_OF_YEAR] = 1}};
    read_format(&p, format, needs_year);
    require_ascii_digits_and_spaces(text);
    require_ascii_digits_and_spaces(format);
    if (!match(&p, text.data, format.data) || p.matched_to != p.text_end)
        return (ParsedMoment){0};
    int64_t *values = p.values;
    if (p.letters[YEAR] == 'y')
        values[YEAR] += values[YEAR] <= 68 ? 2000 : 1900;
    if (p.letters[HOUR] == 'I')
        values[HOUR] = values[HOUR] % 12 + 12 * values[HALF_OF_DAY];
    if (!rt_is_date(values[YEAR], values[MONTH], values[DAY]) || values[SECOND] > 59 ||
        imaxabs(values[ZONE]) >= MICROSECONDS_PER_DAY / 1000000)
        return (ParsedMoment){0};
    /* The 366th day of a common year runs over into the next. */
    rt_require(values[DAY_OF_YEAR] < 366 || rt_is_date(values[YEAR], 2, 29));
    int64_t day = rt_days_of(values[YEAR], values[MONTH], values[DAY]) + values[DAY_OF_YEAR] - 1;
    int64_t seconds = ((day * 24 + values[HOUR]) * 60 + values[MINUTE]) * 60 + values[SECOND];
    return (ParsedMoment){.clock = seconds * 1000000 + values[FRACTION],
                          .offset = (int32_t)values[ZONE],
                          .is_valid = true,
                          .has_offset = p.letters[ZONE] == 'z'};
}
