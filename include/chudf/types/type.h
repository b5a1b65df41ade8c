/* ClickHouse's types as an immutable tree.
 *
 * Types are interned: two with the same canonical name are the same pointer, and they last as
 * long as the process. Geo types, Nested, Interval* and SimpleAggregateFunction have their own
 * `name` and the `kind` of the type that they stand for. */
#pragma once

#include "chudf/base/error.h"
#include "chudf/base/slice.h"

/* Every kind, with its name in Python and its family. Kinds of one family share their converters.
 * The tables of other layers are made from this list. A float of width 2 is BFloat16. */
#define EACH_TYPE_KIND(X)                                                                          \
    X(TYPE_NOTHING, "nothing", NOTHING)                                                            \
    X(TYPE_BOOL, "bool", BOOL)                                                                     \
    X(TYPE_INTEGER, "integer", INTEGER)                                                            \
    X(TYPE_FLOAT, "float", FLOAT)                                                                  \
    X(TYPE_DECIMAL, "decimal", DECIMAL)                                                            \
    X(TYPE_STRING, "string", STRING)                                                               \
    X(TYPE_FIXED_STRING, "fixed_string", STRING)                                                   \
    X(TYPE_DATE, "date", TIME)                                                                     \
    X(TYPE_DATETIME, "datetime", TIME)                                                             \
    X(TYPE_TIME, "time", TIME)                                                                     \
    X(TYPE_UUID, "uuid", IDENTIFIER)                                                               \
    X(TYPE_IPV4, "ipv4", IDENTIFIER)                                                               \
    X(TYPE_IPV6, "ipv6", IDENTIFIER)                                                               \
    X(TYPE_ENUM, "enum", ENUM)                                                                     \
    X(TYPE_NULLABLE, "nullable", NULLABLE)                                                         \
    X(TYPE_LOW_CARDINALITY, "low_cardinality", TRANSPARENT)                                        \
    X(TYPE_ARRAY, "array", ARRAY)                                                                  \
    X(TYPE_QBIT, "qbit", ARRAY)                                                                    \
    X(TYPE_TUPLE, "tuple", TUPLE)                                                                  \
    X(TYPE_MAP, "map", MAP)                                                                        \
    X(TYPE_VARIANT, "variant", VARIANT)                                                            \
    X(TYPE_DYNAMIC, "dynamic", DYNAMIC)                                                            \
    X(TYPE_JSON, "json", JSON)

#define KIND_CONSTANT(kind, name, family) kind,
typedef enum TypeKind { EACH_TYPE_KIND(KIND_CONSTANT) } TypeKind;
#undef KIND_CONSTANT

enum {
    VARIANT_NULL = 255,
    DEFAULT_DYNAMIC_TYPES = 32,
    DEFAULT_DYNAMIC_PATHS = 1024,
};

typedef struct Type Type;

/* A column, an argument, a tuple's element or a JSON type's typed path. */
typedef struct Field {
    const char *name; /* NULL where there is none. */
    const Type *type;
} Field;

typedef struct EnumLabel {
    Slice text;
    int number;
} EnumLabel;

struct Type {
    TypeKind kind;
    const char *name; /* Canonical, as ClickHouse writes it in a header. */
    Slice encoding;   /* The binary type encoding, which Dynamic values carry. */
    size_t width;     /* The bytes of a fixed-width scalar. 0 for every other type. */
    size_t min_size;  /* The fewest bytes that a RowBinary value takes. */
    int depth;        /* Containers around the innermost scalar. */
    bool is_signed;   /* Of the integer that holds a number, date, time or enum. */
    int precision;    /* Decimal. */
    int scale;        /* Decimal, DateTime64, Time64: digits after the point. */
    const char *zone; /* DateTime, DateTime64; NULL if it names none. */
    size_t dimension; /* QBit. */
    size_t stride;    /* QBit: dimensions per group of bit planes. */
    size_t max_types; /* Dynamic, JSON. */
    size_t max_paths; /* JSON. */

    /* One for Nullable, LowCardinality, Array and QBit; key and value for Map; a Tuple's elements;
     * a Variant's members by discriminator; JSON's typed paths, sorted. */
    const Field *children;
    size_t child_count;

    const EnumLabel *labels; /* Sorted by number. */
    const EnumLabel *labels_by_text;
    size_t label_count;
};

static inline const Type *type_child(const Type *type, size_t index) {
    return type->children[index].type;
}

/* The type without a top-level LowCardinality, which RowBinary does not show. */
static inline const Type *type_without_dictionary(const Type *type) {
    return type->kind == TYPE_LOW_CARDINALITY ? type_child(type, 0) : type;
}

/* The type without a top-level LowCardinality or Nullable. */
static inline const Type *type_without_null(const Type *type) {
    type = type_without_dictionary(type);
    return type->kind == TYPE_NULLABLE ? type_child(type, 0) : type;
}

static inline bool type_has_field_names(const Type *type) {
    return type->kind == TYPE_TUPLE && type->child_count > 0 && type->children[0].name;
}

static inline bool type_has_members(const Type *type) {
    return type->kind == TYPE_VARIANT || type->kind == TYPE_DYNAMIC;
}

/* Whether NULL is one of the type's values. */
bool type_holds_null(const Type *type);

/* Whether ClickHouse allows Nullable(type). Tuples, which need a setting, count as allowed. */
bool type_fits_in_nullable(const Type *type);

/* The index in `labels`, or -1. */
long type_find_label(const Type *type, int64_t number);

/* These two give NULL if there is none. The digits must be as ClickHouse writes the number. */
const EnumLabel *type_find_label_by_text(const Type *type, Slice text);
const EnumLabel *type_find_label_by_digits(const Type *type, Slice digits);

/* A JSON type's typed path, or NULL. */
const Field *type_find_path(const Type *type, Slice path);

/* Returns the one Type with the draft's name, copying all that the draft points to if it is new.
 * Fills in `depth`, `min_size` and `labels_by_text`. */
MUST_USE Status type_intern(const Type *draft, const Type **type);

const Type *type_find_interned(Slice name);

/* Frees every type. For fuzzers and leak checks; no Type may be in use. */
void type_forget_all(void);
