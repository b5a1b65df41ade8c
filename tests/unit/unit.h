/* cmocka, after the headers that it expects. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "chudf/base/error.h"
#include "chudf/base/slice.h"

/* The bytes of a string literal, which may hold NULs. */
#define BYTES(literal) ((Slice){(const uint8_t *)(literal), sizeof(literal) - 1})

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != OK)                                                                          \
            fail_msg("%s: %s", #call, error_text());                                               \
    } while (0)

#define assert_fails(call, status, fragment)                                                       \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        if (!strstr(error_text(), fragment))                                                       \
            fail_msg("\"%s\" lacks \"%s\"", error_text(), fragment);                               \
    } while (0)
