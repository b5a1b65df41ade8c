/* The runtime's counterparts of json, decimal, zoneinfo and struct, against CPython's own. */
#include "cpython.h"

#include "unit.h"

#include "chudf/kernel/decimals.h"
#include "chudf/kernel/numerals.h"
#include "chudf/kernel/structs.h"
#include "chudf/kernel/zones.h"

/* ROUNDS=100 in the environment makes a long run. */
static int times(int count) {
    const char *rounds = getenv("ROUNDS");
    return count * (rounds ? (int)strtol(rounds, NULL, 10) : 1);
}

static int below(int limit) {
    static uint64_t seed;
    seed += 0x9E3779B97F4A7C15;
    return (int)(rt_hash_mix(seed, seed >> 32) % (uint64_t)limit);
}

TEST(json_agrees_after_any_small_change) {
    static const char DOCUMENT[] =
        "{\"b\": [1, -0, 2.50, 1e22, 1E-7, 0.30000000000000004, 18446744073709551616], \"a\": "
        "{\"\": null, \"é\": [true, false, NaN, -Infinity], \"a\": {}}, \"ab\": "
        "\"\\u00e9\\ud83d\\ude00\\n\\\"\\\\ 東京 \x7f and plain text\", \"b\": 37.774929499999998}";
    static const char BYTES[] = "\"\\{}[],:-+.eE019 \tuabdf\x1f";
    int agreed = 0, count = times(5000);
    assert_int_equal(compare_json(slice_of(DOCUMENT)), AGREED);
    for (int i = 0; i < count; i++) {
        char text[sizeof DOCUMENT];
        memcpy(text, DOCUMENT, sizeof text);
        for (int changes = 1 + below(2); changes; changes--)
            text[below(sizeof text - 1)] = BYTES[below(sizeof BYTES)];
        Outcome outcome = compare_json(slice_of(text));
        assert_int_not_equal(outcome, DIFFERED);
        agreed += outcome == AGREED;
    }
    assert_true(agreed > count * 8 / 10);
}

TEST(json_finds_an_escape_at_every_place) {
    for (int size = 1; size < 40; size++) {
        for (int place = 0; place < size; place++) {
            char text[96];
            const char *plain = "abcdefghijklmnopqrstuvwxyzabcdefghijklmn";
            snprintf(text, sizeof text, "\"%.*s\\t%.*s\"", place, plain, size - place - 1, plain);
            assert_int_equal(compare_json(slice_of(text)), AGREED);
        }
    }
}

TEST(json_floats_round_as_in_cpython) {
    for (int i = times(5000); i; i--) {
        char text[64];
        int size = snprintf(text, sizeof text, "%d.", below(2) ? below(1000) : below(INT32_MAX));
        for (int digits = 1 + below(20); digits; digits--)
            text[size++] = (char)('0' + below(10));
        text[size] = '\0';
        if (!below(4))
            snprintf(text + size, sizeof text - (size_t)size, "e%d", below(60) - 30);
        assert_int_equal(compare_json(slice_of(text)), AGREED);
    }
}

TEST(deep_json_hands_back) {
    char text[2000];
    memset(text, '[', sizeof text);
    assert_int_equal(compare_json((Slice){(uint8_t *)text, sizeof text}), HANDED_BACK);
}

static const char *const OPERATIONS[] = {
    "x + y",           "x * y",         "x / y",
    "x // y",          "x % y",         "+x",
    "x.normalize()",   "x.quantize(y)", "x.scaleb(3)",
    "x.to_integral()", "math.floor(x)", "x.compare(y)",
    "float(x)",        "f'{x:.2f}'",    "x ** y.adjusted()",
    "x / y * (y / x)", "x / y - y / x",
};

typedef struct Calculation {
    int operation;
    char x[64], y[64];
} Calculation;

static Str calculate(const void *input) {
    const Calculation *given = input;
    Decimal x, y;
    rt_require(rt_parse_decimal(str(given->x), &x) && rt_parse_decimal(str(given->y), &y));
    /* clang-format off */
    switch (given->operation) {
    case 0: return rt_decimal_to_str(rt_decimal_add(x, y));
    case 1: return rt_decimal_to_str(rt_decimal_multiply(x, y));
    case 2: return rt_decimal_to_str(rt_decimal_divide(x, y));
    case 3: return rt_decimal_to_str(rt_decimal_quotient(x, y));
    case 4: return rt_decimal_to_str(rt_decimal_remainder(x, y));
    case 5: return rt_decimal_to_str(rt_decimal_plus(x));
    case 6: return rt_decimal_to_str(rt_decimal_normalize(x));
    case 7: return rt_decimal_to_str(rt_decimal_quantize(x, y.exponent, ROUND_AS_CONTEXT));
    case 8: return rt_decimal_to_str(rt_decimal_scale(x, 3));
    case 9: return rt_decimal_to_str(rt_decimal_integral(x, ROUND_AS_CONTEXT));
    case 10: return rt_int_to_str(rt_decimal_to_int(x, 0, ROUND_FLOOR), 10);
    case 11: return rt_int_to_str(rt_decimal_compare(x, y), 10);
    case 12: return rt_float_to_str(rt_decimal_to_float(x));
    case 13: return rt_decimal_to_fixed(x, 2);
    case 14: return rt_decimal_to_str(rt_decimal_power(x, rt_decimal_adjusted(y)));
    default: break;
    }
    /* clang-format on */
    Decimal a = rt_decimal_divide(x, y), b = rt_decimal_divide(y, x);
    if (given->operation == 15)
        return rt_decimal_to_str(rt_decimal_multiply(a, b));
    return rt_decimal_to_str(rt_decimal_add(a, rt_decimal_with_sign(b, !b.is_negative)));
}

/* Runs of 0, 5 and 9 make ties and carries. */
static void write_number(char *text) {
    static const char *const DIGITS[] = {"0123456789", "0000000005", "9999999995", "0000000001"};
    const char *digits = DIGITS[below(COUNT_OF(DIGITS))];
    *text++ = "+-"[below(2)];
    *text++ = DIGITS[0][below(10)];
    for (int count = below(2) ? below(4) : below(36); count; count--)
        *text++ = digits[below(10)];
    snprintf(text, 8, "E%d", below(2) ? -below(4) : below(90) - 60);
}

/* Also checks that CPython sets no flag that the runtime would have left unset. */
static Outcome compare_calculation(const Calculation *given, const char *context) {
    static PyObject *functions[COUNT_OF(OPERATIONS)], *flags;
    char code[256];
    if (!functions[given->operation]) {
        snprintf(code, sizeof code, "lambda *t: (lambda x, y: str(%s))(*map(Decimal, t))",
                 OPERATIONS[given->operation]);
        functions[given->operation] = evaluate(code);
    }
    flags = flags ? flags : evaluate("lambda: dict(getcontext().flags)");
    snprintf(code, sizeof code, "lambda: setcontext(Context(%s))", context);
    OWNED reset = evaluate(code);
    Py_XDECREF(PyObject_CallNoArgs(reset));
    OWNED before = PyObject_CallNoArgs(flags);
    OWNED expected = PyObject_CallFunction(functions[given->operation], "ss", given->x, given->y);
    PyErr_Clear();
    OWNED after = PyObject_CallNoArgs(flags);
    Py_XDECREF(PyObject_CallNoArgs(reset));
    Outcome outcome =
        compare(PyObject_RichCompareBool(before, after, Py_EQ) ? expected : NULL, calculate, given);
    if (outcome == DIFFERED)
        fail_msg("%s for %s and %s, with %s", OPERATIONS[given->operation], given->x, given->y,
                 context);
    return outcome;
}

TEST(decimals_agree_in_any_context) {
    static const char *const ROUNDINGS[] = {"UP",      "DOWN",      "CEILING",   "FLOOR",
                                            "HALF_UP", "HALF_DOWN", "HALF_EVEN", "05UP"};
    static const char *const EXTRAS[] = {
        "flags=[]",          "flags=[Rounded]",      "traps=[Inexact], flags=[Inexact, Rounded]",
        "Emax=20, Emin=-20", "capitals=0, traps=[]", "clamp=1",
    };
    int agreed = 0, count = times(10000);
    for (int i = 0; i < count; i++) {
        Calculation given = {.operation = below(COUNT_OF(OPERATIONS))};
        write_number(given.x);
        write_number(given.y);
        char context[128];
        snprintf(context, sizeof context, "%d, 'ROUND_%s', %s", below(2) ? 28 : 1 + below(45),
                 ROUNDINGS[below(COUNT_OF(ROUNDINGS))],
                 below(5) ? "flags=[Inexact, Rounded]" : EXTRAS[below(COUNT_OF(EXTRAS))]);
        agreed += compare_calculation(&given, context) == AGREED;
    }
    assert_true(agreed > count * 7 / 10);
}

TEST(a_decimal_signal_hands_back_until_its_flag_is_set) {
    const Calculation third = {2, "1", "3"};
    assert_int_equal(compare_calculation(&third, "flags=[]"), HANDED_BACK);
    assert_int_equal(compare_calculation(&third, "flags=[Inexact, Rounded]"), AGREED);
}

typedef struct Occasion {
    const char *zone;
    int64_t seconds;
} Occasion;

static Str offsets_at(const void *input) {
    const Occasion *given = input;
    Object zone = rt_zone_named(str(given->zone));
    int64_t time = given->seconds * 1000000;
    Zoned local = rt_zone_at_instant(zone, time);
    Str parts[] = {
        rt_moment_to_str(local.clock, ' ', false),
        rt_offset_to_str(local.offset, true),
        rt_int_to_str(local.fold, 10),
        rt_offset_to_str(rt_zone_at_clock(zone, time, false).offset, false),
        rt_offset_to_str(rt_zone_at_clock(zone, time, true).offset, false),
    };
    return rt_str_concatenate_all(COUNT_OF(parts), parts);
}

TEST(offsets_agree_in_every_zone) {
    OWNED zones = evaluate("sorted(zoneinfo.available_timezones())");
    OWNED function = evaluate(
        "lambda name, seconds: (lambda local, clock: f'{local}{local.fold}{clock:%z}"
        "{clock.replace(fold=1):%z}')(datetime.fromtimestamp(seconds, z := zoneinfo.ZoneInfo(name))"
        ", datetime(1970, 1, 1, tzinfo=z) + timedelta(0, seconds))");
    for (int i = times(40); i; i--) {
        const char *zone = PyUnicode_AsUTF8(PyList_GET_ITEM(zones, below((int)Py_SIZE(zones))));
        /* Half a year, between 1900 and 2060. */
        int64_t start = (int64_t)(below(160 * 365) - 70 * 365) * 86400;
        for (int64_t time = start; time < start + 183L * 86400; time += 1800L * (1 + below(30))) {
            OWNED expected = PyObject_CallFunction(function, "sL", zone, (long long)time);
            assert_int_equal(compare(expected, offsets_at, &(Occasion){zone, time}), AGREED);
        }
    }
    assert_int_equal(compare(NULL, offsets_at, &(Occasion){"Mars/Olympus", 0}), HANDED_BACK);
}

static Str repack(const void *input) {
    uint8_t *start = rt_zeroed_fields(16);
    rt_set_field(start, 0, 2, false, (uint64_t)rt_field_signed(input, 0, 1, true));
    rt_set_field(start, 2, 2, true, rt_field_unsigned(input, 1, 2, false));
    rt_set_field_float(start, 4, 8, true, rt_field_float(input, 3, 4, false));
    rt_set_field_bytes(start, 12, 4, rt_field_bytes(input, 7, 2));
    return rt_bytes_to_hex(rt_field_bytes(start, 0, 16));
}

TEST(fields_keep_their_sign_and_order) {
    OWNED expected =
        evaluate("(lambda s: (lambda a, *rest: s.pack('<h', a) + s.pack('>Hd4s', *rest))"
                 "(*s.unpack('<bHf2s', b'\\xfeabcdefgh')).hex())(__import__('struct'))");
    assert_int_equal(compare(expected, repack, "\376abcdefgh"), AGREED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_agrees_after_any_small_change),
        cmocka_unit_test(json_finds_an_escape_at_every_place),
        cmocka_unit_test(json_floats_round_as_in_cpython),
        cmocka_unit_test(deep_json_hands_back),
        cmocka_unit_test(decimals_agree_in_any_context),
        cmocka_unit_test(a_decimal_signal_hands_back_until_its_flag_is_set),
        cmocka_unit_test(offsets_agree_in_every_zone),
        cmocka_unit_test(fields_keep_their_sign_and_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
