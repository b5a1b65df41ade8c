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
            fail_msg("%s: %s", #call, last_error()->message);                                      \
    } while (0)

#define assert_fails(call, status, fragment)                                                       \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        if (!strstr(last_error()->message, fragment))                                              \
            fail_msg("\"%s\" lacks \"%s\"", last_error()->message, fragment);                      \
    } while (0)
