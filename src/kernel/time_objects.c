/* The dates and times that a function's globals hold. */
#include "chudf/runtime/python.h"

#include "chudf/kernel/times.h"

#include <datetime.h>

static void import_datetime(void) {
    if (!PyDateTimeAPI)
        PyDateTime_IMPORT;
    rt_require(PyDateTimeAPI);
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
