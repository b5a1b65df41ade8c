/* Variant, and the chudf.Tagged values that it shares with Dynamic. */
#include "chudf/values/families.h"

#include "chudf/types/parse.h"
#include "chudf/values/type_handle.h"

enum { CHANGED = 0, SAME = 4 }; /* Two of the scores of chudf._values.member_scores. */

static _Thread_local int trials; /* How many calls of try_member are under way. */

bool variant_is_trying(void) { return trials > 0; }

Status untag(PyObject *value, const Type **type, PyObject **inner) {
    *type = NULL;
    if (LIKELY(class_kind(value) != CLASS_TAGGED))
        return OK;
    OWNED name = attribute_of(value, "type");
    TRY(status_of(name));
    OWNED owner = NULL;
    Slice text;
    if (!PyUnicode_Check(name) || !text_bytes(name, &text, &owner))
        return REFUSE("the type of a Tagged is its name as text, not %s", value_summary(name));
    if (type_parse(text, type) != OK) {
        error_prepend("Tagged: ");
        return status_of(raise_status(FAIL_FUNCTION));
    }
    *inner = attribute_of(value, "value");
    return status_of(*inner);
}

PyObject *decode_member(Codec *holder, Codec *member, const Type *type, Cursor *at) {
    OWNED value = codec_decode(member, at);
    if (!value || !(holder->traits & TRAIT_TAGGED))
        return disown(&value);
    static PyObject *tagged_class;
    if (!tagged_class)
        tagged_class = python_import("chudf._values.tagged", "Tagged");
    return tagged_class
               ? PyObject_CallFunction(tagged_class, "NO", optional_text(type->name), value)
               : NULL;
}

static PyObject *decode_variant(Codec *codec, Cursor *at) {
    uint8_t index = cursor_byte(at);
    if (index == VARIANT_NULL)
        Py_RETURN_NONE;
    return decode_member(codec, codec->children[index], type_child(codec->type, index), at);
}

static Status encode_as(Codec *codec, size_t index, PyObject *value, Buffer *out) {
    buffer_put_byte(out, (uint8_t)index);
    return codec_encode(codec->children[index], value, out);
}

/* Whether the member holds every value of this class unchanged, so that no trial is needed. */
static bool is_sure_home(const Type *member, PyObject *value) {
    int64_t number;
    member = type_without_dictionary(member);
    switch (member->kind) {
    case TYPE_STRING:
        return PyUnicode_CheckExact(value);
    case TYPE_BOOL:
        return PyBool_Check(value);
    case TYPE_FLOAT:
        return member->width == 8 && PyFloat_CheckExact(value);
    case TYPE_INTEGER:
        return PyLong_CheckExact(value) && int_read_short(value, &number) &&
               integer_fits(member, number) &&
               strncmp(member->name, "Interval", strlen("Interval")) != 0;
    default:
        return false;
    }
}

/* Encodes the value as a member, reads it back, and tells how alike the two are. Gives -1 if the
 * value does not fit, and also after an exception that may not be discarded, which stays set. */
static int try_member(Codec *member, PyObject *value, Buffer *out) {
    size_t start = out->size;
    trials++;
    Status status = codec_encode(member, value, out);
    trials--;
    Cursor at = buffer_slice(out).data + start;
    OWNED stored = status == OK ? codec_decode(member, &at) : NULL;
    OWNED match_score = stored ? python_call("chudf._values.member_scores", "match_score", "(OON)",
                                             value, stored, type_to_object(member->type))
                               : NULL;
    out->size = start;
    if (match_score)
        return (int)PyLong_AsLong(match_score);
    return exception_discard() && status == OK ? CHANGED : -1;
}

static Status encode_by_trial(Codec *codec, PyObject *value, Buffer *out) {
    OWNED repeatable = PyIter_Check(value) ? items_of(codec, value) : Py_NewRef(value);
    TRY(status_of(repeatable));
    int best_likeness = -1;
    size_t best = 0;
    for (size_t i = 0; i < codec->child_count && best_likeness < SAME; i++) {
        int match_score = try_member(codec->children[i], repeatable, out);
        TRY(status_of(!PyErr_Occurred()));
        if (match_score > best_likeness) {
            best_likeness = match_score;
            best = i;
        }
    }
    return best_likeness < 0 ? does_not_fit(codec, value, NULL)
                             : encode_as(codec, best, repeatable, out);
}

static Status encode_variant(Codec *codec, PyObject *value, Buffer *out) {
    if (is_null(value)) {
        buffer_put_byte(out, VARIANT_NULL);
        return OK;
    }
    const Type *tag;
    OWNED inner = NULL;
    TRY(untag(value, &tag, &inner));
    for (size_t i = 0; i < codec->child_count; i++) {
        const Type *member = type_child(codec->type, i);
        if (tag ? member == tag : codec->child_count == 1 || is_sure_home(member, value))
            return encode_as(codec, i, tag ? inner : value, out);
    }
    return tag ? REFUSE("%.200s is no member of %.200s", tag->name, codec->type->name)
               : encode_by_trial(codec, value, out);
}

static Status prepare(Codec *codec, const Form *form) {
    codec->decode = decode_variant;
    codec->encode = encode_variant;
    return prepare_children(codec, form, lasting_traits(codec), lasting_traits(codec));
}

const CodecFamily VARIANT_CODECS = {sizeof(Codec), prepare, NULL};
