/* Offsets from UTC. A ZoneInfo itself is asked for them, so that the rules are the worker's own. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/zones.h"

#include "chudf/base/bytes.h"
#include "chudf/kernel/dicts.h"

#include <datetime.h>

enum { SECOND = 1000000, MOST_ZONES = 2048, DAYS_KEPT = 1 << 15, KEYS_KEPT = 1 << 10 };

static PyObject *zone_class, *utcoffset, *fromutc, *zone_name, *dst;
static PyObject *zones; /* A set of those that kernels hold, so that no address is used again. */

static COLD void set_up(void) {
    PyDateTime_IMPORT;
    utcoffset = PyUnicode_InternFromString("utcoffset");
    fromutc = PyUnicode_InternFromString("fromutc");
    zone_name = PyUnicode_InternFromString("tzname");
    dst = PyUnicode_InternFromString("dst");
    zones = zones ? zones : PySet_New(NULL);
    require_success(PyDateTimeAPI && utcoffset && fromutc && zone_name && dst && zones);
    PyObject *module = PyImport_ImportModule("zoneinfo");
    zone_class = module ? PyObject_GetAttrString(module, "ZoneInfo") : NULL;
    Py_XDECREF(module);
    require_success(zone_class);
}

bool rt_is_zone(Object object) {
    if (UNLIKELY(!zone_class))
        set_up();
    return (PyObject *)Py_TYPE((PyObject *)object) == zone_class;
}

Object rt_unbox_zone(Object object) {
    rt_require(rt_is_zone(object));
    require_success(PySet_Contains(zones, object) == 1 ||
                    (PySet_GET_SIZE(zones) < MOST_ZONES && PySet_Add(zones, object) == 0));
    return object;
}

/* ZoneInfo gives the same object for a key for as long as that object lives. */
Object rt_zone_named(Str key) {
    static struct Named {
        Object zone;
        uint8_t size;
        uint8_t key[39];
    } known[KEYS_KEPT];
    size_t first = rt_hash_str(key) % KEYS_KEPT, i = first;
    for (; known[i].zone && i != (first + 8) % KEYS_KEPT; i = (i + 1) % KEYS_KEPT)
        if (rt_str_equal(rt_bytes(known[i].key, known[i].size), key))
            return known[i].zone;
    if (!zone_class)
        set_up();
    Object zone = rt_unbox_zone(rt_call(zone_class, 1, &(Object){rt_box_str(key)}));
    rt_release_objects();
    if (key.size <= sizeof known[i].key) {
        known[i] = (struct Named){.zone = zone, .size = (uint8_t)key.size};
        memcpy(known[i].key, key.data, key.size);
    }
    return zone;
}

/* Takes the reference. */
static int32_t seconds_in(PyObject *span) {
    require_success(span);
    bool is_whole = PyDelta_CheckExact(span) && !PyDateTime_DELTA_GET_MICROSECONDS(span);
    int64_t microseconds = is_whole ? rt_unbox_time(span) : 0;
    Py_DECREF(span);
    rt_require(is_whole);
    return (int32_t)(microseconds / SECOND);
}

bool rt_is_timezone(Object object) {
    if (!zone_class)
        set_up();
    if (Py_TYPE((PyObject *)object) != Py_TYPE(PyDateTime_TimeZone_UTC))
        return false;
    OWNED arguments = PyObject_CallMethod(object, "__getinitargs__", NULL);
    require_success(arguments);
    return PyTuple_GET_SIZE(arguments) == 1;
}

int64_t rt_unbox_timezone(Object object) {
    return seconds_in(PyObject_CallMethodOneArg(object, utcoffset, Py_None));
}

bool rt_is_zoned(Object object) {
    if (!zone_class)
        set_up();
    const PyDateTime_DateTime *moment = object;
    return PyDateTime_CheckExact((PyObject *)object) && moment->hastzinfo &&
           (rt_is_zone(moment->tzinfo) || rt_is_timezone(moment->tzinfo));
}

Zoned rt_unbox_zoned(Object object) {
    PyObject *zone = ((PyDateTime_DateTime *)object)->tzinfo;
    bool fold = PyDateTime_DATE_GET_FOLD(object);
    if (rt_is_zone(zone))
        return rt_zone_at_clock(rt_unbox_zone(zone), rt_unbox_time(object), fold);
    rt_require(!fold);
    return rt_zoned(rt_unbox_time(object), rt_unbox_timezone(zone));
}

/* A new reference, or NULL. */
static PyObject *ask(PyObject *zone, PyObject *method, int64_t clock, bool fold) {
    OWNED moment = new_datetime(clock, zone, fold);
    return moment ? PyObject_CallMethodOneArg(zone, method, moment) : NULL;
}

Str rt_zone_name(Zoned moment) {
    if (!moment.zone) {
        Str utc = rt_bytes((const uint8_t *)"UTC", 3);
        return moment.offset ? rt_str_concatenate(utc, rt_offset_to_str(moment.offset, true)) : utc;
    }
    PyObject *name = ask(moment.zone, zone_name, moment.clock, moment.fold);
    require_success(name);
    Py_DECREF(name); /* The zone holds it. */
    rt_require(PyUnicode_CheckExact(name));
    return rt_unbox_str(name);
}

int64_t rt_zone_saving(Zoned moment) {
    return (int64_t)seconds_in(ask(moment.zone, dst, moment.clock, moment.fold)) * SECOND;
}

static Zoned ask_for_instant(Object zone, int64_t instant) {
    PyObject *local = ask(zone, fromutc, instant, false);
    require_success(local);
    Zoned moment = {rt_unbox_time(local), zone, 0, PyDateTime_DATE_GET_FOLD(local)};
    Py_DECREF(local);
    moment.offset = (int32_t)((moment.clock - instant) / SECOND);
    return moment;
}

/* At that day's start in UTC. */
static int32_t offset_on(Object zone, int64_t day) {
    static struct Day {
        Object zone;
        int32_t day, offset;
    } known[DAYS_KEPT];
    struct Day *entry = &known[(rt_hash_mix((uintptr_t)zone, 0) + (uint64_t)day) % DAYS_KEPT];
    if (UNLIKELY(entry->zone != zone || entry->day != day))
        *entry = (struct Day){zone, (int32_t)day,
                              ask_for_instant(zone, day * MICROSECONDS_PER_DAY).offset};
    return entry->offset;
}

/* Whether the offset stays the same from the day before a time to the day after. No zone changes
 * its offset twice within a day: in the tz database the closest two changes are 95 hours apart. */
static bool is_steady(Object zone, int64_t time, int32_t *offset) {
    int64_t day = rt_day_of(time);
    if (!rt_is_day(day - 2) || !rt_is_day(day + 3))
        return false;
    *offset = offset_on(zone, day);
    return offset_on(zone, day - 1) == *offset && offset_on(zone, day + 1) == *offset &&
           offset_on(zone, day + 2) == *offset;
}

Zoned rt_zone_at_clock(Object zone, int64_t clock, bool fold) {
    int32_t offset;
    if (UNLIKELY(!is_steady(zone, clock, &offset)))
        offset = seconds_in(ask(zone, utcoffset, clock, fold));
    return (Zoned){clock, zone, offset, fold};
}

Zoned rt_zone_at_instant(Object zone, int64_t instant) {
    int32_t offset;
    if (LIKELY(is_steady(zone, instant, &offset)))
        return (Zoned){instant + (int64_t)offset * SECOND, zone, offset, false};
    Zoned moment = ask_for_instant(zone, instant);
    return rt_zone_at_clock(zone, moment.clock, moment.fold);
}

bool rt_is_unambiguous(Zoned moment) {
    return !moment.zone ||
           rt_with_clock(moment, moment.clock, !moment.fold).offset == moment.offset;
}

Str rt_offset_to_str(int64_t offset, bool has_colons) {
    int64_t size = offset < 0 ? -offset : offset;
    const int64_t fields[] = {size / 3600, size / 60 % 60, size % 60};
    uint8_t *start = rt_reserve(sizeof "+00:00:00"), *out = start;
    *out++ = offset < 0 ? '-' : '+';
    for (int i = 0; i < 2 + (fields[2] != 0); i++) {
        if (i && has_colons)
            *out++ = ':';
        *out++ = (uint8_t)('0' + fields[i] / 10);
        *out++ = (uint8_t)('0' + fields[i] % 10);
    }
    rt.top = out;
    return rt_bytes(start, (size_t)(out - start));
}

/* -1 unless there are two digits, and their number is below the limit. */
static int two_digits(const uint8_t *at, int limit) {
    int number = (at[0] - '0') * 10 + (at[1] - '0');
    return byte_is_digit(at[0]) && byte_is_digit(at[1]) && number < limit ? number : -1;
}

bool rt_take_offset(Str *text, int64_t *offset, bool is_lenient) {
    const uint8_t *end = text->data + text->size;
    if (text->size < sizeof "+00:00")
        return false;
    uint32_t size = end[-1] == 'Z' ? 1 : end[-3] == ':' ? 6 : 5;
    *offset = 0;
    if (size > 1) {
        const uint8_t *sign = end - size;
        int hours = two_digits(sign + 1, 24), minutes = two_digits(end - 2, 60);
        if ((*sign != '+' && *sign != '-') || hours < 0 || minutes < 0)
            return false;
        *offset = (int64_t)(hours * 60 + minutes) * (*sign == '-' ? -60 : 60);
    }
    if (size != 6 && !is_lenient)
        return false;
    *text = (Str){text->data, text->size - size, text->length - size};
    return true;
}
