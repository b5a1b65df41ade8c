/* Constructors of the scalar types that take parameters. */
#include "chudf/base/scanner.h"
#include "chudf/base/table.h"
#include "chudf/types/construct.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_TIME_SCALE = 9,
    MAX_PRECISION = 76,
    MAX_FIXED_STRING = 0xFFFFFF,
    MAX_DYNAMIC_TYPES = 254
};

static Status check_range(const char *what, uint64_t value, uint64_t least, uint64_t most) {
    if (value >= least && value <= most)
        return OK;
    return FAIL(FAIL_USAGE, "%s must be from %" PRIu64 " to %" PRIu64 ", not %" PRIu64, what, least,
                most, value);
}

static Status finish_with_zone(Spelling *spelling, Type draft, Slice zone, const Type **type) {
    put_quoted(&spelling->name, zone, '\'');
    buffer_put_byte(&spelling->name, ')');
    buffer_put_string(&spelling->encoding, zone);
    char *name = slice_copy(zone);
    draft.zone = name;
    Status status = spelling_finish(spelling, draft, type);
    free(name);
    return status;
}

Status type_datetime(Slice zone, const Type **type) {
    *type = type_with_code(CODE_DATETIME);
    if (zone.size == 0)
        return OK;
    Spelling spelling = {0};
    buffer_put_text(&spelling.name, "DateTime(");
    buffer_put_byte(&spelling.encoding, CODE_DATETIME_ZONED);
    return finish_with_zone(&spelling, **type, zone, type);
}

Status type_datetime64(uint64_t scale, Slice zone, const Type **type) {
    TRY(check_range("the scale of DateTime64", scale, 0, MAX_TIME_SCALE));
    Spelling spelling = {0};
    buffer_printf(&spelling.name, "DateTime64(%d%s", (int)scale, zone.size ? ", " : ")");
    buffer_put_byte(&spelling.encoding, zone.size ? CODE_DATETIME64_ZONED : CODE_DATETIME64);
    buffer_put_byte(&spelling.encoding, (uint8_t)scale);
    Type draft = {.kind = TYPE_DATETIME, .width = 8, .is_signed = true, .scale = (int)scale};
    return zone.size ? finish_with_zone(&spelling, draft, zone, type)
                     : spelling_finish(&spelling, draft, type);
}

Status type_time64(uint64_t scale, const Type **type) {
    TRY(check_range("the scale of Time64", scale, 0, MAX_TIME_SCALE));
    Spelling spelling = {0};
    buffer_printf(&spelling.name, "Time64(%d)", (int)scale);
    buffer_append(&spelling.encoding, (uint8_t[]){CODE_TIME64, (uint8_t)scale}, 2);
    Type draft = {.kind = TYPE_TIME, .width = 8, .is_signed = true, .scale = (int)scale};
    return spelling_finish(&spelling, draft, type);
}

Status type_decimal(uint64_t precision, uint64_t scale, const Type **type) {
    TRY(check_range("the precision of Decimal", precision, 1, MAX_PRECISION));
    TRY(check_range("the scale of Decimal", scale, 0, precision));
    int doublings = (precision > 9) + (precision > 18) + (precision > 38);
    Spelling spelling = {0};
    buffer_printf(&spelling.name, "Decimal(%d, %d)", (int)precision, (int)scale);
    buffer_put_byte(&spelling.encoding, (uint8_t)(CODE_DECIMAL32 + doublings));
    buffer_append(&spelling.encoding, (uint8_t[]){(uint8_t)precision, (uint8_t)scale}, 2);
    Type draft = {.kind = TYPE_DECIMAL,
                  .width = (size_t)4 << doublings,
                  .is_signed = true,
                  .precision = (int)precision,
                  .scale = (int)scale};
    return spelling_finish(&spelling, draft, type);
}

Status type_fixed_string(uint64_t size, const Type **type) {
    TRY(check_range("the size of FixedString", size, 1, MAX_FIXED_STRING));
    Spelling spelling = {0};
    buffer_printf(&spelling.name, "FixedString(%" PRIu64 ")", size);
    buffer_put_byte(&spelling.encoding, CODE_FIXED_STRING);
    buffer_put_leb128(&spelling.encoding, size);
    return spelling_finish(&spelling, (Type){.kind = TYPE_FIXED_STRING, .width = size}, type);
}

Status type_dynamic(uint64_t max_types, const Type **type) {
    TRY(check_range("max_types", max_types, 0, MAX_DYNAMIC_TYPES));
    Spelling spelling = {0};
    buffer_put_text(&spelling.name, "Dynamic");
    if (max_types != DEFAULT_DYNAMIC_TYPES)
        buffer_printf(&spelling.name, "(max_types=%d)", (int)max_types);
    buffer_append(&spelling.encoding, (uint8_t[]){CODE_DYNAMIC, (uint8_t)max_types}, 2);
    return spelling_finish(&spelling, (Type){.kind = TYPE_DYNAMIC, .max_types = max_types}, type);
}

static int compare_labels(const void *a, const void *b) {
    return ((const EnumLabel *)a)->number - ((const EnumLabel *)b)->number;
}

static Status check_distinct(const LabelList *labels) {
    Table seen = {0};
    Status status = OK;
    for (size_t i = 0; status == OK && i < labels->count; i++) {
        EnumLabel *label = &labels->items[i];
        if (i > 0 && label[-1].number == label->number)
            status = FAIL(FAIL_USAGE, "the Enum has the number %d twice", label->number);
        else if (table_get(&seen, label->text))
            status =
                FAIL(FAIL_USAGE, "the Enum has the label '%.*s' twice", SLICE_ARGS(label->text));
        table_put(&seen, label->text, label);
    }
    table_free(&seen, NULL);
    return status;
}

Status type_enum(size_t width, LabelList *labels, const Type **type) {
    if (labels->count == 0)
        return FAIL(FAIL_USAGE, "an Enum needs at least one label");
    qsort(labels->items, labels->count, sizeof(EnumLabel), compare_labels);
    TRY(check_distinct(labels));
    int least = labels->items[0].number;
    int most = labels->items[labels->count - 1].number;
    if (width == 0)
        width = least >= INT8_MIN && most <= INT8_MAX ? 1 : 2;
    int bound = width == 1 ? INT8_MAX : INT16_MAX;
    if (least < -bound - 1 || most > bound)
        return FAIL(FAIL_USAGE, "%d does not fit Enum%zu", most > bound ? most : least, width * 8);

    Spelling spelling = {0};
    buffer_printf(&spelling.name, "Enum%zu(", width * 8);
    buffer_put_byte(&spelling.encoding, width == 1 ? CODE_ENUM8 : CODE_ENUM16);
    buffer_put_leb128(&spelling.encoding, labels->count);
    for (size_t i = 0; i < labels->count; i++) {
        const EnumLabel *label = &labels->items[i];
        put_quoted(&spelling.name, label->text, '\'');
        buffer_printf(&spelling.name, " = %d%s", label->number, i + 1 < labels->count ? ", " : ")");
        buffer_put_string(&spelling.encoding, label->text);
        buffer_put_integer(&spelling.encoding, (uint64_t)label->number, width);
    }
    Type draft = {.kind = TYPE_ENUM,
                  .width = width,
                  .is_signed = true,
                  .labels = labels->items,
                  .label_count = labels->count};
    return spelling_finish(&spelling, draft, type);
}
