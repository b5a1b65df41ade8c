/* The kernels' runtime, at the sizes where its word-at-a-time loops begin and end. */
#include "unit.h"

#include "chudf/kernel/dicts.h"
#include "chudf/kernel/objects.h"

#include <ctype.h>

enum { LONGEST = 40 };

static jmp_buf handed_back;
static uint8_t arena[1 << 20];
Runtime rt;

void rt_hand_back(void) { longjmp(handed_back, 1); }

void rt_grow_arena(__attribute__((unused)) size_t size) { rt_hand_back(); }

bool rt_all_chars_are(__attribute__((unused)) Str text, __attribute__((unused)) CharTest test) {
    rt_hand_back();
}

#define assert_hands_back(call)                                                                    \
    do {                                                                                           \
        if (!setjmp(handed_back)) {                                                                \
            (void)(call);                                                                          \
            fail_msg("%s gave an answer", #call);                                                  \
        }                                                                                          \
    } while (0)

static int empty_arena(__attribute__((unused)) void **state) {
    rt = (Runtime){.top = arena, .end = arena + sizeof arena};
    return 0;
}

static Str str(const char *text) {
    return rt_decode(rt_bytes((const uint8_t *)text, strlen(text)));
}

static void assert_text(Str text, const char *expected) {
    assert_true(rt_str_equal(text, str(expected)));
    assert_int_equal(text.length, str(expected).length);
}

TEST(division_floors_and_overflow_hands_back) {
    assert_int_equal(rt_floor_divide(-7, 2), -4);
    assert_int_equal(rt_modulo(-7, 2), 1);
    assert_int_equal(rt_modulo(INT64_MIN, -1), 0);
    assert_int_equal(rt_multiply_modulo(UINT64_MAX, UINT64_MAX, UINT64_MAX - 1), 1);
    assert_hands_back(rt_floor_divide(INT64_MIN, -1));
    assert_hands_back(rt_power(2, 127));
}

TEST(only_valid_utf8_is_text) {
    assert_int_equal(str("aé中😀").length, 4);
    assert_hands_back(str("\xC0\x80"));
    assert_hands_back(str("\xED\xA0\x80"));
    assert_hands_back(str("long enough for a word \xE4\xB8"));
}

TEST(positions_count_characters) {
    Str text = str("é,中,b");
    assert_int_equal(rt_str_find(text, str("b"), 0, INT64_MAX), 4);
    assert_int_equal(rt_char_at(text, 2), 0x4E2D);
    assert_text(rt_str_slice(text, -3, 99), "中,b");
    assert_text(rt_str_stride(text, INT64_MAX, INT64_MIN, -1), "b,中,é");
    assert_text(rt_str_replace(text, str(","), str(""), -1), "é中b");
}

TEST(case_changes_for_every_byte_at_every_place) {
    uint8_t bytes[LONGEST];
    for (size_t size = 1; size <= LONGEST; size++) {
        for (int byte = 0; byte <= UINT8_MAX; byte++) {
            for (size_t i = 0; i < size; i++)
                bytes[i] = (uint8_t)(byte + 37 * i);
            Str lower = rt_swap_case(rt_bytes(bytes, size), UPPER);
            Str upper = rt_swap_case(rt_bytes(bytes, size), LOWER);
            for (size_t i = 0; i < size; i++) {
                assert_int_equal(lower.data[i], tolower(bytes[i]));
                assert_int_equal(upper.data[i], toupper(bytes[i]));
            }
        }
    }
}

TEST(a_separator_is_found_at_every_place) {
    for (size_t size = 1; size <= LONGEST; size++) {
        uint8_t *bytes = test_malloc(size);
        for (size_t place = 0; place < size; place++) {
            empty_arena(NULL);
            memset(bytes, ',' + 1, size);
            bytes[place] = ',';
            List *parts = rt_str_split(rt_bytes(bytes, size), str(","), -1);
            assert_int_equal(parts->size, 2);
            assert_int_equal(ITEM(Str, parts, 0).size, place);
            assert_int_equal(ITEM(Str, parts, 1).size, size - place - 1);
        }
        test_free(bytes);
    }
}

TEST(a_sort_is_stable) {
    for (int32_t count = 0; count <= LONGEST; count++) {
        List *places = rt_list_new(count, 8), *keys = rt_list_new(count, 8);
        places->size = keys->size = count;
        for (int32_t i = 0; i < count; i++) {
            ITEM(int64_t, places, i) = i;
            ITEM(int64_t, keys, i) = i * 7 % 11 - 5;
        }
        rt_sort(places, 8, keys, 8, STARTS_INTEGER, NULL);
        for (int32_t i = 1; i < count; i++) {
            int64_t a = ITEM(int64_t, places, i - 1), b = ITEM(int64_t, places, i);
            assert_true(a * 7 % 11 < b * 7 % 11 || (a * 7 % 11 == b * 7 % 11 && a < b));
        }
    }
}

TEST(a_dict_keeps_its_order_through_removal_and_growth) {
    Dict *dict = rt_dict_new();
    for (int64_t key = 0; key < 100; key++) {
        int64_t entry = rt_dict_add(dict, (uint32_t)rt_hash_int(key), 8, 0);
        KEY(int64_t, dict, entry) = key;
        if (key % 2)
            rt_dict_remove(dict, entry);
    }
    int64_t expected = 0;
    for (int64_t at = rt_dict_skip(dict, 0); at < dict->used; at = rt_dict_skip(dict, at + 1)) {
        assert_int_equal(KEY(int64_t, dict, at), expected);
        assert_int_equal(rt_dict_first(dict, (uint32_t)rt_hash_int(expected)), at);
        expected += 2;
    }
    assert_int_equal(expected, 100);
}

TEST(a_full_arena_hands_back) { assert_hands_back(rt_str_repeat(str("ab"), sizeof arena)); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(division_floors_and_overflow_hands_back, empty_arena),
        cmocka_unit_test_setup(only_valid_utf8_is_text, empty_arena),
        cmocka_unit_test_setup(positions_count_characters, empty_arena),
        cmocka_unit_test_setup(case_changes_for_every_byte_at_every_place, empty_arena),
        cmocka_unit_test_setup(a_separator_is_found_at_every_place, empty_arena),
        cmocka_unit_test_setup(a_sort_is_stable, empty_arena),
        cmocka_unit_test_setup(a_dict_keeps_its_order_through_removal_and_growth, empty_arena),
        cmocka_unit_test_setup(a_full_arena_hands_back, empty_arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
