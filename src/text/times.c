/* Dates and times as text. With no declared zone, the host's applies. */
#include "chudf/base/time_text.h"
#include "chudf/text/scalar.h"
#include "chudf/text/zone.h"

static const int64_t TICKS_IN_SECOND[] = {1,      10,      100,      1000,      10000,
                                          100000, 1000000, 10000000, 100000000, 1000000000};

/* In a file, a shorter or longer number could as well be YYYYMMDD or milliseconds. */
static bool is_timestamp(Slice text) {
    const uint8_t *end = slice_end(text), *point = skip_digits(text.data, end);
    if (point - text.data != 9 && point - text.data != 10)
        return false;
    return point == end || (*point == '.' && point + 1 < end && skip_digits(point + 1, end) == end);
}

static Status put_ticks(const Type *type, Seconds seconds, Buffer *out) {
    uint32_t tick = (uint32_t)TICKS_IN_SECOND[9 - type->scale];
    if (seconds.nanoseconds % tick)
        return FAIL(FAIL_INPUT, "it has too many digits after the point");
    __int128_t ticks =
        (__int128_t)seconds.whole * TICKS_IN_SECOND[type->scale] + seconds.nanoseconds / tick;
    __int128_t magnitude = ticks < 0 ? -ticks : ticks;
    if (magnitude > UINT64_MAX ||
        !magnitude_fits((uint64_t)magnitude, ticks < 0, type->width, type->is_signed))
        return FAIL(FAIL_INPUT, "it is out of range");
    buffer_put_integer(out, (uint64_t)ticks, type->width);
    return OK;
}

static Status read_moment(const Type *type, Slice text, bool is_literal, Buffer *out) {
    Moment moment;
    const char *problem = moment_parse(text, &moment);
    if (problem)
        return FAIL(FAIL_INPUT, "%s", problem);
    Instants instants = {1, moment.clock.whole - moment.offset};
    if (!moment.has_offset)
        TRY(zone_find_instants(type->zone, moment.clock.whole, &instants));
    const char *place = type->zone ? type->zone : "this host";
    /* ClickHouse and Python move a time that the clocks skip in opposite directions. */
    if (instants.count == 0)
        return FAIL(FAIL_INPUT, "the clocks of %s skip that time", place);
    /* In SQL it means the first of the two, but a format has the same text for both. */
    if (instants.count == 2 && !is_literal)
        return FAIL_AS(
            ERROR_AMBIGUOUS_TIME, FAIL_INPUT,
            "the clocks of %s show that time twice; add its offset, or use UTC or RowBinary",
            place);
    return put_ticks(type, (Seconds){instants.first, moment.clock.nanoseconds}, out);
}

Status time_read(const Type *type, Slice text, bool is_literal, Buffer *out) {
    Numeral count;
    if ((is_literal || (type->kind == TYPE_DATETIME && is_timestamp(text))) &&
        numeral_parse(text, &count))
        return scalar_read_numeral(type, &count, out);
    if (type->kind == TYPE_DATETIME)
        return read_moment(type, text, is_literal, out);
    Seconds ticks = {0};
    const char *problem =
        type->kind == TYPE_DATE ? date_parse(text, &ticks.whole) : span_parse(text, &ticks);
    return problem ? FAIL(FAIL_INPUT, "%s", problem) : put_ticks(type, ticks, out);
}

static uint8_t *put_fraction(uint8_t *out, uint64_t ticks, int scale) {
    *out = '.';
    return scale ? put_padded(out + 1, ticks, scale) : out;
}

static bool is_in_calendar(int64_t day) { return day >= FIRST_DAY && day <= LAST_DAY; }

/* Leaves `*end` NULL for a time beyond the calendar. */
static Status write_moment(const Type *type, int64_t ticks, bool is_literal, uint8_t *out,
                           uint8_t **end) {
    int64_t unit = TICKS_IN_SECOND[type->scale], instant = ticks / unit - (ticks % unit < 0);
    uint64_t fraction = (uint64_t)(ticks % unit < 0 ? ticks % unit + unit : ticks % unit);
    /* A literal may be replayed on another host. */
    bool is_pinned = is_literal && !type->zone;
    const char *zone = is_pinned ? "UTC" : type->zone;
    int32_t offset;
    Instants instants;
    if (!is_in_calendar(day_of_second(instant)))
        return OK;
    TRY(zone_offset(zone, instant, &offset));
    if (!is_in_calendar(day_of_second(instant + offset)))
        return OK;
    TRY(zone_find_instants(zone, instant + offset, &instants));
    /* Only an offset or a timestamp tells two such times apart, and older servers read no offset.
     */
    if (instants.count == 2 && !is_literal) {
        *end = put_fraction(put_int64(out, instant), fraction, type->scale);
        if (is_timestamp(slice_between(out, *end)))
            return OK;
    }
    *end = put_fraction(put_iso_moment(out, instant + offset), fraction, type->scale);
    if (is_pinned || instants.count == 2)
        *end = put_utc_offset(*end, offset);
    return OK;
}

static uint8_t *write_span(uint8_t *out, int64_t ticks, int scale) {
    uint64_t unit = (uint64_t)TICKS_IN_SECOND[scale];
    uint64_t magnitude = ticks < 0 ? -(uint64_t)ticks : (uint64_t)ticks;
    *out = '-';
    return put_fraction(put_span(out + (ticks < 0), magnitude / unit), magnitude % unit, scale);
}

Status time_write(const Type *type, const uint8_t *value, bool is_literal, ScalarText *result) {
    int64_t ticks = type->is_signed ? load_signed(value, type->width)
                                    : (int64_t)load_unsigned(value, type->width);
    uint8_t *out = result->room, *end = NULL;
    if (type->kind == TYPE_TIME)
        end = write_span(out, ticks, type->scale);
    else if (type->kind == TYPE_DATE)
        end = is_in_calendar(ticks) ? put_iso_date(out, ticks) : NULL;
    else if (write_moment(type, ticks, is_literal, out, &end) != OK)
        return FAIL_FUNCTION;
    if (!end && !is_literal)
        return FAIL(FAIL_FUNCTION,
                    "a %s outside the years 1 to 9999 has no text form; use a binary format",
                    type->name);
    result->text = slice_between(
        out, end ? end : put_scaled(out, value, type->width, type->is_signed, type->scale));
    return OK;
}
