/* The C library is the oracle. */
#include "unit.h"

#include "chudf/base/float_text.h"
#include "chudf/base/time_text.h"
#include "chudf/text/zone.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifndef ROUNDS
#define ROUNDS 20000
#endif

static uint64_t next_random(void) {
    static uint64_t counter;
    counter++;
    return slice_hash((Slice){(const uint8_t *)&counter, sizeof counter}, 0);
}

static uint64_t of_any_size(void) { return next_random() >> next_random() % 64; }

static Numeral numeral_of(const char *text) {
    Numeral numeral;
    assert_true(numeral_parse(slice_of(text), &numeral));
    return numeral;
}

TEST(integers) {
    for (int i = 0; i < ROUNDS; i++) {
        uint64_t value = of_any_size(), again = 0;
        char expected[32];
        uint8_t text[NUMERAL_CAPACITY] = {0};
        int size = snprintf(expected, sizeof expected, "%" PRIu64, value);
        *put_uint64(text, value) = 0;
        assert_string_equal((char *)text, expected);
        assert_ptr_equal(scan_uint64(text, text + size + i % 10, &again), text + size);
        assert_int_equal(again, value);
    }
    Slice too_large = slice_of("18446744073709551616");
    assert_null(scan_uint64(too_large.data, slice_end(too_large), &(uint64_t){0}));
}

TEST(scaled_integers) {
    static const struct {
        const char *text, *again;
        size_t width;
        bool is_signed;
        int scale;
        IntegerFit fit;
    } CASES[] = {
        {"-128", "-128", 1, true, 0, INTEGER_FITS},
        {"-129", NULL, 1, true, 0, INTEGER_OUT_OF_RANGE},
        {"128", NULL, 1, true, 0, INTEGER_OUT_OF_RANGE},
        {"-1", NULL, 32, false, 0, INTEGER_OUT_OF_RANGE},
        {"-0.0e999999999999999999", "0", 1, false, 0, INTEGER_FITS},
        {"+.0500", "0.05", 4, true, 2, INTEGER_FITS},
        {"12e2", "1200", 4, true, 2, INTEGER_FITS},
        {"1.005", NULL, 4, true, 2, INTEGER_HAS_FRACTION},
        {"1e-400", NULL, 4, true, 2, INTEGER_HAS_FRACTION},
        {"1e77", "100000000000000000000000000000000000000000000000000000000000000000000000000000",
         32, false, 0, INTEGER_FITS},
        {"1e77", NULL, 32, true, 0, INTEGER_OUT_OF_RANGE},
        {"2e77", NULL, 32, false, 0, INTEGER_OUT_OF_RANGE},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Numeral numeral = numeral_of(CASES[i].text);
        uint8_t bytes[32], text[NUMERAL_CAPACITY];
        assert_int_equal(
            numeral_to_integer(&numeral, CASES[i].scale, CASES[i].width, CASES[i].is_signed, bytes),
            CASES[i].fit);
        if (CASES[i].again) {
            *put_scaled(text, bytes, CASES[i].width, CASES[i].is_signed, CASES[i].scale) = 0;
            assert_string_equal((char *)text, CASES[i].again);
        }
    }
}

static void check_reading(const char *text) {
    Numeral numeral = numeral_of(text);
    if (numeral_to_double(&numeral) != strtod(text, NULL) ||
        numeral_to_float(&numeral) != strtof(text, NULL))
        fail_msg("%s is misread", text);
}

TEST(floats_are_read_as_the_nearest) {
    char text[2048];
    for (int i = 0; i < ROUNDS; i++) {
        int range = i % 8 ? 30 : 350;
        snprintf(text, sizeof text, "%" PRIu64 "e%d", of_any_size(),
                 (int)(next_random() % (2 * range)) - range);
        check_reading(text);
        /* Halfway between two floats of either width, and just beside that. */
        uint64_t halfway = (next_random() | 1ULL << 63) >> (i % 2 ? 10 : 39) | 1;
        snprintf(text, sizeof text, "%" PRIu64 ".%s", halfway, i % 3 ? "0" : "001");
        check_reading(text);
    }
    snprintf(text, sizeof text, "9007199254740993.%01500d", 1);
    check_reading(text);
}

static bool reads_back(uint64_t digits, int exponent, double value, bool is_narrow) {
    char text[64];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", digits, exponent);
    return (is_narrow ? strtof(text, NULL) : strtod(text, NULL)) == value;
}

static void check_shortest(double value, bool is_narrow) {
    if (!isfinite(value) || value == 0)
        return;
    ShortestDigits ours = is_narrow ? shortest_of_float((float)value) : shortest_of_double(value);
    char text[64];
    int count = snprintf(text, sizeof text, "%" PRIu64, ours.digits);
    snprintf(text, sizeof text, "%.*e", count - 1, value);
    Numeral rounded = numeral_of(text);
    uint64_t nearest = 0;
    IntegerFit fit = numeral_to_integer(&rounded, -ours.exponent, 8, false, (uint8_t *)&nearest);
    if (!reads_back(ours.digits, ours.exponent, value, is_narrow) ||
        reads_back(ours.digits / 10, ours.exponent + 1, value, is_narrow) ||
        reads_back(ours.digits / 10 + 1, ours.exponent + 1, value, is_narrow) ||
        (fit == INTEGER_FITS && nearest != ours.digits &&
         reads_back(nearest, ours.exponent, value, is_narrow)))
        fail_msg("%a is not %" PRIu64 "e%d", value, ours.digits, ours.exponent);
}

static void check_both_widths(double value) {
    check_shortest(value, false);
    check_shortest((float)value, true);
}

TEST(floats_are_written_with_the_fewest_digits) {
    for (int power = -1074; power < 1024; power++) {
        check_both_widths(ldexp(1, power));
        check_both_widths(nextafter(ldexp(1, power), INFINITY));
    }
    for (int i = 0; i < ROUNDS; i++) {
        int range = i % 8 ? 100 : 1100;
        check_both_widths(ldexp((double)of_any_size(), (int)(next_random() % (2 * range)) - range));
        check_both_widths((double)of_any_size() / pow(10, i % 20));
    }
}

TEST(times_in_a_zone_with_summer_time) {
    setenv("TZ", "AAA3:30BBB,M3.2.0/2:15,M11.1.0", 1);
    tzset();
    int shown[3] = {0};
    for (time_t instant = 1700000000; instant < 1700000000 + 365 * SECONDS_IN_DAY; instant += 900) {
        struct tm fields;
        char expected[32];
        uint8_t text[NUMERAL_CAPACITY];
        strftime(expected, sizeof expected, "%F %T", localtime_r(&instant, &fields));
        int32_t offset;
        assert_ok(zone_offset(NULL, instant, &offset));
        *put_iso_moment(text, instant + offset) = 0;
        assert_string_equal((char *)text, expected);
        Moment moment;
        Instants instants;
        assert_null(moment_parse(slice_of(expected), &moment));
        assert_ok(zone_find_instants(NULL, moment.clock.whole, &instants));
        assert_int_equal(instants.first,
                         instant - (instants.count == 2 && !fields.tm_isdst) * 3600);
        assert_ok(zone_find_instants(NULL, instant, &instants));
        shown[instants.count]++;
    }
    assert_int_equal(shown[0], 4);
    assert_int_equal(shown[2], 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers),
        cmocka_unit_test(scaled_integers),
        cmocka_unit_test(floats_are_read_as_the_nearest),
        cmocka_unit_test(floats_are_written_with_the_fewest_digits),
        cmocka_unit_test(times_in_a_zone_with_summer_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
