/* The types that take no parameters. */
#include "chudf/types/construct.h"

typedef struct Scalar {
    const char *name;
    TypeKind kind;
    uint8_t code;
    uint8_t width;
    bool is_signed;
} Scalar;

static const Scalar SCALARS[] = {
    {"Int64", TYPE_INTEGER, 0x0A, 8, true},      {"String", TYPE_STRING, 0x15, 0, false},
    {"Float64", TYPE_FLOAT, 0x0E, 8, true},      {"Bool", TYPE_BOOL, 0x2D, 1, false},
    {"Nothing", TYPE_NOTHING, 0x00, 0, false},   {"UInt8", TYPE_INTEGER, 0x01, 1, false},
    {"UInt16", TYPE_INTEGER, 0x02, 2, false},    {"UInt32", TYPE_INTEGER, 0x03, 4, false},
    {"UInt64", TYPE_INTEGER, 0x04, 8, false},    {"UInt128", TYPE_INTEGER, 0x05, 16, false},
    {"UInt256", TYPE_INTEGER, 0x06, 32, false},  {"Int8", TYPE_INTEGER, 0x07, 1, true},
    {"Int16", TYPE_INTEGER, 0x08, 2, true},      {"Int32", TYPE_INTEGER, 0x09, 4, true},
    {"Int128", TYPE_INTEGER, 0x0B, 16, true},    {"Int256", TYPE_INTEGER, 0x0C, 32, true},
    {"Float32", TYPE_FLOAT, 0x0D, 4, true},      {"BFloat16", TYPE_FLOAT, 0x31, 2, true},
    {"Date", TYPE_DATE, 0x0F, 2, false},         {"Date32", TYPE_DATE, 0x10, 4, true},
    {"DateTime", TYPE_DATETIME, 0x11, 4, false}, {"Time", TYPE_TIME, 0x32, 4, true},
    {"UUID", TYPE_UUID, 0x1D, 16, false},        {"IPv4", TYPE_IPV4, 0x28, 4, false},
    {"IPv6", TYPE_IPV6, 0x29, 16, false},
};

/* In the order of their unit codes. */
static const char *const INTERVALS[] = {
    "IntervalNanosecond", "IntervalMicrosecond", "IntervalMillisecond", "IntervalSecond",
    "IntervalMinute",     "IntervalHour",        "IntervalDay",         "IntervalWeek",
    "IntervalMonth",      "IntervalQuarter",     "IntervalYear",
};

/* In the order of Geometry's discriminators, where MultiPoint came last. */
static const struct {
    const char *name;
    const char *element; /* NULL for Point. */
} SHAPES[] = {
    {"LineString", "Point"},     {"MultiLineString", "LineString"},
    {"MultiPolygon", "Polygon"}, {"Point", NULL},
    {"Polygon", "Ring"},         {"Ring", "Point"},
    {"MultiPoint", "Point"},
};

static const Type *finish(Spelling *spelling, const char *name, Type draft) {
    const Type *type = NULL;
    buffer_put_text(&spelling->name, name);
    return spelling_finish(spelling, draft, &type) == OK ? type : NULL;
}

static const Type *make_scalar(const Scalar *scalar) {
    const Type *known = type_find_interned(slice_of(scalar->name));
    if (known)
        return known;
    Spelling spelling = {0};
    buffer_put_byte(&spelling.encoding, scalar->code);
    Type draft = {.kind = scalar->kind, .width = scalar->width, .is_signed = scalar->is_signed};
    return finish(&spelling, scalar->name, draft);
}

static const Type *make_custom(const char *name, TypeKind kind, const Field *children,
                               size_t count) {
    Spelling spelling = {0};
    buffer_put_byte(&spelling.encoding, CODE_CUSTOM);
    buffer_put_string(&spelling.encoding, slice_of(name));
    return finish(&spelling, name,
                  (Type){.kind = kind, .children = children, .child_count = count});
}

static const Type *make_shape(size_t index) {
    const char *element = SHAPES[index].element;
    Field child = {NULL, type_named(slice_of(element ? element : "Float64"))};
    if (element)
        return make_custom(SHAPES[index].name, TYPE_ARRAY, &child, 1);
    return make_custom(SHAPES[index].name, TYPE_TUPLE, (Field[]){child, child}, 2);
}

static const Type *make_geometry(void) {
    Field members[COUNT_OF(SHAPES)];
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++)
        members[i] = (Field){NULL, make_shape(i)};
    return make_custom("Geometry", TYPE_VARIANT, members, COUNT_OF(SHAPES));
}

const Type *type_interval(uint8_t unit) {
    if (unit >= COUNT_OF(INTERVALS))
        return NULL;
    Spelling spelling = {0};
    buffer_append(&spelling.encoding, (uint8_t[]){CODE_INTERVAL, unit}, 2);
    return finish(&spelling, INTERVALS[unit],
                  (Type){.kind = TYPE_INTEGER, .width = 8, .is_signed = true});
}

const Type *type_with_code(uint8_t code) {
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
        if (SCALARS[i].code == code)
            return make_scalar(&SCALARS[i]);
    return NULL;
}

const char *type_plain_name(size_t index) {
    if (index < COUNT_OF(SCALARS))
        return SCALARS[index].name;
    index -= COUNT_OF(SCALARS);
    if (index < COUNT_OF(INTERVALS))
        return INTERVALS[index];
    index -= COUNT_OF(INTERVALS);
    if (index < COUNT_OF(SHAPES))
        return SHAPES[index].name;
    return index == COUNT_OF(SHAPES) ? "Geometry" : NULL;
}

const Type *type_named(Slice name) {
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
        if (slice_is(name, SCALARS[i].name))
            return make_scalar(&SCALARS[i]);
    for (size_t i = 0; i < COUNT_OF(INTERVALS); i++)
        if (slice_is(name, INTERVALS[i]))
            return type_interval((uint8_t)i);
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++)
        if (slice_is(name, SHAPES[i].name))
            return make_shape(i);
    return slice_is(name, "Geometry") ? make_geometry() : NULL;
}
