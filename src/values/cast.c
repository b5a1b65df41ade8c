#include "chudf/values/families.h"

#include "chudf/base/memory.h"
#include "chudf/types/binary.h"
#include "chudf/types/layout.h"
#include "chudf/values/cast.h"
#include "chudf/values/exact_decimal.h"
#include "chudf/values/type_handle.h"

#include <float.h>
#include <inttypes.h>

typedef Status (*Run)(Cast *cast, Cursor *at, Buffer *out);

struct Cast {
    Run run;
    const Type *wire;
    const Type *declared;
    Cast **children; /* Never NULL themselves. Dynamic has one for each type seen so far. */
    size_t child_count;
    size_t *positions;   /* Tuple: where each declared element lies on the wire. */
    Slice prefix;        /* What stands before a value that is put into a wrapper. */
    uint8_t member;      /* Holds a Variant's one-byte prefix. */
    PyObject *converter; /* From chudf._values.casts. */
};

Status cast_value(Cast *cast, Cursor *at, Buffer *out) { return cast->run(cast, at, out); }

static Status run_copy(Cast *cast, Cursor *at, Buffer *out) {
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

static Status run_integer(Cast *cast, Cursor *at, Buffer *out) {
    Cursor start = *at;
    int64_t value = take_integer(cast->wire, at);
    bool huge = !cast->wire->is_signed && value < 0;
    if (UNLIKELY(huge || !integer_fits(cast->declared, value)))
        return refuse_value(cast, start, "does not fit");
    buffer_put_integer(out, (uint64_t)value, cast->declared->width);
    return OK;
}

static const char INEXACT[] = "does not convert exactly to";

static Status run_widen_float(Cast *cast, Cursor *at, Buffer *out) {
    double value = take_float(at, cast->wire->width);
    buffer_append(out, &value, sizeof value);
    return OK;
}

static Status run_integer_to_float64(Cast *cast, Cursor *at, Buffer *out) {
    Cursor start = *at;
    int64_t number = take_integer(cast->wire, at);
    bool is_negative = cast->wire->is_signed && number < 0;
    uint64_t size = is_negative ? 0 - (uint64_t)number : (uint64_t)number;
    if (UNLIKELY(size && size >> __builtin_ctzll(size) >> DBL_MANT_DIG))
        return refuse_value(cast, start, INEXACT);
    double value = is_negative ? -(double)size : (double)size;
    buffer_append(out, &value, sizeof value);
    return OK;
}

static Status run_integer_to_bool(Cast *cast, Cursor *at, Buffer *out) {
    Cursor start = *at;
    uint64_t number = (uint64_t)take_integer(cast->wire, at);
    if (UNLIKELY(number > 1))
        return refuse_value(cast, start, INEXACT);
    buffer_put_byte(out, (uint8_t)number);
    return OK;
}

/* Between two dates, two moments or two times. */
static Status run_rescale(Cast *cast, Cursor *at, Buffer *out) {
    Cursor start = *at;
    int64_t ticks = take_integer(cast->wire, at);
    bool is_exact = true;
    for (int scale = cast->wire->scale; is_exact && scale < cast->declared->scale; scale++)
        is_exact = !__builtin_mul_overflow(ticks, 10, &ticks);
    for (int scale = cast->wire->scale; is_exact && scale > cast->declared->scale; scale--) {
        is_exact = ticks % 10 == 0;
        ticks /= 10;
    }
    if (UNLIKELY(!is_exact || !integer_fits(cast->declared, ticks)))
        return refuse_value(cast, start, INEXACT);
    buffer_put_integer(out, (uint64_t)ticks, cast->declared->width);
    return OK;
}

static Status run_to_decimal(Cast *cast, Cursor *at, Buffer *out) {
    Cursor start = *at;
    const Type *declared = cast->declared;
    DecimalFit fit = exact_decimal(cast->wire, at, declared, buffer_extend(out, declared->width));
    if (LIKELY(fit == DECIMAL_EXACT))
        return OK;
    Status status = refuse_value(cast, start, fit == DECIMAL_TOO_LARGE ? "does not fit" : INEXACT);
    if (fit == DECIMAL_ROUNDED)
        error_hint("round it in the query, as in round(value, %d)", declared->scale);
    else
        error_hint("pass a number with at most %d digits before the point",
                   declared->precision - declared->scale);
    return status;
}

static Status run_converter(Cast *cast, Cursor *at, Buffer *out) {
    Slice value = value_take(at, cast->wire);
    OWNED result = PyObject_CallFunction(cast->converter, "y#", value.data, (Py_ssize_t)value.size);
    if (!result)
        return exception_to_status(NULL);
    if (!PyBytes_Check(result))
        return refuse_value(cast, value.data, PyUnicode_AsUTF8(result));
    buffer_append(out, PyBytes_AS_STRING(result), (size_t)PyBytes_GET_SIZE(result));
    return OK;
}

static Status run_nothing(Cast *cast, Cursor *Py_UNUSED(at), Buffer *out) {
    if (!type_holds_null(cast->declared)) {
        error_set("NULL does not fit %.200s", cast->declared->name);
        error_hint("declare it Nullable, or replace NULL with ifNull");
        return FAIL_INPUT;
    }
    value_put_default(out, cast->declared);
    return OK;
}

static Status run_from_nullable(Cast *cast, Cursor *at, Buffer *out) {
    return cursor_byte(at) ? run_nothing(cast, at, out) : cast_value(cast->children[0], at, out);
}

static Status run_wrap(Cast *cast, Cursor *at, Buffer *out) {
    buffer_put_slice(out, cast->prefix);
    return cast_value(cast->children[0], at, out);
}

static Status run_repeated(Cast *cast, Cursor *at, Buffer *out) {
    uint64_t count = cursor_leb128(at);
    if (cast->declared->kind == TYPE_QBIT && count != cast->declared->dimension)
        return FAIL(FAIL_INPUT, "%" PRIu64 " elements do not fit %s", count, cast->declared->name);
    buffer_put_leb128(out, count);
    for (; count > 0; count--)
        for (size_t i = 0; i < cast->child_count; i++)
            TRY(cast_value(cast->children[i], at, out));
    return OK;
}

static Status fail_in_field(const Cast *cast, size_t index, Status status) {
    const char *name = cast->declared->children[index].name;
    if (status == FAIL_INPUT && name)
        error_prepend("field %s: ", name);
    return status;
}

static Status run_tuple(Cast *cast, Cursor *at, Buffer *out) {
    Cursor start = *at;
    size_t next = 0;
    for (size_t i = 0; i < cast->child_count; i++, next++) {
        if (cast->positions[i] < next) {
            *at = start;
            next = 0;
        }
        for (; next < cast->positions[i]; next++)
            value_take(at, type_child(cast->wire, next));
        TRY(fail_in_field(cast, i, cast_value(cast->children[i], at, out)));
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

static Status run_from_dynamic(Cast *cast, Cursor *at, Buffer *out) {
    const Type *held = type_without_dictionary(type_take_binary(at));
    size_t index = 0;
    while (index < cast->child_count && cast->children[index]->wire != held)
        index++;
    Status status = index < cast->child_count ? OK : add_child(cast, held, cast->declared);
    if (status == OK)
        return cast_value(cast->children[index], at, out);
    cast_free(cast->children[--cast->child_count]);
    return status;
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
        if (position == wire->child_count) {
            error_set("%.200s lacks the field %s", wire->name, name);
            error_hint("pass a tuple without names, in the order of %.200s, as in (t.a, t.b)",
                       declared->name);
            return FAIL_INPUT;
        }
        cast->positions[i] = position;
        TRY(fail_in_field(cast, i,
                          add_child(cast, type_child(wire, position), type_child(declared, i))));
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

/* NULL for the rarer pairs, which Python converts. */
static Run scalar_run(const Type *wire, const Type *declared) {
    bool from_integer = wire->kind == TYPE_INTEGER && wire->width <= 8;
    bool to_float64 = declared->kind == TYPE_FLOAT && declared->width == 8;
    if (from_integer && declared->kind == TYPE_INTEGER && declared->width <= 8)
        return is_interval(wire) && is_interval(declared) ? NULL : run_integer;
    if (is_interval(wire))
        return NULL;
    if (declared->kind == TYPE_DECIMAL && exact_decimal_takes(wire))
        return run_to_decimal;
    if (from_integer && declared->kind == TYPE_BOOL)
        return run_integer_to_bool;
    if (to_float64 && (from_integer || wire->kind == TYPE_FLOAT))
        return from_integer ? run_integer_to_float64 : run_widen_float;
    bool is_time =
        wire->kind == TYPE_DATE || wire->kind == TYPE_DATETIME || wire->kind == TYPE_TIME;
    return is_time && wire->kind == declared->kind ? run_rescale : NULL;
}

static Status plan_scalar(Cast *cast) {
    const Type *wire = cast->wire;
    const Type *declared = cast->declared;
    cast->run = scalar_run(wire, declared);
    if (cast->run)
        return OK;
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
    if (wire->kind == TYPE_DYNAMIC) {
        cast->run = run_from_dynamic;
        return OK;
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
