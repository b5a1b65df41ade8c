/* Text in other encodings than the kernel's own, and bytes as text. */
#pragma once

#include "chudf/kernel/text.h"

typedef enum Encoding { ENCODING_UTF8, ENCODING_ASCII, ENCODING_LATIN1 } Encoding;

typedef enum ErrorHandler {
    ERRORS_STRICT,
    ERRORS_IGNORE,
    ERRORS_REPLACE,
    ERRORS_BACKSLASHREPLACE,
    ERRORS_XMLCHARREFREPLACE,
    ERRORS_SURROGATEESCAPE,
    ERRORS_SURROGATEPASS,
} ErrorHandler;

/* Any other name may lead to Python code, and hands back. */
EXPORTED Encoding rt_encoding_named(Str name);
EXPORTED ErrorHandler rt_error_handler_named(Str name);

/* These are false where Python raises a UnicodeError. */
EXPORTED bool rt_encode_any(Str text, Encoding encoding, ErrorHandler errors, Str *bytes);
EXPORTED bool rt_decode_as(Str bytes, Encoding encoding, ErrorHandler errors, Str *text);

EXPORTED Str rt_to_base64(Str bytes);

/* False for anything but pairs of digits, which CPython may still accept. */
EXPORTED bool rt_from_hex(Str digits, Str *bytes);

/* `table` has 256 bytes. */
EXPORTED Str rt_translate_bytes(Str bytes, Str table, Str dropped);

/* False for anything but printable ASCII that needs no escape. */
EXPORTED bool rt_is_plain_literal(Str text);

/* str.title and str.swapcase, for ASCII. */
EXPORTED Str rt_title(Str text);
EXPORTED Str rt_swapcase(Str text);

static ALWAYS_INLINE bool rt_encode_as(Str text, Encoding encoding, ErrorHandler errors,
                                       Str *bytes) {
    if (UNLIKELY(encoding != ENCODING_UTF8 && !rt_is_ascii(text)))
        return rt_encode_any(text, encoding, errors, bytes);
    *bytes = rt_encode(text);
    return true;
}
