/* Builds and frees the tree of converters. */
#include "chudf/values/families.h"

#include "chudf/base/memory.h"
#include "chudf/values/yql/lazy.h"

typedef Status (*Prepare)(Codec *codec, const Form *form);

static const Prepare FAMILIES[] = {
    [TYPE_NOTHING] = nothing_prepare,
    [TYPE_BOOL] = bool_prepare,
    [TYPE_INTEGER] = integer_prepare,
    [TYPE_FLOAT] = float_prepare,
    [TYPE_DECIMAL] = decimal_prepare,
    [TYPE_STRING] = string_prepare,
    [TYPE_FIXED_STRING] = string_prepare,
    [TYPE_DATE] = time_prepare,
    [TYPE_DATETIME] = time_prepare,
    [TYPE_TIME] = time_prepare,
    [TYPE_UUID] = identifier_prepare,
    [TYPE_IPV4] = identifier_prepare,
    [TYPE_IPV6] = identifier_prepare,
    [TYPE_ENUM] = enum_prepare,
    [TYPE_NULLABLE] = nullable_prepare,
    [TYPE_ARRAY] = array_prepare,
    [TYPE_QBIT] = array_prepare,
    [TYPE_TUPLE] = tuple_prepare,
    [TYPE_MAP] = map_prepare,
    [TYPE_VARIANT] = variant_prepare,
    [TYPE_DYNAMIC] = dynamic_prepare,
    [TYPE_JSON] = json_prepare,
};

static PyObject *child_form(const Form *form, size_t index) {
    bool given = form->children && (Py_ssize_t)index < PyTuple_GET_SIZE(form->children);
    return given ? PyTuple_GET_ITEM(form->children, (Py_ssize_t)index) : NULL;
}

static Codec *build(const Type *type, const Form *form, unsigned traits);

static Codec *build_lazy(const Type *type, const Form *form) {
    PyTypeObject *class = (PyTypeObject *)PyTuple_GET_ITEM(form->target, 0);
    Codec *eager = build(type, &(Form){.kind = "plain", .children = form->children},
                         class == &lazy_set_class ? TRAIT_HASHABLE : TRAIT_NONE);
    return eager ? lazy_codec_new(eager, class, PyTuple_GET_ITEM(form->target, 1)) : NULL;
}

static Codec *build(const Type *type, const Form *form, unsigned traits) {
    if (type->kind == TYPE_LOW_CARDINALITY)
        return codec_new(type_child(type, 0), child_form(form, 0), traits);
    if (form_is(form, "lazy"))
        return build_lazy(type, form);
    Codec *codec = NEW(Codec, 1);
    codec->type = type;
    codec->traits = traits | (form_is(form, "tagged") ? TRAIT_TAGGED : 0);
    if (FAMILIES[type->kind](codec, form) == OK)
        return codec;
    codec_free(codec);
    return NULL;
}

/* A form's `after` is the maker, and its `before` the helper. */
static PyObject *decode_adapted(Codec *codec, Cursor *at) {
    OWNED value = codec_decode(codec->children[0], at);
    return value && codec->maker != Py_None ? PyObject_CallOneArg(codec->maker, value)
                                            : disown(&value);
}

static PyObject *apply_before(Codec *codec, PyObject *value) {
    return codec->helper != Py_None ? PyObject_CallOneArg(codec->helper, value) : Py_NewRef(value);
}

static Status encode_adapted(Codec *codec, PyObject *value, Buffer *out) {
    OWNED adapted = apply_before(codec, value);
    return adapted ? codec_encode(codec->children[0], adapted, out) : FAIL_FUNCTION;
}

bool codec_is_adapted(const Codec *codec) { return codec->encode == encode_adapted; }

Status adapted_encode_into(Codec *codec, PyObject *value, Buffer *outs, size_t stride) {
    OWNED adapted = apply_before(codec, value);
    return adapted ? tuple_encode_into(codec->children[0], adapted, outs, stride) : FAIL_FUNCTION;
}

static Codec *adapt(Codec *inner, PyObject *after, PyObject *before) {
    Codec *codec = NEW(Codec, 1);
    *codec = (Codec){.decode = decode_adapted,
                     .encode = encode_adapted,
                     .type = inner->type,
                     .children = NEW(Codec *, 1),
                     .child_count = 1,
                     .maker = Py_NewRef(after),
                     .helper = Py_NewRef(before)};
    codec->children[0] = inner;
    return codec;
}

Codec *codec_new(const Type *type, PyObject *form, unsigned traits) {
    if (!form || form == Py_None)
        return build(type, &(Form){.kind = "plain"}, traits);
    OWNED kind = PyObject_GetAttrString(form, "kind");
    OWNED children = kind ? PyObject_GetAttrString(form, "children") : NULL;
    OWNED target = children ? PyObject_GetAttrString(form, "target") : NULL;
    OWNED names = target ? PyObject_GetAttrString(form, "names") : NULL;
    OWNED after = names ? PyObject_GetAttrString(form, "after") : NULL;
    OWNED before = after ? PyObject_GetAttrString(form, "before") : NULL;
    const char *kind_text = before ? PyUnicode_AsUTF8(kind) : NULL;
    if (!kind_text)
        return NULL;
    if (after == (PyObject *)&PySet_Type || after == (PyObject *)&PyFrozenSet_Type)
        traits |= TRAIT_HASHABLE;
    Codec *codec = build(type, &(Form){kind_text, children, target, names}, traits);
    return codec && (after != Py_None || before != Py_None) ? adapt(codec, after, before) : codec;
}

static void free_member(void *codec) { codec_free(codec); }

void codec_free(Codec *codec) {
    if (!codec)
        return;
    for (size_t i = 0; i < codec->child_count; i++)
        codec_free(codec->children[i]);
    for (size_t i = 0; i < codec->spare_count; i++)
        Py_XDECREF(codec->spares[i]);
    Py_XDECREF(codec->maker);
    Py_XDECREF(codec->helper);
    Py_XDECREF(codec->names);
    Py_XDECREF(codec->lookup);
    table_free(&codec->members, free_member);
    free((void *)codec->children);
    free((void *)codec->spares);
    free(codec);
}

Status prepare_children(Codec *codec, const Form *form, unsigned first_traits, unsigned traits) {
    /* One more, for JSON's dynamic paths. */
    codec->children = NEW(Codec *, codec->type->child_count + 1);
    for (size_t i = 0; i < codec->type->child_count; i++) {
        codec->children[i] =
            codec_new(type_child(codec->type, i), child_form(form, i), i ? traits : first_traits);
        if (!codec->children[i])
            return FAIL_FUNCTION;
        codec->child_count++;
    }
    return OK;
}

void prepare_spares(Codec *codec, size_t count) {
    codec->spares = NEW(PyObject *, count);
    codec->spare_count = count;
}

void raise_does_not_fit(const Codec *codec, PyObject *value, const char *reason) {
    error_set("%s does not fit %.200s%s%s", value_summary(value), codec->type->name,
              reason ? ": " : "", reason ? reason : "");
    raise_status(FAIL_FUNCTION);
}
