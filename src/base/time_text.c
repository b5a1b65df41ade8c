#include "chudf/base/time_text.h"

#include "chudf/base/numeral.h"

enum { BILLION = 1000000000 };

/* A part that is missing sets `has_failed`, so that the grammar reads straight through. */
typedef struct Parser {
    const uint8_t *at;
    const uint8_t *end;
    bool has_failed;
} Parser;

static inline bool accept(Parser *parser, uint8_t byte) {
    bool is_next = parser->at < parser->end && *parser->at == byte;
    parser->at += is_next;
    return is_next;
}

static inline bool is_at_digit(const Parser *parser) {
    return parser->at < parser->end && byte_is_digit(*parser->at);
}

static inline int take_digits(Parser *parser, int count) {
    int value = 0;
    for (; count > 0 && is_at_digit(parser); count--)
        value = value * 10 + (*parser->at++ - '0');
    parser->has_failed |= count > 0;
    return value;
}

static inline int take_pair_after(Parser *parser, uint8_t separator) {
    parser->has_failed |= !accept(parser, separator);
    return take_digits(parser, 2);
}

static int take_below_sixty(Parser *parser) {
    int value = take_digits(parser, 2);
    parser->has_failed |= value >= 60;
    return value;
}

static uint32_t take_fraction(Parser *parser) {
    if (!accept(parser, '.') && !accept(parser, ','))
        return 0;
    parser->has_failed |= !is_at_digit(parser);
    uint32_t nanoseconds = 0;
    for (uint32_t unit = BILLION / 10; is_at_digit(parser); unit /= 10) {
        parser->has_failed |= unit == 0 && *parser->at != '0';
        nanoseconds += unit * (*parser->at++ - '0');
    }
    return nanoseconds;
}

static bool is_complete(const Parser *parser) {
    return !parser->has_failed && parser->at == parser->end;
}

static CivilDate take_date(Parser *parser) {
    CivilDate date = {.year = take_digits(parser, 4)};
    date.month = take_pair_after(parser, '-');
    date.day = take_pair_after(parser, '-');
    return date;
}

static const char *count_days(CivilDate date, int64_t *days) {
    if (date.year == 0)
        return "year 0 is out of range";
    if (date.month < 1 || date.month > 12)
        return "month must be in 1..12";
    *days = days_from_civil(date);
    bool is_in_month = date.day >= 1 && (date.day <= 28 || civil_from_days(*days).day == date.day);
    return is_in_month ? NULL : "day is out of range for month";
}

const char *date_parse(Slice text, int64_t *days) {
    Parser parser = {text.data, slice_end(text), false};
    CivilDate date = take_date(&parser);
    return is_complete(&parser) ? count_days(date, days) : "write it as YYYY-MM-DD";
}

static void take_offset(Parser *parser, Moment *moment) {
    accept(parser, ' ');
    bool is_west = accept(parser, '-');
    if (!is_west && !accept(parser, '+')) {
        moment->has_offset = accept(parser, 'Z') || accept(parser, 'z');
        return;
    }
    int32_t offset = take_digits(parser, 2) * 3600;
    for (int unit = 60; unit > 0 && (accept(parser, ':') || is_at_digit(parser)); unit /= 60)
        offset += take_below_sixty(parser) * unit;
    parser->has_failed |= offset >= SECONDS_IN_DAY;
    moment->has_offset = true;
    moment->offset = is_west ? -offset : offset;
}

const char *moment_parse(Slice text, Moment *moment) {
    Parser parser = {text.data, slice_end(text), false};
    *moment = (Moment){0};
    CivilDate date = take_date(&parser);
    int hour = 0, minute = 0, second = 0;
    if (accept(&parser, ' ') || accept(&parser, 'T') || accept(&parser, 't')) {
        hour = take_digits(&parser, 2);
        minute = take_pair_after(&parser, ':');
        if (accept(&parser, ':')) {
            second = take_digits(&parser, 2);
            moment->clock.nanoseconds = take_fraction(&parser);
        }
        take_offset(&parser, moment);
    }
    int64_t days = 0;
    const char *problem =
        is_complete(&parser) ? count_days(date, &days) : "not an ISO date or time";
    moment->clock.whole = days * SECONDS_IN_DAY + hour * 3600 + minute * 60 + second;
    return problem       ? problem
           : hour > 23   ? "hour must be in 0..23"
           : minute > 59 ? "minute must be in 0..59"
           : second > 59 ? "second must be in 0..59"
                         : NULL;
}

const char *span_parse(Slice text, Seconds *span) {
    static const char PROBLEM[] = "not a time such as 12:30:00";
    Parser parser = {text.data, slice_end(text), false};
    bool is_negative = accept(&parser, '-');
    uint64_t hours;
    parser.at = scan_uint64(parser.at, parser.end, &hours);
    if (!parser.at || !accept(&parser, ':'))
        return PROBLEM;
    __int128_t seconds = (__int128_t)hours * 3600 + take_below_sixty(&parser) * 60;
    uint32_t nanoseconds = 0;
    if (accept(&parser, ':')) {
        seconds += take_below_sixty(&parser);
        nanoseconds = take_fraction(&parser);
    }
    if (is_negative) {
        seconds = -seconds - (nanoseconds > 0);
        nanoseconds = (BILLION - nanoseconds) % BILLION;
    }
    *span = (Seconds){(int64_t)seconds, nanoseconds};
    return !is_complete(&parser) ? PROBLEM : seconds != span->whole ? "it is out of range" : NULL;
}

static uint8_t *put_pair_after(uint8_t *out, uint8_t separator, uint64_t value) {
    *out = separator;
    return put_padded(out + 1, value, 2);
}

uint8_t *put_iso_date(uint8_t *out, int64_t days) {
    CivilDate date = civil_from_days(days);
    out = put_pair_after(put_padded(out, (uint64_t)date.year, 4), '-', (uint64_t)date.month);
    return put_pair_after(out, '-', (uint64_t)date.day);
}

uint8_t *put_span(uint8_t *out, uint64_t seconds) {
    uint64_t hours = seconds / 3600;
    out = hours < 100 ? put_padded(out, hours, 2) : put_uint64(out, hours);
    return put_pair_after(put_pair_after(out, ':', seconds / 60 % 60), ':', seconds % 60);
}

uint8_t *put_iso_moment(uint8_t *out, int64_t clock) {
    int64_t day = day_of_second(clock);
    out = put_iso_date(out, day);
    *out = ' ';
    return put_span(out + 1, (uint64_t)(clock - day * SECONDS_IN_DAY));
}

uint8_t *put_utc_offset(uint8_t *out, int32_t offset) {
    *out = offset < 0 ? '-' : '+';
    out = put_span(out + 1, (uint64_t)(offset < 0 ? -offset : offset));
    return offset % 60 ? out : out - strlen(":00");
}
