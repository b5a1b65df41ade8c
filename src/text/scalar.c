#include "chudf/text/scalar.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <math.h>

#define NO_REASON FAIL(FAIL_INPUT, "%s", "")

static Status status_of_fit(IntegerFit fit) {
    if (fit == INTEGER_HAS_FRACTION)
        return FAIL(FAIL_INPUT, "it has too many digits after the point");
    return fit == INTEGER_FITS ? OK : FAIL(FAIL_INPUT, "it is out of range");
}

static bool parse_not_finite(Slice text, double *value) {
    size_t sign = text.size && (*text.data == '-' || *text.data == '+');
    Slice word = {text.data + sign, text.size - sign};
    bool is_nan = slice_is_any_case(word, "nan");
    *value = copysign(is_nan ? NAN : INFINITY, sign && *text.data == '-' ? -1 : 1);
    return is_nan || slice_is_any_case(word, "inf") || slice_is_any_case(word, "infinity");
}

bool text_is_number(Slice text) {
    Numeral numeral;
    double value;
    return numeral_parse(text, &numeral) || parse_not_finite(text, &value);
}

static double load_float(const uint8_t *bytes, size_t width) {
    double wide;
    float narrow = 0;
    memcpy(width == 8 ? (uint8_t *)&wide : (uint8_t *)&narrow + sizeof narrow - width, bytes,
           width);
    return width == 8 ? wide : narrow;
}

/* A narrower float must be exact as a Float32. Returns what was kept. */
static inline double put_float(Buffer *out, double value, size_t width) {
    if (width == 8) {
        buffer_append(out, &value, sizeof value);
        return value;
    }
    float narrow = (float)value;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    /* A BFloat16 is the upper half of a Float32, rounded half to even. */
    buffer_put_integer(out, width == 4 ? bits : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16, width);
    return load_float(out->data + out->size - width, width);
}

Status scalar_read_numeral(const Type *type, const Numeral *numeral, Buffer *out) {
    /* ClickHouse's arithmetic can exceed a Decimal's precision, so only the width is a limit. */
    if (type->kind != TYPE_FLOAT)
        return status_of_fit(numeral_to_integer(numeral, type->scale, type->width, type->is_signed,
                                                buffer_extend(out, type->width)));
    double nearest = type->width == 8 ? numeral_to_double(numeral) : numeral_to_float(numeral);
    double kept = put_float(out, nearest, type->width);
    bool vanishes = kept == 0 && numeral_first_significant(numeral) < numeral_digit_count(numeral);
    return status_of_fit(vanishes || isinf(kept) ? INTEGER_OUT_OF_RANGE : INTEGER_FITS);
}

static Status read_bool(Slice text, Buffer *out) {
    uint8_t value = slice_is_any_case(text, "true");
    Numeral numeral;
    if (!value && !slice_is_any_case(text, "false") &&
        (!numeral_parse(text, &numeral) ||
         numeral_to_integer(&numeral, 0, 1, false, &value) != INTEGER_FITS || value > 1))
        return NO_REASON;
    buffer_put_byte(out, value);
    return OK;
}

static Status read_number(const Type *type, Slice text, Buffer *out) {
    Numeral numeral;
    double value;
    IntegerFit fit;
    if (numeral_parse(text, &numeral))
        return scalar_read_numeral(type, &numeral, out);
    if (type->kind == TYPE_FLOAT && parse_not_finite(text, &value)) {
        put_float(out, value, type->width);
        return OK;
    }
    if (type->kind == TYPE_INTEGER && hexadecimal_to_integer(text, type->width, type->is_signed,
                                                             buffer_extend(out, type->width), &fit))
        return status_of_fit(fit);
    return NO_REASON;
}

enum { UUID_DIGITS = 32 };

/* On the wire a UUID is two little-endian halves, the high one first. */
static size_t uuid_byte_of_digit(size_t digit) { return (digit / 2) ^ 7; }

static Status read_uuid(Slice text, Buffer *out) {
    uint8_t *bytes = memset(buffer_extend(out, UUID_DIGITS / 2), 0, UUID_DIGITS / 2);
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '-')
            continue;
        int digit = hex_digit_value(text.data[i]);
        if (digit < 0 || count == UUID_DIGITS)
            return NO_REASON;
        bytes[uuid_byte_of_digit(count)] |= (uint8_t)(count % 2 ? digit : digit << 4);
        count++;
    }
    return count == UUID_DIGITS ? OK : NO_REASON;
}

static Status read_address(const Type *type, Slice text, Buffer *out) {
    char copy[INET6_ADDRSTRLEN] = {0};
    uint8_t address[16] = {[10] = 0xFF, 0xFF}, *last_four = address + 12;
    if (text.size >= sizeof copy || memchr(text.data, 0, text.size))
        return NO_REASON;
    memcpy(copy, text.data, text.size);
    /* ClickHouse, too, reads an IPv4 address as the IPv6 address that maps it. */
    bool is_ipv6 = type->kind == TYPE_IPV6 && strchr(copy, ':');
    if (inet_pton(is_ipv6 ? AF_INET6 : AF_INET, copy, is_ipv6 ? address : last_four) != 1)
        return NO_REASON;
    if (type->kind == TYPE_IPV6)
        buffer_append(out, address, sizeof address);
    else
        buffer_put_integer(out, ntohl((uint32_t)load_unsigned(last_four, 4)), 4);
    return OK;
}

static Status read_enum(const Type *type, Slice text, Buffer *out) {
    const EnumLabel *label = type_find_label_by_text(type, text);
    if (!label && !(label = type_find_label_by_digits(type, text)))
        return NO_REASON;
    buffer_put_integer(out, (uint64_t)label->number, type->width);
    return OK;
}

static Status read_fixed_string(const Type *type, Slice text, Buffer *out) {
    if (text.size > type->width)
        return FAIL(FAIL_INPUT, "it has %zu bytes", text.size);
    buffer_put_slice(out, text);
    buffer_put_zeros(out, type->width - text.size);
    return OK;
}

Status scalar_read(const Type *type, Slice text, bool is_literal, Buffer *out) {
    switch (type->kind) {
    case TYPE_STRING:
        buffer_put_string(out, text);
        return OK;
    case TYPE_FIXED_STRING:
        return read_fixed_string(type, text, out);
    case TYPE_ENUM:
        return read_enum(type, text, out);
    case TYPE_BOOL:
        return read_bool(slice_without(text, " "), out);
    case TYPE_DATE:
    case TYPE_DATETIME:
    case TYPE_TIME:
        return time_read(type, slice_without(text, " "), is_literal, out);
    case TYPE_UUID:
        return read_uuid(slice_without(text, " "), out);
    case TYPE_IPV4:
    case TYPE_IPV6:
        return read_address(type, slice_without(text, " "), out);
    default:
        return read_number(type, slice_without(text, " "), out);
    }
}

static uint8_t *put_word(uint8_t *out, const char *word) {
    return mempcpy(out, word, strlen(word));
}

/* As ClickHouse does: the shortest digits, with an exponent below 1e-6 and from 1e21 on. */
static uint8_t *write_float(uint8_t *out, const uint8_t *bytes, size_t width) {
    double value = load_float(bytes, width);
    if (isnan(value))
        return put_word(out, "nan");
    if (signbit(value))
        *out++ = '-';
    if (isinf(value))
        return put_word(out, "inf");
    ShortestDigits number =
        width == 8 ? shortest_of_double(value) : shortest_of_float((float)value);
    if (fabs(value) > 1e-5 && fabs(value) < 1e20)
        return put_positional(out, number);
    int after_first = (int)(put_uint64(out, number.digits) - out) - 1;
    int power = number.exponent + after_first;
    if (power > -7 && power < 21)
        return put_positional(out, number);
    out = put_positional(out, (ShortestDigits){number.digits, -after_first});
    return put_int64(put_word(out, "e"), power);
}

static uint8_t *write_uuid(uint8_t *out, const uint8_t *bytes) {
    for (size_t i = 0; i < UUID_DIGITS; i++) {
        if (i >= 8 && i <= 20 && i % 4 == 0)
            *out++ = '-';
        *out++ = (uint8_t) "0123456789abcdef"[bytes[uuid_byte_of_digit(i)] >> (i % 2 ? 0 : 4) & 15];
    }
    return out;
}

static uint8_t *write_ipv4(uint8_t *out, const uint8_t *bytes) {
    for (int i = 3; i > 0; i--)
        out = put_word(put_uint64(out, bytes[i]), ".");
    return put_uint64(out, bytes[0]);
}

static Status write_enum(const Type *type, const uint8_t *bytes, ScalarText *result) {
    int64_t number = load_signed(bytes, type->width);
    long index = type_find_label(type, number);
    if (index < 0)
        return FAIL(FAIL_FUNCTION, "%s has no value %" PRId64, type->name, number);
    result->text = type->labels[index].text;
    return OK;
}

Status scalar_write(const Type *type, Cursor *at, bool is_literal, ScalarText *result) {
    const uint8_t *bytes = cursor_take(at, type->width);
    uint8_t *out = result->room, *end;
    switch (type->kind) {
    case TYPE_STRING:
        result->text = cursor_string(at);
        return OK;
    case TYPE_FIXED_STRING:
        result->text = (Slice){bytes, type->width};
        return OK;
    case TYPE_ENUM:
        return write_enum(type, bytes, result);
    case TYPE_DATE:
    case TYPE_DATETIME:
    case TYPE_TIME:
        return time_write(type, bytes, is_literal, result);
    case TYPE_BOOL:
        end = put_word(out, *bytes ? "true" : "false");
        break;
    case TYPE_FLOAT:
        end = write_float(out, bytes, type->width);
        break;
    case TYPE_UUID:
        end = write_uuid(out, bytes);
        break;
    case TYPE_IPV4:
        end = write_ipv4(out, bytes);
        break;
    case TYPE_IPV6:
        end = out + strlen(inet_ntop(AF_INET6, bytes, (char *)out, sizeof result->room));
        break;
    default:
        end = put_scaled(out, bytes, type->width, type->is_signed, type->scale);
    }
    result->text = slice_between(out, end);
    return OK;
}
