/* Dates and times as text, in both directions. */
#include "chudf/kernel/times.h"

#include "chudf/base/numeral.h"
#include "chudf/base/time_text.h"

#include <inttypes.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>

enum { MILLION = 1000000, MOST_FOR_A_DIRECTIVE = 10, MOST_FOR_A_TIME = 48 };

typedef struct Fields {
    int64_t year, month, day, hour, minute, second, microsecond;
} Fields;

static Fields fields_of(int64_t moment) {
    CivilDate date = civil_from_days(rt_day_of(moment));
    int64_t time = rt_time_of_day(moment), second = time / MILLION;
    return (Fields){date.year,        date.month,  date.day,      second / 3600,
                    second / 60 % 60, second % 60, time % MILLION};
}

static int64_t moment_of(Fields f) {
    rt_require(rt_is_date(f.year, f.month, f.day) && f.hour < 24 && f.minute < 60 && f.second < 60);
    int64_t hours = rt_days_of(f.year, f.month, f.day) * 24 + f.hour;
    return ((hours * 60 + f.minute) * 60 + f.second) * MILLION + f.microsecond;
}

const char *rt_name_in_calendar(int first, int64_t index) {
    rt_require(strcmp(setlocale(LC_TIME, NULL), "C") == 0);
    return nl_langinfo(first + (nl_item)index);
}

static uint8_t *put_word(uint8_t *out, const char *word) {
    return mempcpy(out, word, strlen(word));
}

/* What follows the hour. */
static uint8_t *put_clock(uint8_t *out, Fields f) {
    out = put_padded(put_word(out, ":"), f.minute, 2);
    out = put_padded(put_word(out, ":"), f.second, 2);
    return f.microsecond ? put_padded(put_word(out, "."), f.microsecond, 6) : out;
}

/* The text from the top of the arena to `end`. */
static Str finish(uint8_t *end) {
    Str text = rt_bytes(rt.top, (size_t)(end - rt.top));
    rt.top = end;
    return text;
}

Str rt_date_to_str(int64_t day) { return finish(put_iso_date(rt_reserve(MOST_FOR_A_TIME), day)); }

Str rt_moment_to_str(int64_t moment, Char separator, bool is_aware) {
    rt_require(separator < 0x80);
    Fields f = fields_of(moment);
    uint8_t *out = put_iso_date(rt_reserve(MOST_FOR_A_TIME), rt_day_of(moment));
    *out++ = (uint8_t)separator;
    return finish(put_word(put_clock(put_padded(out, f.hour, 2), f), is_aware ? "+00:00" : ""));
}

Str rt_span_to_str(int64_t span) {
    int64_t days = rt_day_of(span);
    Fields f = fields_of(rt_time_of_day(span));
    uint8_t *out = rt_reserve(MOST_FOR_A_TIME);
    if (days)
        out += snprintf((char *)out, MOST_FOR_A_TIME, "%" PRId64 " day%s, ", days,
                        days == 1 || days == -1 ? "" : "s");
    return finish(put_clock(put_padded(out, f.hour, f.hour < 10 ? 1 : 2), f));
}

static uint8_t *put_directive(uint8_t *out, uint8_t letter, Fields f, int64_t day, bool is_aware) {
    int64_t from_sunday = (rt_weekday(day) + 1) % 7;
    /* clang-format off */
    switch (letter) {
    case 'Y': return put_padded(out, f.year, 4);
    case 'y': return put_padded(out, f.year % 100, 2);
    case 'm': return put_padded(out, f.month, 2);
    case 'd': return put_padded(out, f.day, 2);
    case 'F': return put_iso_date(out, day);
    case 'H': return put_padded(out, f.hour, 2);
    case 'I': return put_padded(out, (f.hour + 11) % 12 + 1, 2);
    case 'M': return put_padded(out, f.minute, 2);
    case 'S': return put_padded(out, f.second, 2);
    case 'f': return put_padded(out, f.microsecond, 6);
    case 'j': return put_padded(out, rt_day_of_year(day), 3);
    case 'G': return put_padded(out, rt_iso_year(day), 4);
    case 'V': return put_padded(out, rt_iso_week(day), 2);
    case 'u': return put_padded(out, rt_weekday(day) + 1, 1);
    case 'w': return put_padded(out, from_sunday, 1);
    case 'a': return put_word(out, rt_name_in_calendar(ABDAY_1, from_sunday));
    case 'A': return put_word(out, rt_name_in_calendar(DAY_1, from_sunday));
    case 'b': return put_word(out, rt_name_in_calendar(ABMON_1, f.month - 1));
    case 'B': return put_word(out, rt_name_in_calendar(MON_1, f.month - 1));
    case 'p': return put_word(out, rt_name_in_calendar(AM_STR, f.hour / 12));
    case 'z': return put_word(out, is_aware ? "+0000" : "");
    case 'Z': return put_word(out, is_aware ? "UTC" : "");
    case '%': return put_word(out, "%");
    default: rt_hand_back();
    }
    /* clang-format on */
}

Str rt_format_moment(int64_t moment, Str format, bool is_aware) {
    Fields f = fields_of(moment);
    /* Whether a shorter year is padded depends on the C library and on Python's version. */
    rt_require(f.year > 1000);
    uint8_t *out = rt_reserve((size_t)format.size * MOST_FOR_A_DIRECTIVE + 1);
    for (uint32_t i = 0; i < format.size; i++) {
        if (format.data[i] == '%')
            out = put_directive(out, format.data[++i], f, rt_day_of(moment), is_aware);
        else
            *out++ = format.data[i];
    }
    Str text = finish(out);
    text.length -= format.size - format.length;
    return text;
}

typedef struct Rest {
    const uint8_t *at;
    const uint8_t *end;
} Rest;

static bool take_word(Rest *rest, const char *word) {
    size_t size = strlen(word);
    if (size > (size_t)(rest->end - rest->at) || memcmp(rest->at, word, size) != 0)
        return false;
    rest->at += size;
    return true;
}

static bool is_at_digit(const Rest *rest) {
    return rest->at < rest->end && rt_ascii_classes[*rest->at] & DIGIT;
}

static int64_t take_number(Rest *rest, int width) {
    int64_t value = 0;
    for (int i = 0; i < width; i++) {
        rt_require(is_at_digit(rest));
        value = value * 10 + (*rest->at++ - '0');
    }
    return value;
}

static int64_t take_number_after(Rest *rest, const char *word, int width) {
    rt_require(take_word(rest, word));
    return take_number(rest, width);
}

int64_t rt_parse_iso_date(Str text) {
    int64_t day = 0;
    rt_require(!date_parse((Slice){text.data, text.size}, &day));
    return day;
}

/* Only the forms that fromisoformat takes in every Python, which are fewer than moment_parse's. */
int64_t rt_parse_iso_moment(Str text) {
    Rest rest = {text.data, text.data + text.size};
    Fields f = {.year = take_number(&rest, 4)};
    f.month = take_number_after(&rest, "-", 2);
    f.day = take_number_after(&rest, "-", 2);
    if (take_word(&rest, "T") || take_word(&rest, " ")) {
        f.hour = take_number(&rest, 2);
        f.minute = take_number_after(&rest, ":", 2);
        if (take_word(&rest, ":")) {
            f.second = take_number(&rest, 2);
            /* Before Python 3.11, a fraction has three digits or six. */
            if (take_word(&rest, "."))
                f.microsecond = take_number(&rest, 3) * 1000;
            if (rest.at[-4] == '.' && is_at_digit(&rest))
                f.microsecond += take_number(&rest, 3);
        }
    }
    rt_require(rest.at == rest.end);
    return moment_of(f);
}
