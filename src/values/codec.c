/* Builds and frees the tree of converters. */
#include "chudf/values/families.h"

#include "chudf/base/memory.h"
#include "chudf/values/type_handle.h"
#include "chudf/values/yql/lazy.h"

/* LowCardinality does not show in RowBinary, so it takes the converter of its child. */
const CodecFamily TRANSPARENT_CODECS = {0};

#define FAMILY_OF(kind, name, family) [kind] = &family##_CODECS,
static const CodecFamily *const FAMILIES[] = {EACH_TYPE_KIND(FAMILY_OF)};

static Codec *build(const Type *type, const Form *form, unsigned traits);

static Codec *build_lazy(const Type *type, const Form *form) {
    PyTypeObject *class = (PyTypeObject *)PyTuple_GET_ITEM(form->target, 0);
    Codec *eager = build(type, &(Form){.kind = FORM_PLAIN, .children = form->children},
                         class == &lazy_set_class ? TRAIT_HASHABLE : TRAIT_NONE);
    return eager ? lazy_codec_new(eager, class, PyTuple_GET_ITEM(form->target, 1)) : NULL;
}

static Codec *build(const Type *type, const Form *form, unsigned traits) {
    const CodecFamily *family = FAMILIES[type->kind];
    if (family == &TRANSPARENT_CODECS)
        return codec_new(type_child(type, 0), form_child(form, 0), traits);
    if (form->kind == FORM_LAZY)
        return build_lazy(type, form);
    if (form->kind == FORM_COLUMNS)
        family = &COLUMNS_CODECS;
    Codec *codec = allocate(1, family->size);
    codec->type = type;
    codec->traits = traits | (form->kind == FORM_TAGGED ? TRAIT_TAGGED : 0);
    codec->release = family->release;
    if (family->prepare(codec, form) == OK)
        return codec;
    codec_free(codec);
    return NULL;
}

Codec *codec_new(const Type *type, PyObject *form_object, unsigned traits) {
    __attribute__((cleanup(form_release))) Form form;
    if (!form_read(form_object, &form))
        return NULL;
    if (form.after == (PyObject *)&PySet_Type || form.after == (PyObject *)&PyFrozenSet_Type)
        traits |= TRAIT_HASHABLE;
    Codec *codec = build(type, &form, traits);
    return codec && (form.after || form.before) ? adapted_codec_new(codec, &form) : codec;
}

Codec *codec_of_binding(PyObject *binding, unsigned traits) {
    OWNED handle = binding ? PyObject_GetAttrString(binding, "type") : NULL;
    const Type *type = handle ? type_from_object(handle) : NULL;
    OWNED form = type ? PyObject_GetAttrString(binding, "form") : NULL;
    return form ? codec_new(type, form, traits) : NULL;
}

void codec_free(Codec *codec) {
    if (!codec)
        return;
    if (codec->release)
        codec->release(codec);
    for (size_t i = 0; i < codec->child_count; i++)
        codec_free(codec->children[i]);
    free((void *)codec->children);
    free(codec);
}

Status prepare_children(Codec *codec, const Form *form, unsigned first_traits, unsigned traits) {
    /* JSON adds one more child, for its untyped paths. */
    codec->children = NEW(Codec *, codec->type->child_count + 1);
    for (size_t i = 0; i < codec->type->child_count; i++) {
        codec->children[i] =
            codec_new(type_child(codec->type, i), form_child(form, i), i ? traits : first_traits);
        if (!codec->children[i])
            return FAIL_FUNCTION;
        codec->child_count++;
    }
    return OK;
}

void raise_does_not_fit(const Codec *codec, PyObject *value, const char *reason) {
    error_set("%s does not fit %.200s%s%s", value_summary(value), codec->type->name,
              reason ? ": " : "", reason ? reason : "");
    raise_status(FAIL_FUNCTION);
}
