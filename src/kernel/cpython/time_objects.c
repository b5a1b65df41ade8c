/* CPython's own dates and times. */
#include "chudf/kernel/host.h"

#include "chudf/kernel/times.h"

#include <datetime.h>

static void import_datetime(void) {
    if (!PyDateTimeAPI)
        PyDateTime_IMPORT;
    require_success(PyDateTimeAPI);
}

TimeClass rt_time_class(Object object) {
    PyObject *value = object;
    import_datetime();
    if (value == PyDateTime_TimeZone_UTC)
        return TIME_CLASS_TIMEZONE;
    if (PyDate_CheckExact(value))
        return TIME_CLASS_DATE;
    if (PyDelta_CheckExact(value))
        return TIME_CLASS_TIMEDELTA;
    if (PyTime_CheckExact(value) && !((PyDateTime_Time *)value)->hastzinfo &&
        !PyDateTime_TIME_GET_FOLD(value))
        return TIME_CLASS_TIME;
    if (!PyDateTime_CheckExact(value) || PyDateTime_DATE_GET_FOLD(value))
        return TIME_CLASS_OTHER;
    const PyDateTime_DateTime *moment = object;
    if (!moment->hastzinfo)
        return TIME_CLASS_NAIVE;
    return moment->tzinfo == PyDateTime_TimeZone_UTC ? TIME_CLASS_AWARE : TIME_CLASS_OTHER;
}

static int64_t microseconds(int64_t day, int hour, int minute, int second, int microsecond) {
    return rt_narrow((Wide)(((day * 24 + hour) * 60 + minute) * 60 + second) * 1000000 +
                     microsecond);
}

int64_t rt_unbox_time(Object object) {
    PyObject *value = object;
    import_datetime();
    if (PyDelta_Check(value))
        return microseconds(PyDateTime_DELTA_GET_DAYS(value), 0, 0,
                            PyDateTime_DELTA_GET_SECONDS(value),
                            PyDateTime_DELTA_GET_MICROSECONDS(value));
    if (PyTime_Check(value))
        return microseconds(0, PyDateTime_TIME_GET_HOUR(value), PyDateTime_TIME_GET_MINUTE(value),
                            PyDateTime_TIME_GET_SECOND(value),
                            PyDateTime_TIME_GET_MICROSECOND(value));
    if (!PyDate_Check(value))
        return 0;
    int64_t day = rt_days_of(PyDateTime_GET_YEAR(value), PyDateTime_GET_MONTH(value),
                             PyDateTime_GET_DAY(value));
    if (!PyDateTime_Check(value))
        return day;
    return microseconds(day, PyDateTime_DATE_GET_HOUR(value), PyDateTime_DATE_GET_MINUTE(value),
                        PyDateTime_DATE_GET_SECOND(value), PyDateTime_DATE_GET_MICROSECOND(value));
}

PyObject *new_datetime(int64_t clock, PyObject *zone, bool fold) {
    enum { SECOND = 1000000 };
    import_datetime();
    CivilDate date = civil_from_days(rt_day_of(clock));
    int64_t time = rt_time_of_day(clock);
    int second = (int)(time / SECOND);
    return PyDateTimeAPI->DateTime_FromDateAndTimeAndFold(
        date.year, date.month, date.day, second / 3600, second / 60 % 60, second % 60,
        (int)(time % SECOND), zone, fold, PyDateTimeAPI->DateTimeType);
}

Object rt_box_time(int64_t count, TimeClass class) {
    import_datetime();
    if (class == TIME_CLASS_DATE) {
        CivilDate date = civil_from_days(count);
        return host_hold(PyDate_FromDate(date.year, date.month, date.day));
    }
    PyObject *zone = class == TIME_CLASS_AWARE ? PyDateTime_TimeZone_UTC : Py_None;
    return host_hold(new_datetime(count, zone, false));
}

Object rt_box_utc(void) {
    import_datetime();
    return PyDateTime_TimeZone_UTC;
}
