#include "chudf/kernel/host.h"

#include "chudf/kernel/codecs.h"
#include "chudf/kernel/objects.h"

static const char *const handlers[] = {
    [ERRORS_STRICT] = "strict",
    [ERRORS_IGNORE] = "ignore",
    [ERRORS_REPLACE] = "replace",
    [ERRORS_BACKSLASHREPLACE] = "backslashreplace",
    [ERRORS_XMLCHARREFREPLACE] = "xmlcharrefreplace",
    [ERRORS_SURROGATEESCAPE] = "surrogateescape",
    [ERRORS_SURROGATEPASS] = "surrogatepass",
};

static bool is_named(Str name, const char *wanted) {
    return name.size == strlen(wanted) && memcmp(name.data, wanted, name.size) == 0;
}

Encoding rt_encoding_named(Str name) {
    if (LIKELY(is_named(name, "utf-8")))
        return ENCODING_UTF8;
    name = rt_swap_case(name, UPPER);
    if (is_named(name, "utf-8") || is_named(name, "utf8") || is_named(name, "utf_8"))
        return ENCODING_UTF8;
    if (is_named(name, "ascii") || is_named(name, "us-ascii"))
        return ENCODING_ASCII;
    rt_require(is_named(name, "latin-1") || is_named(name, "latin1") || is_named(name, "latin_1") ||
               is_named(name, "iso-8859-1"));
    return ENCODING_LATIN1;
}

ErrorHandler rt_error_handler_named(Str name) {
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++) {
        if (is_named(name, handlers[i]))
            return (ErrorHandler)i;
    }
    rt_hand_back();
}

static bool take_result(PyObject *object, Str (*unbox)(Object), Str *result) {
    if (!object && PyErr_ExceptionMatches(PyExc_UnicodeError))
        PyErr_Clear();
    else
        *result = unbox(host_hold(object));
    rt_release_objects();
    return object != NULL;
}

bool rt_encode_any(Str text, Encoding encoding, ErrorHandler errors, Str *bytes) {
    const char *name = encoding == ENCODING_ASCII ? "ascii" : "latin-1";
    return take_result(PyUnicode_AsEncodedString(rt_box_str(text), name, handlers[errors]),
                       rt_unbox_bytes, bytes);
}

bool rt_decode_as(Str bytes, Encoding encoding, ErrorHandler errors, Str *text) {
    if (rt_are_ascii(bytes)) {
        *text = bytes;
        return true;
    }
    if (encoding == ENCODING_UTF8 && rt_is_utf8(bytes)) {
        *text = (Str){bytes.data, bytes.size, rt_count_chars(bytes.data, bytes.size)};
        return true;
    }
    const char *name = encoding == ENCODING_UTF8    ? "utf-8"
                       : encoding == ENCODING_ASCII ? "ascii"
                                                    : "latin-1";
    return take_result(
        PyUnicode_Decode((const char *)bytes.data, bytes.size, name, handlers[errors]),
        rt_unbox_str, text);
}

static Str finish(const uint8_t *end) {
    Str bytes = rt_bytes(rt.top, (size_t)(end - rt.top));
    rt.top += bytes.size;
    return bytes;
}

Str rt_to_base64(Str bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t *out = rt_reserve((size_t)bytes.size / 3 * 4 + 4);
    for (size_t i = 0; i < bytes.size; i += 3) {
        size_t left = bytes.size - i;
        const uint8_t *in = bytes.data + i;
        uint32_t bits =
            (uint32_t)in[0] << 16 | (left > 1 ? (uint32_t)in[1] << 8 : 0) | (left > 2 ? in[2] : 0);
        for (size_t j = 0; j < 4; j++)
            *out++ = (uint8_t)(j <= left ? digits[bits >> (18 - 6 * j) & 63] : '=');
    }
    return finish(out);
}

bool rt_from_hex(Str digits, Str *bytes) {
    uint8_t *out = rt_reserve(digits.size / 2 + 1);
    for (size_t i = 0; i + 1 < digits.size; i += 2) {
        int64_t high = rt_digit_value(digits.data[i]), low = rt_digit_value(digits.data[i + 1]);
        if ((high | low) >= 16)
            return false;
        *out++ = (uint8_t)(high << 4 | low);
    }
    *bytes = finish(out);
    return digits.size % 2 == 0;
}

Str rt_translate_bytes(Str bytes, Str table, Str dropped) {
    uint8_t *out = rt_reserve(bytes.size + 1);
    for (size_t i = 0; i < bytes.size; i++) {
        if (!dropped.size || !rt_has_byte(dropped, bytes.data[i]))
            *out++ = table.data[bytes.data[i]];
    }
    return finish(out);
}

bool rt_is_plain_literal(Str text) {
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = text.data[i];
        if (byte < ' ' || byte > '~' || byte == '\'' || byte == '\\')
            return false;
    }
    return true;
}

Str rt_title(Str text) {
    uint8_t *out = rt_reserve(text.size + 1);
    for (size_t i = 0; i < text.size; i++) {
        bool is_in_word = i && rt_char_is(text.data[i - 1], LETTER);
        *out++ =
            text.data[i] ^ (rt_char_is(text.data[i], is_in_word ? UPPER : LOWER) ? CASE_BIT : 0);
    }
    return finish(out);
}

Str rt_swapcase(Str text) {
    uint8_t *out = rt_reserve(text.size + 1);
    for (size_t i = 0; i < text.size; i++)
        *out++ = text.data[i] ^ (rt_char_is(text.data[i], LETTER) ? CASE_BIT : 0);
    return finish(out);
}
