/* Date, DateTime and Time in all their widths. */
#include "chudf/values/families.h"

#include "chudf/base/calendar.h"

#include <datetime.h>
#include <inttypes.h>

enum { SECONDS_PER_DAY = 86400, NANOSECONDS = 1000000000, MOST_TIMEDELTA_DAYS = 999999999 };
static const int64_t POWERS_OF_TEN[] = {1,      10,      100,      1000,      10000,
                                        100000, 1000000, 10000000, 100000000, 1000000000};

typedef struct TimeCodec {
    Codec base;
    PyObject *zone;       /* The tzinfo, or NULL for UTC. */
    PyObject *from_utc;   /* Its method fromutc. */
    PyObject *nano_class; /* The subclass that keeps nanoseconds, if the scale has them. */
    PyObject *nano_name;  /* The name of that class's attribute. */
} TimeCodec;

typedef struct Split {
    int64_t days;
    int second; /* Of the day. */
    int microsecond;
    int nanosecond;
} Split;

static inline int64_t floor_divide(int64_t value, int64_t divisor, int64_t *remainder) {
    int64_t quotient = value / divisor;
    *remainder = value % divisor;
    if (*remainder >= 0)
        return quotient;
    *remainder += divisor;
    return quotient - 1;
}

static Split split_ticks(int64_t ticks, int scale) {
    int64_t fraction, second;
    int64_t days = floor_divide(floor_divide(ticks, POWERS_OF_TEN[scale], &fraction),
                                SECONDS_PER_DAY, &second);
    fraction *= POWERS_OF_TEN[9 - scale];
    return (Split){days, (int)second, (int)(fraction / 1000), (int)(fraction % 1000)};
}

static COLD PyObject *refuse_range(const Codec *codec) {
    error_set("this %s is outside the range of Python's datetime module", codec->type->name);
    error_hint("hint it as int to get the stored number");
    return raise_status(FAIL_FUNCTION);
}

static PyObject *with_nanosecond(Codec *codec, PyObject *value, int nanosecond) {
    TimeCodec *self = (TimeCodec *)codec;
    if (!value || !self->nano_class || nanosecond == 0)
        return value;
    OWNED number = PyLong_FromLong(nanosecond);
    if (!number || PyObject_SetAttr(value, self->nano_name, number) < 0)
        Py_CLEAR(value);
    return value;
}

static PyObject *decode_date(Codec *codec, Cursor *at) {
    int64_t days = take_integer(codec->type, at);
    if (days < FIRST_DAY || days > LAST_DAY)
        return refuse_range(codec);
    CivilDate date = civil_from_days(days);
    return PyDate_FromDate(date.year, date.month, date.day);
}

static PyObject *new_datetime(Split split, PyObject *zone, PyTypeObject *class) {
    CivilDate date = civil_from_days(split.days);
    return PyDateTimeAPI->DateTime_FromDateAndTime(
        date.year, date.month, date.day, split.second / 3600, split.second / 60 % 60,
        split.second % 60, split.microsecond, zone, class);
}

static PyObject *decode_datetime(Codec *codec, Cursor *at) {
    TimeCodec *self = (TimeCodec *)codec;
    Split split = split_ticks(take_integer(codec->type, at), codec->type->scale);
    if (split.days < FIRST_DAY || split.days > LAST_DAY)
        return refuse_range(codec);
    PyTypeObject *class =
        self->nano_class ? (PyTypeObject *)self->nano_class : PyDateTimeAPI->DateTimeType;
    if (!self->zone)
        return with_nanosecond(codec, new_datetime(split, PyDateTime_TimeZone_UTC, class),
                               split.nanosecond);
    OWNED utc = new_datetime(split, self->zone, PyDateTimeAPI->DateTimeType);
    OWNED local = utc ? PyObject_CallOneArg(self->from_utc, utc) : NULL;
    if (!local)
        return PyErr_ExceptionMatches(PyExc_OverflowError) ? refuse_range(codec) : NULL;
    if (!self->nano_class)
        return disown(&local);
    PyObject *precise = PyDateTimeAPI->DateTime_FromDateAndTimeAndFold(
        PyDateTime_GET_YEAR(local), PyDateTime_GET_MONTH(local), PyDateTime_GET_DAY(local),
        PyDateTime_DATE_GET_HOUR(local), PyDateTime_DATE_GET_MINUTE(local),
        PyDateTime_DATE_GET_SECOND(local), split.microsecond, self->zone,
        PyDateTime_DATE_GET_FOLD(local), class);
    return with_nanosecond(codec, precise, split.nanosecond);
}

static PyObject *decode_span(Codec *codec, Cursor *at) {
    TimeCodec *self = (TimeCodec *)codec;
    Split split = split_ticks(take_integer(codec->type, at), codec->type->scale);
    if (split.days < -MOST_TIMEDELTA_DAYS || split.days > MOST_TIMEDELTA_DAYS)
        return refuse_range(codec);
    PyTypeObject *class =
        self->nano_class ? (PyTypeObject *)self->nano_class : PyDateTimeAPI->DeltaType;
    return with_nanosecond(
        codec,
        PyDateTimeAPI->Delta_FromDelta((int)split.days, split.second, split.microsecond, 0, class),
        split.nanosecond);
}

static __int128_t span_nanoseconds(PyObject *span) {
    int64_t seconds = (int64_t)PyDateTime_DELTA_GET_DAYS(span) * SECONDS_PER_DAY +
                      PyDateTime_DELTA_GET_SECONDS(span);
    return (__int128_t)seconds * NANOSECONDS + PyDateTime_DELTA_GET_MICROSECONDS(span) * 1000;
}

static int64_t days_of(PyObject *date) {
    return days_from_civil((CivilDate){PyDateTime_GET_YEAR(date), PyDateTime_GET_MONTH(date),
                                       PyDateTime_GET_DAY(date)});
}

/* Adds the digits past the microsecond that a subclass may hold: ours, or those of pandas. */
static bool add_nanosecond(Codec *codec, PyObject *value, __int128_t *total) {
    TimeCodec *self = (TimeCodec *)codec;
    if (LIKELY(PyDateTime_CheckExact(value) || PyDelta_CheckExact(value)))
        return true;
    OWNED digits = Py_IS_TYPE(value, (PyTypeObject *)self->nano_class)
                       ? PyObject_GetAttr(value, self->nano_name)
                       : python_call("chudf._values.nanoseconds", "digits_to_add", "(O)", value);
    long nanosecond = digits && PyLong_Check(digits) ? PyLong_AsLong(digits) : -1;
    *total += nanosecond;
    return nanosecond >= 0 && nanosecond <= 999;
}

/* What the wall clock shows, as nanoseconds since 1970. */
static __int128_t wall_nanoseconds(PyObject *moment) {
    int minutes = PyDateTime_DATE_GET_HOUR(moment) * 60 + PyDateTime_DATE_GET_MINUTE(moment);
    int64_t seconds =
        days_of(moment) * SECONDS_PER_DAY + minutes * 60 + PyDateTime_DATE_GET_SECOND(moment);
    return (__int128_t)seconds * NANOSECONDS + PyDateTime_DATE_GET_MICROSECOND(moment) * 1000;
}

static bool subtract_offset(Codec *codec, PyObject *moment, __int128_t *total) {
    TimeCodec *self = (TimeCodec *)codec;
    static MethodName utcoffset = {.text = "utcoffset"};
    PyObject *own = PyDateTime_DATE_GET_TZINFO(moment);
    PyObject *zone = own == Py_None ? self->zone : own;
    if (!zone || zone == PyDateTime_TimeZone_UTC)
        return true;
    OWNED offset = call_method(zone, &utcoffset, moment);
    if (!offset || !PyDelta_Check(offset))
        return false;
    *total -= span_nanoseconds(offset);
    return true;
}

/* `value` is what the function returned, for the message. */
static Status put_ticks(Codec *codec, PyObject *value, __int128_t total, int64_t tick,
                        Buffer *out) {
    /* Dividing 128 bits is slow, and the years 1678 to 2262 need only 64. */
    __int128_t ticks = total == (int64_t)total ? (int64_t)total / tick : total / tick;
    if (UNLIKELY(ticks * tick != total))
        return does_not_fit(codec, value,
                            codec->type->kind == TYPE_DATE
                                ? "it has a time of day; return its date()"
                                : "its fraction of a second would be cut; round it first");
    if (UNLIKELY(ticks != (int64_t)ticks || !integer_fits(codec->type, (int64_t)ticks)))
        return does_not_fit(codec, value, NULL);
    buffer_put_integer(out, (uint64_t)ticks, codec->type->width);
    return OK;
}

static Status encode_time(Codec *codec, PyObject *value, Buffer *out) {
    TimeCodec *self = (TimeCodec *)codec;
    const Type *type = codec->type;
    bool is_span = type->kind == TYPE_TIME;
    int64_t tick = type->kind == TYPE_DATE ? (int64_t)SECONDS_PER_DAY * NANOSECONDS
                                           : POWERS_OF_TEN[9 - type->scale];
    if (type->kind == TYPE_DATE && PyDate_CheckExact(value))
        return put_ticks(codec, value, days_of(value), 1, out);
    OWNED converted = NULL;
    PyObject *time = value;
    /* Other subclasses go through Python, as a pandas Timedelta may leave these fields at zero. */
    bool is_plain_span =
        PyDelta_CheckExact(value) || Py_IS_TYPE(value, (PyTypeObject *)self->nano_class);
    if (UNLIKELY(is_span ? !is_plain_span : !PyDateTime_Check(value))) {
        if (is_integral(value) && !PyBool_Check(value))
            return integer_encode(codec, value, out);
        converted =
            python_call("chudf._values.times", is_span ? "as_span" : "as_moment", "(O)", value);
        time = converted;
        if (!time || time == Py_None)
            return time ? unwrap_or_refuse(codec, value, out) : FAIL_FUNCTION;
    }
    __int128_t total = is_span ? span_nanoseconds(time) : wall_nanoseconds(time);
    if (!add_nanosecond(codec, time, &total) ||
        (type->kind == TYPE_DATETIME && !subtract_offset(codec, time, &total)))
        return does_not_fit(codec, value, NULL);
    return put_ticks(codec, value, total, tick, out);
}

static Status prepare(Codec *codec, const Form *form) {
    TimeCodec *self = (TimeCodec *)codec;
    const Type *type = codec->type;
    codec->encode = encode_time;
    codec->decode = form->kind == FORM_NUMBER ? integer_decode
                    : type->kind == TYPE_DATE ? decode_date
                    : type->kind == TYPE_TIME ? decode_span
                                              : decode_datetime;
    if (!PyDateTimeAPI)
        PyDateTime_IMPORT;
    TRY(status_of(PyDateTimeAPI));
    if (type->scale > 6) {
        self->nano_class =
            python_import("chudf._values.nanoseconds",
                          type->kind == TYPE_TIME ? "NanoTimedelta" : "NanoDatetime");
        self->nano_name = self->nano_class ? PyUnicode_InternFromString("nanosecond") : NULL;
        TRY(status_of(self->nano_name));
    }
    if (type->zone && strcmp(type->zone, "UTC") != 0) {
        self->zone = python_call("chudf._values.zones", "zone", "(N)", optional_text(type->zone));
        self->from_utc = self->zone ? attribute_of(self->zone, "fromutc") : NULL;
        TRY(status_of(self->from_utc));
    }
    return OK;
}

static void release(Codec *codec) {
    TimeCodec *self = (TimeCodec *)codec;
    Py_XDECREF(self->zone);
    Py_XDECREF(self->from_utc);
    Py_XDECREF(self->nano_class);
    Py_XDECREF(self->nano_name);
}

const CodecFamily TIME_CODECS = {sizeof(TimeCodec), prepare, release};
