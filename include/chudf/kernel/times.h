/* A date is days since 1970. A datetime is microseconds since 1970 on its own clock, which is
 * UTC's unless it is naive. A timedelta is microseconds, so one past 292,000 years hands back. */
#pragma once

#include "chudf/base/calendar.h"
#include "chudf/kernel/floats.h"
#include "chudf/kernel/objects.h"

#define MICROSECONDS_PER_DAY 86400000000L

/* A timedelta while its arguments are added up. */
typedef struct SpanSum {
    int64_t whole;
    double leftover; /* The fractions of a microsecond. */
} SpanSum;

/* Exact classes. The only time zone is timezone.utc, a `time` has none, and no fold is 1. */
typedef enum TimeClass {
    TIME_CLASS_OTHER,
    TIME_CLASS_DATE,
    TIME_CLASS_AWARE,
    TIME_CLASS_NAIVE,
    TIME_CLASS_TIME,
    TIME_CLASS_TIMEDELTA,
    TIME_CLASS_TIMEZONE,
} TimeClass;

EXPORTED TimeClass rt_time_class(Object object);
EXPORTED int64_t rt_unbox_time(Object object);

/* A date or a datetime. */
EXPORTED Object rt_box_time(int64_t count, TimeClass class);
EXPORTED Object rt_box_utc(void);

EXPORTED SpanSum rt_span_add(SpanSum sum, double count, int64_t unit);
EXPORTED int64_t rt_span_round(SpanSum sum);

/* These round half to even. No divisor may be 0. */
EXPORTED int64_t rt_divide_nearest(Wide a, Wide b);
EXPORTED int64_t rt_span_multiply(int64_t span, double factor);
EXPORTED int64_t rt_span_divide(int64_t span, double divisor);
EXPORTED int64_t rt_from_timestamp(double seconds);

EXPORTED Str rt_span_to_str(int64_t span);
EXPORTED Str rt_date_to_str(int64_t day);
EXPORTED Str rt_moment_to_str(int64_t moment, Char separator, bool is_aware);

/* A name from nl_langinfo. CPython decodes and matches those of other locales than C in ways of its
 * own, so they hand back. */
const char *rt_name_in_calendar(int first, int64_t index);

/* The format holds only the directives that src/compiler/primitives/time_text.py lets through. */
EXPORTED Str rt_format_moment(int64_t moment, Str format, bool is_aware);

typedef struct ParsedMoment {
    int64_t clock;
    int32_t offset;
    bool is_valid; /* Otherwise strptime raises ValueError. */
    bool has_offset;
} ParsedMoment;

/* Later Pythons warn of a day without a year, or refuse it, which `needs_year` says. */
EXPORTED ParsedMoment rt_parse_moment(Str text, Str format, bool needs_year);

/* Text that is not in the plainest form, with every number at its full width, hands back. */
EXPORTED int64_t rt_parse_iso_date(Str text);
EXPORTED int64_t rt_parse_iso_moment(Str text);

/* Python's fromisoformat refuses any other text. */
static ALWAYS_INLINE bool rt_begins_with_year(Str text) {
    return text.size > 4 && rt_ascii_classes[text.data[0]] & rt_ascii_classes[text.data[1]] &
                                rt_ascii_classes[text.data[2]] & rt_ascii_classes[text.data[3]] &
                                DIGIT;
}

static ALWAYS_INLINE int64_t rt_day_of(int64_t moment) {
    return rt_floor_divide(moment, MICROSECONDS_PER_DAY);
}

static ALWAYS_INLINE int64_t rt_time_of_day(int64_t moment) {
    return rt_modulo(moment, MICROSECONDS_PER_DAY);
}

static ALWAYS_INLINE bool rt_is_day(int64_t day) { return day >= FIRST_DAY && day <= LAST_DAY; }

static ALWAYS_INLINE int64_t rt_days_of(int64_t year, int64_t month, int64_t day) {
    return days_from_civil((CivilDate){(int)year, (int)month, (int)day});
}

static ALWAYS_INLINE bool rt_is_date(int64_t year, int64_t month, int64_t day) {
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31)
        return false;
    return day <= 28 || civil_from_days(rt_days_of(year, month, day)).day == day;
}

static ALWAYS_INLINE int64_t rt_day_of_year(int64_t day) {
    return day - rt_days_of(civil_from_days(day).year, 1, 1) + 1;
}

/* Monday is 0. */
static ALWAYS_INLINE int64_t rt_weekday(int64_t day) { return (day - FIRST_DAY) % 7; }

/* A week belongs to the year of its Thursday. */
static ALWAYS_INLINE int64_t rt_iso_year(int64_t day) {
    return civil_from_days(day - rt_weekday(day) + 3).year;
}

static ALWAYS_INLINE int64_t rt_iso_week(int64_t day) {
    return (rt_day_of_year(day - rt_weekday(day) + 3) + 6) / 7;
}

static ALWAYS_INLINE int64_t rt_year(int64_t day) { return civil_from_days(day).year; }

static ALWAYS_INLINE int64_t rt_month(int64_t day) { return civil_from_days(day).month; }

static ALWAYS_INLINE int64_t rt_day(int64_t day) { return civil_from_days(day).day; }

static ALWAYS_INLINE SpanSum rt_span_sum(int64_t whole) { return (SpanSum){whole, 0}; }
