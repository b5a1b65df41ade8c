/* Makes types from their parts. Each constructor applies ClickHouse's rules and spells the
 * canonical name and the binary encoding, so that the parsers only read. Failures are FAIL_USAGE.
 */
#pragma once

#include "chudf/base/buffer.h"
#include "chudf/types/type.h"

/* The first byte of a binary type encoding, for the types that take parameters. */
typedef enum TypeCode {
    CODE_NOTHING = 0x00,
    CODE_DATETIME = 0x11,
    CODE_DATETIME_ZONED = 0x12,
    CODE_DATETIME64 = 0x13,
    CODE_DATETIME64_ZONED = 0x14,
    CODE_FIXED_STRING = 0x16,
    CODE_ENUM8 = 0x17,
    CODE_ENUM16 = 0x18,
    CODE_DECIMAL32 = 0x19,
    CODE_DECIMAL64 = 0x1A,
    CODE_DECIMAL128 = 0x1B,
    CODE_DECIMAL256 = 0x1C,
    CODE_ARRAY = 0x1E,
    CODE_TUPLE = 0x1F,
    CODE_NAMED_TUPLE = 0x20,
    CODE_INTERVAL = 0x22,
    CODE_NULLABLE = 0x23,
    CODE_AGGREGATE_FUNCTION = 0x25,
    CODE_LOW_CARDINALITY = 0x26,
    CODE_MAP = 0x27,
    CODE_VARIANT = 0x2A,
    CODE_DYNAMIC = 0x2B,
    CODE_CUSTOM = 0x2C,
    CODE_SIMPLE_AGGREGATE = 0x2E,
    CODE_NESTED = 0x2F,
    CODE_JSON = 0x30,
    CODE_TIME64 = 0x34,
    CODE_QBIT = 0x36,
    CODE_QBIT_STRIDED = 0x37,
} TypeCode;

/* A list of Fields that owns their names. A zeroed one is empty. */
typedef struct FieldList {
    Field *items;
    size_t count;
} FieldList;

/* Takes ownership of `name`, which may be NULL. */
void field_list_add(FieldList *list, char *name, const Type *type);
void field_list_free(FieldList *list);

typedef struct LabelList {
    EnumLabel *items;
    size_t count;
} LabelList;

void label_list_add(LabelList *list, Slice text, int number);
void label_list_free(LabelList *list);

typedef struct JsonParts {
    size_t max_types;
    size_t max_paths;
    FieldList paths;
    FieldList skipped_paths;    /* Names only. */
    FieldList skipped_patterns; /* Names only. */
} JsonParts;

void json_parts_free(JsonParts *parts);

/* The types without parameters (UInt8, String, Point, IntervalDay), or NULL. */
const Type *type_named(Slice name);
const Type *type_with_code(uint8_t code);
const Type *type_interval(uint8_t unit);

/* The canonical name of each type without parameters, then NULL. */
const char *type_plain_name(size_t index);

/* `zone` may be empty. */
MUST_USE Status type_datetime(Slice zone, const Type **type);
MUST_USE Status type_datetime64(uint64_t scale, Slice zone, const Type **type);
MUST_USE Status type_time64(uint64_t scale, const Type **type);
MUST_USE Status type_decimal(uint64_t precision, uint64_t scale, const Type **type);
MUST_USE Status type_fixed_string(uint64_t size, const Type **type);
MUST_USE Status type_dynamic(uint64_t max_types, const Type **type);

/* A `width` of 0 picks the narrowest that fits. Sorts the labels. */
MUST_USE Status type_enum(size_t width, LabelList *labels, const Type **type);

MUST_USE Status type_nullable(const Type *inner, const Type **type);
MUST_USE Status type_low_cardinality(const Type *inner, const Type **type);
MUST_USE Status type_array(const Type *element, const Type **type);
MUST_USE Status type_map(const Type *key, const Type *value, const Type **type);
MUST_USE Status type_qbit(const Type *element, uint64_t dimension, uint64_t stride,
                          const Type **type);
MUST_USE Status type_tuple(const FieldList *fields, const Type **type);
MUST_USE Status type_nested(const FieldList *fields, const Type **type);

/* These two sort their parts as ClickHouse does. */
MUST_USE Status type_variant(FieldList *members, const Type **type);
MUST_USE Status type_json(JsonParts *parts, const Type **type);

/* `parameters` holds names only: the literals of the function's parameters. */
MUST_USE Status type_simple_aggregate(const char *function, const FieldList *parameters,
                                      const Type *inner, const Type **type);

MUST_USE Status refuse_aggregate_function(void);

/* A type's name and encoding, while a constructor spells them. */
typedef struct Spelling {
    Buffer name;
    Buffer encoding;
} Spelling;

/* Interns `draft` under the spelling, which it frees. */
MUST_USE Status spelling_finish(Spelling *spelling, Type draft, const Type **type);
