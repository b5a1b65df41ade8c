/* Arrow's numbers, dates and times, for the fixed-width types that hold them exactly. */
#include "chudf/values/batch/arrow.h"

#include "chudf/values/batch/blanks.h"

#include <math.h>

/* How the values of a format lie. A width of 0 is a format that is left to the converters. */
typedef struct Storage {
    TypeKind kind;
    size_t width;
    bool is_signed;
    int scale;
} Storage;

static Storage storage_of(const char *format, const Type *wanted) {
    static const char INTEGERS[] = "cCsSiIlL";
    const char *integer = format[0] && !format[1] ? strchr(INTEGERS, format[0]) : NULL;
    if (integer)
        return (Storage){TYPE_INTEGER, (size_t)1 << (integer - INTEGERS) / 2,
                         (integer - INTEGERS) % 2 == 0, 0};
    if (strcmp(format, "f") == 0 || strcmp(format, "g") == 0)
        return (Storage){TYPE_FLOAT, format[0] == 'f' ? 4 : 8, false, 0};
    if (strncmp(format, "w:", 2) == 0)
        return (Storage){TYPE_FIXED_STRING, strtoul(format + 2, NULL, 10), false, 0};
    if (strcmp(format, "tdD") == 0)
        return (Storage){TYPE_DATE, 4, true, 0};
    const char *unit = strlen(format) > 2 ? strchr(ARROW_TIME_UNITS, format[2]) : NULL;
    int scale = unit ? 3 * (4 - (int)strlen(unit)) : 0;
    if (unit && strncmp(format, "tD", 2) == 0)
        return (Storage){TYPE_TIME, 8, true, scale};
    /* A timestamp without a zone is a wall clock in the zone of the type. */
    bool is_utc = !wanted->zone || strcmp(wanted->zone, "UTC") == 0;
    if (unit && strncmp(format, "ts", 2) == 0 && (is_utc || strlen(format) > strlen("tss:")))
        return (Storage){TYPE_DATETIME, 8, true, scale};
    return (Storage){0};
}

static bool is_null_at(ArrowRange range, size_t row) { return range.nulls && range.nulls[row]; }

static ALWAYS_INLINE __int128_t integer_at(const uint8_t *data, Storage from, size_t row) {
    const uint8_t *bytes = data + row * from.width;
    return from.is_signed ? (__int128_t)load_signed(bytes, from.width)
                          : (__int128_t)load_unsigned(bytes, from.width);
}

static bool convert_integers(ArrowRange range, const uint8_t *data, Storage from,
                             ColumnBuilder *out) {
    const Type *type = out->type;
    int64_t factor = power_of_ten(type->scale - from.scale);
    int64_t divisor = power_of_ten(from.scale - type->scale);
    __int128_t count = (__int128_t)1 << 8 * type->width, least = type->is_signed ? -count / 2 : 0;
    for (size_t row = 0; row < range.rows; row++) {
        __int128_t number = is_null_at(range, row) ? 0 : integer_at(data, from, row) * factor;
        if (divisor > 1 && (int64_t)number % divisor != 0)
            return false;
        if (divisor > 1)
            number = (int64_t)number / divisor;
        if (number < least || number >= least + count)
            return false;
        buffer_put_integer(&out->data, (uint64_t)number, type->width);
    }
    out->rows += range.rows;
    return true;
}

static double real_at(const uint8_t *data, Storage from, size_t row) {
    float narrow;
    double wide;
    if (from.kind == TYPE_INTEGER)
        return from.is_signed ? (double)(int64_t)integer_at(data, from, row)
                              : (double)(uint64_t)integer_at(data, from, row);
    if (from.width == sizeof narrow) {
        memcpy(&narrow, data + row * sizeof narrow, sizeof narrow);
        return narrow;
    }
    memcpy(&wide, data + row * sizeof wide, sizeof wide);
    return wide;
}

static bool convert_reals(ArrowRange range, const uint8_t *data, Storage from, size_t width,
                          uint8_t *to) {
    for (size_t row = 0; row < range.rows; row++, to += width) {
        double wide = is_null_at(range, row) ? 0 : real_at(data, from, row);
        float narrow = (float)wide;
        if (width == sizeof wide)
            memcpy(to, &wide, sizeof wide);
        else if (isinf(narrow) && !isinf(wide))
            return false;
        else
            memcpy(to, &narrow, sizeof narrow);
    }
    return true;
}

static bool import_bits(ArrowRange range, ColumnBuilder *out) {
    if (out->type->kind != TYPE_BOOL && out->type->kind != TYPE_INTEGER)
        return false;
    uint8_t *to = memset(builder_extend(out, range.rows), 0, range.rows * out->width);
    for (size_t row = 0; row < range.rows; row++)
        to[row * out->width] =
            arrow_bit(range.array->buffers[1], range.first + row) && !is_null_at(range, row);
    return true;
}

bool arrow_import_fixed(ArrowRange range, ColumnBuilder *out) {
    if (strcmp(range.schema->format, "b") == 0)
        return import_bits(range, out);
    const Type *type = out->type;
    Storage from = storage_of(range.schema->format, type);
    bool is_real = type->kind == TYPE_FLOAT && type->width > 2;
    if (!from.width || (from.kind != type->kind && !(is_real && from.kind == TYPE_INTEGER)))
        return false;
    const uint8_t *data = (const uint8_t *)range.array->buffers[1] + range.first * from.width;
    bool is_counted = type->kind != TYPE_FLOAT && type->kind != TYPE_FIXED_STRING;
    if (from.kind == type->kind && from.width == type->width && from.scale == type->scale &&
        (!is_counted || from.is_signed == type->is_signed)) {
        uint8_t *to = memcpy(builder_extend(out, range.rows), data, range.rows * type->width);
        if (range.nulls)
            blank_nulls(to, range.nulls, range.rows, type->width, 0);
        return true;
    }
    if (is_real)
        return convert_reals(range, data, from, type->width, builder_extend(out, range.rows));
    return is_counted && type->width <= 8 && convert_integers(range, data, from, out);
}
