/* Array and QBit. */
#include "chudf/values/families.h"

#include "chudf/base/memory.h"

enum { SPARE_NUMBERS = 2048 };

typedef struct ArrayCodec {
    Codec base;
    PyObject *from_buffer;    /* The target of a buffer form. */
    PyObject *spare_list;     /* The last row's list of numbers, to reuse. */
    PyObject **spare_numbers; /* One for each of its first SPARE_NUMBERS positions, or NULL. */
} ArrayCodec;

static bool decode_items(Codec *element, Cursor *at, PyObject **items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        items[i] = codec_decode(element, at);
        if (UNLIKELY(!items[i])) {
            error_path_prepend("[%zu]", i);
            return false;
        }
    }
    return true;
}

/* A converter may run Python code, which could find the list through the collector while its slots
 * are still NULL. So the collector does not track the list until it is full. */
static PyObject *fill(PyObject *sequence, Codec *element, Cursor *at, size_t count) {
    if (!sequence || count == 0)
        return sequence;
    PyObject_GC_UnTrack(sequence);
    bool filled = decode_items(element, at, PySequence_Fast_ITEMS(sequence), count);
    PyObject_GC_Track(sequence);
    if (!filled)
        Py_CLEAR(sequence);
    return sequence;
}

PyObject *codec_decode_list(Codec *codec, Cursor *at, size_t count) {
    return fill(PyList_New((Py_ssize_t)count), codec, at, count);
}

static PyObject *decode_list(Codec *codec, Cursor *at) {
    size_t count = cursor_leb128(at);
    return codec_decode_list(codec->children[0], at, count);
}

static PyObject *decode_tuple(Codec *codec, Cursor *at) {
    size_t count = cursor_leb128(at);
    return fill(PyTuple_New((Py_ssize_t)count), codec->children[0], at, count);
}

static PyObject *decode_numbers(Codec *codec, Cursor *at) {
    ArrayCodec *self = (ArrayCodec *)codec;
    size_t count = cursor_leb128(at);
    Codec *element = codec->children[0];
    if (UNLIKELY(count > SPARE_NUMBERS))
        return codec_decode_list(element, at, count);
    if (UNLIKELY(!list_resize_spare(self->spare_list, (Py_ssize_t)count))) {
        Py_XSETREF(self->spare_list, PyList_New((Py_ssize_t)count));
        if (!self->spare_list)
            return NULL;
    }
    PyObject *list = self->spare_list;
    PyObject **items = list_items(list);
    bool filled = element->type->kind == TYPE_INTEGER
                      ? integers_decode(element->type, self->spare_numbers, at, items, count)
                      : floats_decode(element->type, self->spare_numbers, at, items, count);
    if (LIKELY(filled))
        return Py_NewRef(list);
    Py_CLEAR(self->spare_list);
    return NULL;
}

static PyObject *decode_buffer(Codec *codec, Cursor *at) {
    ArrayCodec *self = (ArrayCodec *)codec;
    size_t size = cursor_leb128(at) * codec->children[0]->type->width;
    OWNED bytes =
        PyByteArray_FromStringAndSize((const char *)cursor_take(at, size), (Py_ssize_t)size);
    return bytes ? PyObject_CallOneArg(self->from_buffer, bytes) : NULL;
}

/* The limit on a value's size applies to an Array, but not to the items of a whole batch. */
static ALWAYS_INLINE Status encode_items(Codec *codec, PyObject *items, Buffer *out,
                                         bool is_one_value) {
    size_t first = out->size;
    Py_ssize_t count = PySequence_Fast_GET_SIZE(items);
    for (Py_ssize_t i = 0; i < count; i++) {
        if (UNLIKELY(PySequence_Fast_GET_SIZE(items) != count))
            return REFUSE("the list changed while it was being encoded");
        size_t start = out->size;
        OWNED item = Py_NewRef(PySequence_Fast_GET_ITEM(items, i));
        if (UNLIKELY(codec_encode(codec, item, out) != OK)) {
            out->size = start;
            error_path_prepend("[%zd]", i);
            return FAIL_FUNCTION;
        }
        if (is_one_value)
            TRY(check_result_size(out, first));
    }
    return OK;
}

Status codec_encode_items(Codec *codec, PyObject *items, Buffer *out) {
    return encode_items(codec, items, out, false);
}

/* Refuses a count that cannot fit, before anything is made of its items. */
static Status check_count(const Type *type, size_t count) {
    size_t item_size = type->kind == TYPE_VARIANT ? 1 : type_child(type, 0)->min_size;
    if (type->kind == TYPE_MAP)
        item_size += type_child(type, 1)->min_size;
    size_t size;
    if (UNLIKELY(__builtin_mul_overflow(count, item_size, &size) || size > MAX_VALUE_BYTES))
        return REFUSE("%zu elements are over the limit of 1 GiB", count);
    if (UNLIKELY(item_size == 0 && count > MAX_EMPTY_ELEMENTS))
        return REFUSE("the value is over the limit of 2^24 elements that take no bytes");
    return OK;
}

static Status put_count(Codec *codec, size_t count, Buffer *out) {
    TRY(check_count(codec->type, count));
    if (UNLIKELY(codec->type->kind == TYPE_QBIT && count != codec->type->dimension))
        return REFUSE("%zu elements do not fit %s", count, codec->type->name);
    buffer_put_leb128(out, count);
    return OK;
}

/* Whether a buffer's elements have exactly the wire's layout. */
static bool has_layout_of(const Py_buffer *view, const Type *type) {
    const char *code = view->format + (view->format[0] && strchr("@=<", view->format[0]));
    const char *codes = type->kind == TYPE_FLOAT     ? "fd"
                        : type->kind == TYPE_BOOL    ? "?"
                        : type->kind != TYPE_INTEGER ? ""
                        : type->is_signed            ? "bhilq"
                                                     : "BHILQ";
    return (size_t)view->itemsize == type->width && code[0] && !code[1] && strchr(codes, code[0]);
}

static Status check_iterable(const Codec *codec, PyObject *iterable) {
    if (PyIter_Check(iterable) && variant_is_trying())
        return does_not_fit(codec, iterable, "inside a Variant, return a list");
    if (PyUnicode_Check(iterable) || (!Py_TYPE(iterable)->tp_iter && !PySequence_Check(iterable)))
        return does_not_fit(codec, iterable, NULL);
    /* A NumPy array without dimensions has no length. */
    if (class_kind(iterable) == CLASS_NUMPY_ARRAY && PyObject_Length(iterable) < 0)
        return does_not_fit(codec, iterable, NULL);
    Py_ssize_t count = PyObject_LengthHint(iterable, 0);
    return count < 0 ? FAIL_FUNCTION : check_count(codec->type, (size_t)count);
}

PyObject *items_of(const Codec *codec, PyObject *iterable) {
    return check_iterable(codec, iterable) == OK ? PySequence_List(iterable) : NULL;
}

/* Item by item, so that an endless generator meets the limit. */
static Status encode_iterable(Codec *codec, PyObject *iterable, Buffer *out) {
    TRY(check_iterable(codec, iterable));
    OWNED iterator = PyObject_GetIter(iterable);
    TRY(status_of(iterator));
    size_t start = out->size;
    size_t count = 0;
    for (;; count++) {
        OWNED item = PyIter_Next(iterator);
        if (!item)
            break;
        if (codec_encode(codec->children[0], item, out) != OK) {
            error_path_prepend("[%zu]", count);
            return FAIL_FUNCTION;
        }
        TRY(check_count(codec->type, count + 1));
        TRY(check_result_size(out, start));
    }
    TRY(status_of(!PyErr_Occurred()));
    buffer_insert_leb128(out, start, count);
    return OK;
}

/* `*items` stays NULL if the buffer was copied whole. */
static Status encode_buffer(Codec *codec, PyObject *value, Buffer *out, PyObject **items) {
    /* A masked array's buffer shows what the mask hides. */
    bool masked = Py_TYPE(value)->tp_flags & Py_TPFLAGS_HEAPTYPE && has_attribute(value, "mask");
    Py_buffer view;
    if (masked || PyObject_GetBuffer(value, &view, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        *items = items_of(codec, value);
        return status_of(*items);
    }
    Status status;
    if (view.ndim == 0) {
        status = does_not_fit(codec, value, NULL);
    } else if (check_count(codec->type, (size_t)view.shape[0]) != OK) {
        status = FAIL_FUNCTION;
    } else if (view.ndim == 1 && has_layout_of(&view, codec->children[0]->type)) {
        status = put_count(codec, (size_t)view.shape[0], out);
        if (status == OK)
            status = status_of(PyBuffer_ToContiguous(buffer_extend(out, (size_t)view.len), &view,
                                                     view.len, 'C') == 0);
    } else {
        /* tolist gives Python's own numbers, which convert far faster than NumPy's. It
         * would drop the names of a structure, whose format is T{...}. */
        bool flat = view.ndim == 1 && view.format[0] != 'T';
        OWNED to_list = flat ? optional_attribute(value, "tolist") : NULL;
        OWNED plain = to_list ? PyObject_CallNoArgs(to_list) : Py_NewRef(value);
        *items = plain ? items_of(codec, plain) : NULL;
        status = status_of(*items);
    }
    PyBuffer_Release(&view);
    return status;
}

static Status encode_array(Codec *codec, PyObject *value, Buffer *out) {
    OWNED items = NULL;
    if (LIKELY(PyList_CheckExact(value) || PyTuple_CheckExact(value))) {
        items = Py_NewRef(value);
    } else if (!has_true_items(value)) {
        return unwrap_or_refuse(codec, value, out);
    } else if (PyObject_CheckBuffer(value)) {
        TRY(encode_buffer(codec, value, out, &items));
        if (!items)
            return OK;
    } else if (codec->type->kind == TYPE_ARRAY) {
        return encode_iterable(codec, value, out);
    } else {
        items = items_of(codec, value);
        TRY(status_of(items));
    }
    TRY(put_count(codec, (size_t)PySequence_Fast_GET_SIZE(items), out));
    return encode_items(codec->children[0], items, out, true);
}

static Status prepare(Codec *codec, const Form *form) {
    ArrayCodec *self = (ArrayCodec *)codec;
    TRY(prepare_children(codec, form, lasting_traits(codec), 0));
    const Codec *element = codec->children[0];
    TypeKind kind = element->type->kind;
    /* A number's converter has a child only if a form wraps it, which the fast path would skip. */
    bool plain_numbers = (kind == TYPE_INTEGER || kind == TYPE_FLOAT) &&
                         element->type->width <= 8 && !element->child_count;
    codec->encode = encode_array;
    if (form->kind == FORM_BUFFER) {
        codec->decode = decode_buffer;
        self->from_buffer = Py_NewRef(form->target);
    } else if (form->kind == FORM_TUPLE || codec->traits & TRAIT_HASHABLE) {
        codec->decode = decode_tuple;
    } else if (plain_numbers && codec->traits & TRAIT_SHORT_LIVED) {
        codec->decode = decode_numbers;
        self->spare_numbers = NEW(PyObject *, SPARE_NUMBERS);
    } else {
        codec->decode = decode_list;
    }
    return OK;
}

static void release(Codec *codec) {
    ArrayCodec *self = (ArrayCodec *)codec;
    for (size_t i = 0; self->spare_numbers && i < SPARE_NUMBERS; i++)
        Py_XDECREF(self->spare_numbers[i]);
    free((void *)self->spare_numbers);
    Py_XDECREF(self->from_buffer);
    Py_XDECREF(self->spare_list);
}

const CodecFamily ARRAY_CODECS = {sizeof(ArrayCodec), prepare, release};
