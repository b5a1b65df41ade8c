/* The input is a type, a newline and a literal. Whatever is read must survive being written. */
#include "text_format.h"

#include "chudf/text/read.h"
#include "chudf/text/scalar.h"

/* Any NaN is written as nan, and a JSON value may be written with its paths in another order. */
static void check_again(const Type *type, Slice value) {
    Buffer text = {0}, again = {0}, text_again = {0};
    Reader reader = reader_from_memory(value);
    REQUIRE(value_check(&reader, type) == OK && reader_available(&reader) == 0);
    REQUIRE(text_write(type, &(Cursor){value.data}, STYLE_LITERAL, &text) == OK);
    REQUIRE(text_read(type, buffer_slice(&text), STYLE_LITERAL, &again) == OK);
    REQUIRE(text_write(type, &(Cursor){buffer_slice(&again).data}, STYLE_LITERAL, &text_again) ==
            OK);
    REQUIRE(slice_equals(buffer_slice(&text), buffer_slice(&text_again)));
    buffer_free(&text);
    buffer_free(&again);
    buffer_free(&text_again);
}

static void check_float(Slice text) {
    Numeral numeral;
    char *copy = slice_copy(text);
    if (numeral_parse(text, &numeral))
        REQUIRE(numeral_to_double(&numeral) == strtod(copy, NULL) &&
                numeral_to_float(&numeral) == strtof(copy, NULL));
    free(copy);
}

static void fuzz(Slice input) {
    const uint8_t *end = memchr(input.data, '\n', input.size);
    const Type *type;
    if (!end || type_parse(slice_between(input.data, end), &type) != OK || !is_small(type))
        return;
    Slice text = slice_between(end + 1, slice_end(input));
    Buffer value = {0};
    if (accepted(text_read_parameter(type, text, &value), FAIL_INPUT))
        check_again(type, buffer_slice(&value));
    buffer_free(&value);
    check_float(text);
}
