#include "chudf/types/layout.h"

#include "chudf/base/limits.h"
#include "chudf/types/binary.h"
#include "chudf/types/construct.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Check {
    Reader *reader;
    size_t start; /* Of the outermost value, from the reader's mark. */
    size_t empty_elements;
} Check;

static Status check(Check *c, const Type *type, int depth);

static Status refuse_size(void) {
    return FAIL(FAIL_INPUT, "a value is larger than the limit of 1 GiB");
}

/* Refuses a count that cannot fit, before waiting for any of its bytes. */
static Status check_count(Check *c, uint64_t count, size_t min_size) {
    size_t used = reader_since_mark(c->reader) - c->start;
    size_t claimed;
    if (__builtin_mul_overflow(count, min_size, &claimed) || claimed > MAX_VALUE_BYTES)
        return FAIL(FAIL_INPUT, "a length of %" PRIu64 " elements is over the limit of 1 GiB",
                    count);
    if (used + claimed > MAX_VALUE_BYTES + LEB128_MAX_BYTES)
        return refuse_size();
    if (min_size > 0)
        return OK;
    if (count > MAX_EMPTY_ELEMENTS - c->empty_elements)
        return FAIL(FAIL_INPUT, "a value is over the limit of 2^24 elements that take no bytes");
    c->empty_elements += count;
    return OK;
}

static Status check_children(Check *c, const Type *type, int depth) {
    for (size_t i = 0; i < type->child_count; i++)
        TRY(check(c, type_child(type, i), depth + 1));
    return OK;
}

/* The size of each element of an Array, a QBit or a Map, or 0 if their sizes differ. */
static inline size_t element_width(const Type *type) {
    if (type->child_count == 1 && type_child(type, 0)->width)
        return type_child(type, 0)->width;
    size_t size = 0;
    for (size_t i = 0; i < type->child_count; i++) {
        const Type *child = type_child(type, i);
        size_t width = child->kind == TYPE_TUPLE ? element_width(child) : child->width;
        if (!width)
            return 0;
        size += width;
    }
    return size;
}

/* Array, QBit and Map: a count, then that many times each child. */
static Status check_repeated(Check *c, const Type *type, int depth) {
    const Type *first = type_child(type, 0);
    size_t min_size =
        first->min_size + (type->kind == TYPE_MAP ? type_child(type, 1)->min_size : 0);
    uint64_t count;
    TRY(reader_leb128(c->reader, &count));
    if (type->kind == TYPE_QBIT && count != type->dimension)
        return FAIL(FAIL_INPUT, "%" PRIu64 " elements for %s", count, type->name);
    TRY(check_count(c, count, min_size));
    if (element_width(type))
        return reader_skip(c->reader, count * min_size);
    /* Elements that take no bytes are all alike, so checking one checks them all. */
    for (uint64_t i = min_size || !count ? count : 1; i > 0; i--)
        TRY(check_children(c, type, depth));
    return OK;
}

static Status check_dynamic(Check *c, int depth) {
    const Type *held;
    TRY(type_read_binary(c->reader, &held));
    return held->kind == TYPE_NOTHING
               ? OK
               : check(c, held, held->kind == TYPE_DYNAMIC ? depth + 1 : depth);
}

static Status check_json(Check *c, const Type *type, int depth) {
    uint64_t count;
    TRY(reader_leb128(c->reader, &count));
    TRY(check_count(c, count, 1));
    for (uint64_t i = 0; i < count; i++) {
        Slice path;
        TRY(reader_string(c->reader, &path));
        const Field *typed = type_find_path(type, path);
        TRY(typed ? check(c, typed->type, depth + 1) : check_dynamic(c, depth + 1));
    }
    return OK;
}

static Status check_string(Check *c) {
    uint64_t size;
    TRY(reader_leb128(c->reader, &size));
    TRY(check_count(c, size, 1));
    return reader_skip(c->reader, size);
}

static Status check(Check *c, const Type *type, int depth) {
    if (UNLIKELY(depth > MAX_NESTING))
        return FAIL(FAIL_INPUT, "a value's nesting is over the limit of %d", MAX_NESTING);
    if (type->width)
        return reader_skip(c->reader, type->width);
    uint8_t byte;
    switch (type->kind) {
    case TYPE_STRING:
        return check_string(c);
    case TYPE_NULLABLE:
        TRY(reader_byte(c->reader, &byte));
        if (byte > 1)
            return FAIL(FAIL_INPUT, "a NULL flag is %d, not 0 or 1", byte);
        return byte ? OK : check_children(c, type, depth);
    case TYPE_LOW_CARDINALITY:
    case TYPE_TUPLE:
        return check_children(c, type, depth);
    case TYPE_ARRAY:
    case TYPE_QBIT:
    case TYPE_MAP:
        return check_repeated(c, type, depth);
    case TYPE_VARIANT:
        TRY(reader_byte(c->reader, &byte));
        if (byte != VARIANT_NULL && byte >= type->child_count)
            return FAIL(FAIL_INPUT, "%s has no member %d", type->name, byte);
        return byte == VARIANT_NULL ? OK : check(c, type_child(type, byte), depth + 1);
    case TYPE_DYNAMIC:
        return check_dynamic(c, depth);
    case TYPE_JSON:
        return check_json(c, type, depth);
    default:
        return OK;
    }
}

/* A short Array of numbers is the commonest compound, and is far from every limit. */
static bool skips_short_array(Reader *reader, const Type *type) {
    size_t width = array_item_width(type);
    if (!width || width > sizeof(uint64_t) || !reader_available(reader) || *reader->at >= 0x80)
        return false;
    size_t size = 1 + *reader->at * width;
    if (size > reader_available(reader))
        return false;
    reader->at += size;
    return true;
}

Status value_check_compound(Reader *reader, const Type *type) {
    if (skips_short_array(reader, type))
        return OK;
    Check c = {reader, reader_since_mark(reader), 0};
    TRY(check(&c, type, 0));
    return reader_since_mark(reader) - c.start > MAX_VALUE_BYTES + LEB128_MAX_BYTES ? refuse_size()
                                                                                    : OK;
}

Status value_check_part(Reader *reader, const Type *type, int depth, size_t *empty_elements) {
    Check c = {reader, reader_since_mark(reader), 0};
    TRY(check(&c, type, depth));
    *empty_elements += c.empty_elements;
    return OK;
}

static void skip_children(Cursor *at, const Type *type) {
    for (size_t i = 0; i < type->child_count; i++)
        value_take(at, type_child(type, i));
}

void value_skip_compound(Cursor *at, const Type *type) {
    uint64_t count, width;
    switch (type->kind) {
    case TYPE_NULLABLE:
        if (!cursor_byte(at))
            skip_children(at, type);
        break;
    case TYPE_LOW_CARDINALITY:
    case TYPE_TUPLE:
        skip_children(at, type);
        break;
    case TYPE_ARRAY:
    case TYPE_QBIT:
    case TYPE_MAP:
        count = cursor_leb128(at);
        width = element_width(type);
        if (width)
            *at += count * width;
        else
            for (; count > 0; count--)
                skip_children(at, type);
        break;
    case TYPE_VARIANT:
        count = cursor_byte(at);
        if (count != VARIANT_NULL)
            value_take(at, type_child(type, count));
        break;
    case TYPE_DYNAMIC:
        value_take(at, type_take_binary(at));
        break;
    case TYPE_JSON:
        for (count = cursor_leb128(at); count > 0; count--) {
            const Field *typed = type_find_path(type, cursor_string(at));
            value_take(at, typed ? typed->type : type_take_binary(at));
        }
        break;
    default:
        break;
    }
}

bool value_is_null(Cursor at, const Type *type) {
    switch (type_without_dictionary(type)->kind) {
    case TYPE_NULLABLE:
        return *at != 0;
    case TYPE_VARIANT:
        return *at == VARIANT_NULL;
    case TYPE_DYNAMIC:
        return *at == CODE_NOTHING;
    default:
        return type->kind == TYPE_NOTHING;
    }
}

void value_put_default(Buffer *out, const Type *type) {
    switch (type->kind) {
    case TYPE_ENUM:
        buffer_put_integer(out, (uint64_t)type->labels[0].number, type->width);
        break;
    case TYPE_NULLABLE:
        buffer_put_byte(out, 1);
        break;
    case TYPE_VARIANT:
        buffer_put_byte(out, VARIANT_NULL);
        break;
    case TYPE_QBIT:
        buffer_put_leb128(out, type->dimension);
        buffer_put_zeros(out, type->dimension * type_child(type, 0)->width);
        break;
    case TYPE_JSON:
    case TYPE_LOW_CARDINALITY:
    case TYPE_TUPLE:
        if (type->kind == TYPE_JSON)
            buffer_put_leb128(out, type->child_count);
        for (size_t i = 0; i < type->child_count; i++) {
            if (type->kind == TYPE_JSON)
                buffer_put_string(out, slice_of(type->children[i].name));
            value_put_default(out, type_child(type, i));
        }
        break;
    default:
        buffer_put_zeros(out, type->min_size);
    }
}
