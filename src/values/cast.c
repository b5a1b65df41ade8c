#include "chudf/values/families.h"

#include "chudf/base/memory.h"
#include "chudf/types/layout.h"
#include "chudf/values/cast.h"
#include "chudf/values/type_handle.h"

#include <inttypes.h>

struct Cast {
    Status (*run)(const Cast *cast, Cursor *at, Buffer *out);
    const Type *wire;
    const Type *declared;
    Cast **children; /* Never NULL themselves. */
    size_t child_count;
    size_t *positions;   /* Tuple: where each declared element lies on the wire. */
    Slice prefix;        /* What stands before a value that is put into a wrapper. */
    uint8_t member;      /* Holds a Variant's one-byte prefix. */
    PyObject *converter; /* From chudf._values.casts. */
};

Status cast_value(const Cast *cast, Cursor *at, Buffer *out) { return cast->run(cast, at, out); }

static Status run_copy(const Cast *cast, Cursor *at, Buffer *out) {
    buffer_put_slice(out, value_take(at, cast->wire));
    return OK;
}

static COLD Status refuse_value(const Cast *cast, Cursor start, const char *problem) {
    Codec *codec = codec_new(cast->wire, NULL, TRAIT_NONE);
    OWNED value = codec ? codec_decode(codec, &start) : NULL;
    codec_free(codec);
    PyErr_Clear();
    return FAIL(FAIL_INPUT, "%s (%.200s) %s %.200s", value ? value_summary(value) : "the value",
                cast->wire->name, problem, cast->declared->name);
}

static Status run_integer(const Cast *cast, Cursor *at, Buffer *out) {
    Cursor start = *at;
    int64_t value = take_integer(cast->wire, at);
    bool huge = !cast->wire->is_signed && value < 0;
    if (UNLIKELY(huge || !integer_fits(cast->declared, value)))
        return refuse_value(cast, start, "does not fit");
    buffer_put_integer(out, (uint64_t)value, cast->declared->width);
    return OK;
}

static Status run_to_float64(const Cast *cast, Cursor *at, Buffer *out) {
    double value = cast->wire->kind == TYPE_FLOAT ? take_float(at, cast->wire->width)
                                                  : (double)take_integer(cast->wire, at);
    buffer_append(out, &value, sizeof value);
    return OK;
}

static Status run_converter(const Cast *cast, Cursor *at, Buffer *out) {
    Slice value = value_take(at, cast->wire);
    OWNED result = PyObject_CallFunction(cast->converter, "y#", value.data, (Py_ssize_t)value.size);
    if (!result)
        return exception_to_status(NULL);
    if (!PyBytes_Check(result))
        return refuse_value(cast, value.data, PyUnicode_AsUTF8(result));
    buffer_append(out, PyBytes_AS_STRING(result), (size_t)PyBytes_GET_SIZE(result));
    return OK;
}

static Status run_nothing(const Cast *cast, Cursor *Py_UNUSED(at), Buffer *out) {
    if (!type_holds_null(cast->declared)) {
        error_set("NULL does not fit %.200s", cast->declared->name);
        error_hint("declare it Nullable, or replace NULL with ifNull");
        return FAIL_INPUT;
    }
    value_put_default(out, cast->declared);
    return OK;
}

static Status run_from_nullable(const Cast *cast, Cursor *at, Buffer *out) {
    return cursor_byte(at) ? run_nothing(cast, at, out) : cast_value(cast->children[0], at, out);
}

static Status run_wrap(const Cast *cast, Cursor *at, Buffer *out) {
    buffer_put_slice(out, cast->prefix);
    return cast_value(cast->children[0], at, out);
}

static Status run_repeated(const Cast *cast, Cursor *at, Buffer *out) {
    uint64_t count = cursor_leb128(at);
    if (cast->declared->kind == TYPE_QBIT && count != cast->declared->dimension)
        return FAIL(FAIL_INPUT, "%" PRIu64 " elements do not fit %s", count, cast->declared->name);
    buffer_put_leb128(out, count);
    for (; count > 0; count--)
        for (size_t i = 0; i < cast->child_count; i++)
            TRY(cast_value(cast->children[i], at, out));
    return OK;
}

static Status run_tuple(const Cast *cast, Cursor *at, Buffer *out) {
    Cursor start = *at;
    size_t next = 0;
    for (size_t i = 0; i < cast->child_count; i++, next++) {
        if (cast->positions[i] < next) {
            *at = start;
            next = 0;
        }
        for (; next < cast->positions[i]; next++)
            value_take(at, type_child(cast->wire, next));
        TRY(cast_value(cast->children[i], at, out));
    }
    for (; next < cast->wire->child_count; next++)
        value_take(at, type_child(cast->wire, next));
    return OK;
}

static Status plan(const Type *wire, const Type *declared, Cast **result);

static Status add_child(Cast *cast, const Type *wire, const Type *declared) {
    cast->children = reallocate((void *)cast->children, (cast->child_count + 1) * sizeof(Cast *));
    return plan(wire, declared, &cast->children[cast->child_count++]);
}

static Status refuse_types(const Cast *cast) {
    return FAIL(FAIL_INPUT, "%.200s does not convert to %.200s", cast->wire->name,
                cast->declared->name);
}

static Status plan_tuple(Cast *cast) {
    const Type *wire = cast->wire;
    const Type *declared = cast->declared;
    bool by_name = type_has_field_names(wire) && type_has_field_names(declared);
    if (!by_name && wire->child_count != declared->child_count)
        return refuse_types(cast);
    cast->run = run_tuple;
    cast->positions = NEW(size_t, declared->child_count);
    for (size_t i = 0; i < declared->child_count; i++) {
        const char *name = declared->children[i].name;
        size_t position = by_name ? 0 : i;
        while (by_name && position < wire->child_count &&
               strcmp(wire->children[position].name, name) != 0)
            position++;
        if (position == wire->child_count)
            return FAIL(FAIL_INPUT, "%.200s lacks the field %s", wire->name, name);
        cast->positions[i] = position;
        TRY(add_child(cast, type_child(wire, position), type_child(declared, i)));
    }
    return OK;
}

static Status plan_wrap(Cast *cast, const Type *inner, Slice prefix) {
    cast->run = run_wrap;
    cast->prefix = prefix;
    return add_child(cast, cast->wire, inner);
}

static Status plan_variant(Cast *cast) {
    const Type *declared = cast->declared;
    for (size_t i = 0; i < declared->child_count; i++) {
        if (type_without_dictionary(type_child(declared, i)) == cast->wire ||
            (declared->child_count == 1 && cast->wire->kind != TYPE_VARIANT)) {
            cast->member = (uint8_t)i;
            return plan_wrap(cast, type_child(declared, i), (Slice){&cast->member, 1});
        }
    }
    return refuse_types(cast);
}

static bool is_interval(const Type *type) { return type->encoding.data[0] == CODE_INTERVAL; }

/* Whether two types of one kind hold the same value in the same bytes. */
static bool is_same_layout(const Type *wire, const Type *declared) {
    bool same =
        wire->kind == declared->kind && wire->width == declared->width &&
        wire->is_signed == declared->is_signed && wire->scale == declared->scale &&
        wire->precision <= declared->precision && wire->child_count == declared->child_count &&
        wire->dimension == declared->dimension && wire->label_count == declared->label_count &&
        !(is_interval(wire) && is_interval(declared));
    for (size_t i = 0; same && i < wire->label_count; i++)
        same = wire->labels[i].number == declared->labels[i].number &&
               slice_equals(wire->labels[i].text, declared->labels[i].text);
    for (size_t i = 0; same && i < wire->child_count; i++) {
        const Field *ours = &wire->children[i];
        const Field *theirs = &declared->children[i];
        const Type *from = type_without_dictionary(ours->type);
        const Type *to = type_without_dictionary(theirs->type);
        same = (!ours->name || !theirs->name || strcmp(ours->name, theirs->name) == 0) &&
               (from == to || (wire->kind != TYPE_VARIANT && is_same_layout(from, to)));
    }
    return same;
}

static Status plan_scalar(Cast *cast) {
    const Type *wire = cast->wire;
    const Type *declared = cast->declared;
    bool from_integer = wire->kind == TYPE_INTEGER && wire->width <= 8;
    if (from_integer && declared->kind == TYPE_INTEGER && declared->width <= 8 &&
        !(is_interval(wire) && is_interval(declared))) {
        cast->run = run_integer;
        return OK;
    }
    if ((from_integer || wire->kind == TYPE_FLOAT) && wire->width <= 4 &&
        declared->kind == TYPE_FLOAT && declared->width == 8) {
        cast->run = run_to_float64;
        return OK;
    }
    cast->run = run_converter;
    cast->converter = python_call("chudf._values.casts", "converter", "(NN)", type_to_object(wire),
                                  type_to_object(declared));
    if (!cast->converter)
        return exception_to_status(NULL);
    return cast->converter == Py_None ? refuse_types(cast) : OK;
}

static bool is_sequence(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_QBIT;
}

static Status plan(const Type *wire, const Type *declared, Cast **result) {
    wire = type_without_dictionary(wire);
    declared = type_without_dictionary(declared);
    Cast *cast = *result = NEW(Cast, 1);
    *cast = (Cast){.run = run_copy, .wire = wire, .declared = declared};
    if (wire == declared || is_same_layout(wire, declared))
        return OK;
    if (wire->kind == TYPE_NOTHING) {
        cast->run = run_nothing;
        return OK;
    }
    if (wire->kind == TYPE_NULLABLE) {
        cast->run = run_from_nullable;
        return add_child(cast, type_child(wire, 0), declared);
    }
    if (declared->kind == TYPE_NULLABLE)
        return plan_wrap(cast, type_child(declared, 0), (Slice){(const uint8_t *)"", 1});
    if (declared->kind == TYPE_VARIANT)
        return plan_variant(cast);
    if (declared->kind == TYPE_DYNAMIC && wire->kind != TYPE_VARIANT)
        return plan_wrap(cast, wire, wire->encoding);
    if (wire->kind == TYPE_TUPLE && declared->kind == TYPE_TUPLE)
        return plan_tuple(cast);
    if ((is_sequence(wire) && is_sequence(declared)) ||
        (wire->kind == TYPE_MAP && declared->kind == TYPE_MAP)) {
        cast->run = run_repeated;
        for (size_t i = 0; i < wire->child_count; i++)
            TRY(add_child(cast, type_child(wire, i), type_child(declared, i)));
        return OK;
    }
    return plan_scalar(cast);
}

Status cast_new(const Type *wire, const Type *declared, Cast **cast) {
    Status status = plan(wire, declared, cast);
    if (status != OK || (*cast)->run == run_copy) {
        cast_free(*cast);
        *cast = NULL;
    }
    return status;
}

void cast_free(Cast *cast) {
    if (!cast)
        return;
    for (size_t i = 0; i < cast->child_count; i++)
        cast_free(cast->children[i]);
    Py_XDECREF(cast->converter);
    free((void *)cast->children);
    free(cast->positions);
    free(cast);
}
