#include "chudf/runtime/python.h"

#include "chudf/base/float_text.h"
#include "chudf/kernel/numerals.h"
#include "chudf/kernel/objects.h"

#include <math.h>

static const char DIGITS[] = "0123456789abcdef";

/* Drops the spaces and the sign. Other scripts' digits and spaces are left to CPython. */
static Str unsigned_part(Str text, bool *is_negative) {
    rt_require(rt_is_ascii(text));
    if (text.size && (*text.data <= ' ' || text.data[text.size - 1] <= ' '))
        text = rt_strip_spaces(text, BOTH_SIDES, BYTES_SPACE);
    *is_negative = text.size && *text.data == '-';
    size_t sign = *is_negative || (text.size && *text.data == '+');
    return rt_bytes(text.data + sign, text.size - sign);
}

enum { MOST_DIGITS = 512 }; /* CPython refuses very long ones. */

static bool has_prefix_of(Str digits, int64_t base) {
    int letter = base == 16 ? 'x' : base == 8 ? 'o' : base == 2 ? 'b' : 0;
    return digits.size > 2 && digits.data[0] == '0' && (digits.data[1] | 0x20) == letter;
}

bool rt_parse_any_int(Str text, int64_t base, Wide *value) {
    enum { FITS_64_BITS = 12 };
    bool is_negative;
    Str digits = unsigned_part(text, &is_negative);
    rt_require(base >= 2 && base <= 36 && digits.size <= MOST_DIGITS);
    Wide number = 0;
    for (size_t i = has_prefix_of(digits, base) ? 2 : 0; i < digits.size; i++) {
        int64_t digit = rt_digit_value(digits.data[i]);
        if (LIKELY(digit < base && i < FITS_64_BITS))
            number = (int64_t)number * base + digit;
        else if (digit < base)
            number = rt_wide_add(rt_wide_multiply(number, base), digit);
        else if (digits.data[i] != '_' || i == 0 || i + 1 == digits.size ||
                 digits.data[i - 1] == '_')
            return false;
    }
    *value = is_negative ? -number : number;
    return digits.size > 0;
}

Str rt_long_numeral(Str digits, int base) {
    rt_require(digits.size <= MOST_DIGITS);
    for (size_t i = 0; base <= UINT8_MAX && i < digits.size; i++)
        rt_require(rt_digit_value(digits.data[i]) < base);
    return digits;
}

uint64_t rt_numeral_modulo(Str digits, int base, uint64_t modulus) {
    enum { ROOM_FOR_A_DIGIT = 120 };
    UnsignedWide rest = 0;
    for (size_t i = 0; i < digits.size; i++) {
        rest = rest >> ROOM_FOR_A_DIGIT ? rest % modulus : rest;
        rest = rest * base + (base > UINT8_MAX ? digits.data[i] : rt_digit_value(digits.data[i]));
    }
    return (uint64_t)(rest % modulus);
}

bool rt_parse_float(Str text, double *value) {
    Numeral numeral;
    if (numeral_parse(slice_without((Slice){text.data, text.size}, " "), &numeral)) {
        *value = numeral_to_double(&numeral);
        return true;
    }
    PyObject *number = PyFloat_FromString(rt_box_str(text));
    bool is_refused = !number && PyErr_ExceptionMatches(PyExc_ValueError);
    bool is_number = number != NULL;
    *value = number ? PyFloat_AS_DOUBLE(number) : 0;
    Py_XDECREF(number);
    PyErr_Clear();
    rt_release_objects();
    rt_require(is_number || is_refused);
    return is_number;
}

static Str keep(const uint8_t *data, size_t size) {
    uint8_t *copy = rt_reserve(size);
    slice_copy_to(copy, (Slice){data, size});
    rt.top += size;
    return rt_bytes(copy, size);
}

/* Writes backwards from `end`, and returns the start. */
static ALWAYS_INLINE uint8_t *put_digits(uint8_t *end, UnsignedWide number, unsigned base) {
    for (; number > UINT64_MAX; number /= base)
        *--end = DIGITS[number % base];
    uint64_t rest = (uint64_t)number;
    do
        *--end = DIGITS[rest % base];
    while (rest /= base);
    return end;
}

Str rt_int_to_str(Wide value, int base) {
    uint8_t text[sizeof(Wide) * 8 + 1];
    if (base == 10 && value == (int64_t)value)
        return keep(text, (size_t)(put_int64(text, (int64_t)value) - text));
    uint8_t *end = text + sizeof text;
    UnsignedWide size = value < 0 ? -(UnsignedWide)value : (UnsignedWide)value;
    uint8_t *start = base == 10   ? put_digits(end, size, 10)
                     : base == 16 ? put_digits(end, size, 16)
                     : base == 8  ? put_digits(end, size, 8)
                                  : put_digits(end, size, 2);
    if (value < 0)
        *--start = '-';
    return keep(start, (size_t)(end - start));
}

static Str format_by_python(double value, char code, int digits, int flags) {
    char *text = PyOS_double_to_string(value, code, digits, flags, NULL);
    size_t size = text ? strlen(text) : 0;
    uint8_t copy[512];
    if (text && size < sizeof copy)
        memcpy(copy, text, size + 1);
    PyMem_Free(text);
    PyErr_Clear();
    rt_require(size > 0 && size < sizeof copy);
    return keep(copy, size);
}

Str rt_float_to_str(double value) {
    double size = fabs(value);
    if (!(size < 1e16 && (size >= 1e-4 || size == 0)))
        return format_by_python(value, 'r', 0, Py_DTSF_ADD_DOT_0);
    uint8_t text[NUMERAL_CAPACITY];
    text[0] = '-';
    ShortestDigits number = shortest_of_double(value);
    uint8_t *end = put_positional(text + (signbit(value) != 0), number);
    if (number.exponent >= 0)
        end = mempcpy(end, ".0", 2);
    return keep(text, (size_t)(end - text));
}

Str rt_format_fixed(double value, int64_t digits) {
    uint64_t scaled;
    if (UNLIKELY(!rt_scale_decimal(value, digits, &scaled)))
        return format_by_python(value, 'f', (int)digits, 0);
    uint8_t text[40];
    uint8_t *end = text + sizeof text;
    uint8_t *start = end;
    for (int64_t i = 0; i < digits; i++, scaled /= 10)
        *--start = DIGITS[scaled % 10];
    if (digits > 0)
        *--start = '.';
    start = put_digits(start, scaled, 10);
    if (signbit(value))
        *--start = '-';
    return keep(start, (size_t)(end - start));
}

Str rt_group_thousands(Str number) {
    size_t first = *number.data == '-';
    size_t end = first;
    while (end < number.size && rt_ascii_classes[number.data[end]] & DIGIT)
        end++;
    uint8_t *start = rt_reserve((size_t)2 * number.size);
    uint8_t *out = start;
    for (size_t i = 0; i < number.size; i++) {
        if (i > first && i < end && (end - i) % 3 == 0)
            *out++ = ',';
        *out++ = number.data[i];
    }
    rt.top = out;
    return rt_bytes(start, (size_t)(out - start));
}

Str rt_bytes_to_hex(Str bytes) {
    uint8_t *out = rt_allocate((size_t)2 * bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        out[2 * i] = DIGITS[bytes.data[i] >> 4];
        out[2 * i + 1] = DIGITS[bytes.data[i] & 15];
    }
    return rt_bytes(out, (size_t)2 * bytes.size);
}

Wide rt_int_from_bytes(Str bytes, bool is_big_endian, bool is_signed) {
    rt_require(bytes.size < sizeof(Wide));
    Wide value = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t byte = bytes.data[is_big_endian ? i : bytes.size - 1 - i];
        value = value * 256 + (i == 0 && is_signed ? (int8_t)byte : byte);
    }
    return value;
}

Str rt_int_to_bytes(Wide value, int64_t size, bool is_big_endian) {
    uint8_t *out = rt_reserve((size_t)size + 1);
    for (int64_t i = 0; i < size; i++, value >>= 8)
        out[is_big_endian ? size - 1 - i : i] = (uint8_t)value;
    rt.top += size;
    return rt_bytes(out, (size_t)size);
}
