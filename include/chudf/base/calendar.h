/* The proleptic Gregorian calendar, for years 1 to 9999, in days since 1970-01-01. */
#pragma once

#include <stdint.h>

enum { FIRST_DAY = -719162, LAST_DAY = 2932896 };

typedef struct CivilDate {
    int year;
    int month;
    int day;
} CivilDate;

/* Both count years from March, so that the leap day comes last. */
enum { DAYS_BEFORE_1970 = 719468, DAYS_IN_400_YEARS = 146097, DAYS_IN_4_YEARS = 1461 };

static inline CivilDate civil_from_days(int64_t days) {
    uint32_t quarter_days = 4 * (uint32_t)(days + DAYS_BEFORE_1970) + 3;
    uint32_t century = quarter_days / DAYS_IN_400_YEARS;
    uint32_t in_century = quarter_days % DAYS_IN_400_YEARS | 3;
    uint32_t in_year = in_century % DAYS_IN_4_YEARS / 4;
    uint32_t month = (5 * in_year + 2) / 153;
    return (CivilDate){.year = (int)(100 * century + in_century / DAYS_IN_4_YEARS + (month >= 10)),
                       .month = (int)(month < 10 ? month + 3 : month - 9),
                       .day = (int)(in_year - (153 * month + 2) / 5 + 1)};
}

static inline int64_t days_from_civil(CivilDate date) {
    int year = date.year - (date.month <= 2);
    int month = date.month > 2 ? date.month - 3 : date.month + 9;
    int leap_days = year / 4 - year / 100 + year / 400;
    return year * 365 + leap_days + (153 * month + 2) / 5 + date.day - 1 - DAYS_BEFORE_1970;
}
