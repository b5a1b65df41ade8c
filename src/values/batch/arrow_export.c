/* From views to Arrow arrays, of the types that arrow_schema.c names. */
#include "chudf/values/batch/arrow.h"

#include "chudf/base/memory.h"
#include "chudf/values/batch/loans.h"

enum { VALIDITY = 0, VALUES = 1, MOST_BUFFERS = 3 };

/* Rows of a view. Those with a flag in `hidden` are inside a NULL, and their values mean nothing.
 */
typedef struct Rows {
    const ColumnView *view;
    size_t first;
    size_t count;
    const uint8_t *hidden;
    PyObject *block;
} Rows;

/* `private_data` is a Loan if the values are borrowed. All other buffers are the array's own. */
static void release_array(ArrowArray *array) {
    for (int64_t i = 0; i < array->n_children; i++) {
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
        free(array->children[i]);
    }
    if (array->private_data) {
        array->buffers[VALUES] = NULL;
        loan_return(array->private_data);
    }
    for (int i = 0; i < MOST_BUFFERS; i++)
        free((void *)array->buffers[i]);
    free((void *)array->buffers);
    free((void *)array->children);
    array->release = NULL;
}

static ArrowArray *new_array(void) {
    ArrowArray *array = NEW(ArrowArray, 1);
    *array = (ArrowArray){
        .n_buffers = 1, .buffers = NEW(const void *, MOST_BUFFERS), .release = release_array};
    return array;
}

static void add_children(ArrowArray *array, size_t count) {
    array->n_children = (int64_t)count;
    array->children = NEW(ArrowArray *, count);
    for (size_t i = 0; i < count; i++)
        array->children[i] = new_array();
}

static void *add_buffer(ArrowArray *array, size_t size) {
    void *buffer = reallocate(NULL, size + 1);
    array->buffers[array->n_buffers++] = buffer;
    return buffer;
}

static bool is_hidden(Rows rows, size_t row) { return rows.hidden && rows.hidden[row]; }

/* A bit for each byte, which is set where the byte is 0 or where it is not. */
static uint8_t *pack_bits(const uint8_t *bytes, size_t count, bool set_for_zero, size_t *zeros) {
    uint8_t *bits = NEW(uint8_t, count / 8 + 1);
    size_t found = 0;
    for (size_t i = 0; i < count; i += 8) {
        unsigned byte = 0;
        for (size_t bit = 0; bit < 8 && i + bit < count; bit++) {
            byte |= (unsigned)(bytes[i + bit] == 0) << bit;
            found += bytes[i + bit] == 0;
        }
        bits[i / 8] = (uint8_t)(set_for_zero ? byte : ~byte);
    }
    *zeros = found;
    return bits;
}

static Status check_size(size_t size) {
    if (size > INT32_MAX)
        return REFUSE("the column is over Arrow's limit of 2^31 bytes or elements; set batch_size");
    return OK;
}

static Status refuse_bytes(void) {
    PyErr_Clear();
    return REFUSE("Arrow's strings must be valid UTF-8; hint the column as list[bytes]");
}

/* Consumers trust this without a check of their own. */
static Status check_utf8(const uint8_t *text, const int32_t *offsets, size_t count) {
    size_t size = (size_t)offsets[count];
    uint64_t seen = 0;
    for (size_t i = 0; i + 8 <= size; i += 8)
        seen |= load_unsigned(text + i, 8);
    for (size_t i = size - size % 8; i < size; i++)
        seen |= text[i];
    if (!(seen & 0x8080808080808080))
        return OK;
    for (size_t row = 0; row < count; row++) /* No character may span two strings. */
        if ((size_t)offsets[row] < size && (text[offsets[row]] & 0xC0) == 0x80)
            return refuse_bytes();
    OWNED decoded = PyUnicode_DecodeUTF8((const char *)text, (Py_ssize_t)size, NULL);
    return decoded ? OK : refuse_bytes();
}

static Status export_strings(const Codec *codec, Rows rows, ArrowArray *array) {
    Slice values = view_flat_values(rows.view, rows.first, rows.count);
    TRY(check_size(values.size));
    int32_t *offsets = add_buffer(array, (rows.count + 1) * sizeof *offsets);
    uint8_t *text = add_buffer(array, values.size);
    size_t size = 0;
    offsets[0] = 0;
    for (size_t row = 0; row < rows.count; row++) {
        Slice value = view_string(rows.view, rows.first + row);
        slice_copy_to(text + size, value);
        size += is_hidden(rows, row) ? 0 : value.size;
        offsets[row + 1] = (int32_t)size;
    }
    return codec->traits & TRAIT_ANY_BYTES ? OK : check_utf8(text, offsets, rows.count);
}

static Status put_text(Codec *codec, Cursor at, Buffer *out) {
    OWNED value = codec_decode(codec, &at);
    OWNED text = value ? PyObject_Str(value) : NULL;
    TRY(status_of(text));
    Py_ssize_t size;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &size);
    if (!bytes)
        return refuse_bytes();
    buffer_append(out, bytes, (size_t)size);
    return check_size(out->size);
}

/* Enums, addresses, UUIDs and JSON are the text of their Python values. */
static Status export_texts(Codec *codec, Rows rows, ArrowArray *array) {
    int32_t *offsets = add_buffer(array, (rows.count + 1) * sizeof *offsets);
    Buffer text = {0};
    Status status = OK;
    offsets[0] = 0;
    for (size_t row = 0; status == OK && row < rows.count; row++) {
        if (!is_hidden(rows, row))
            status = put_text(codec, view_flat_values(rows.view, rows.first + row, 1).data, &text);
        offsets[row + 1] = (int32_t)text.size;
    }
    array->buffers[array->n_buffers++] = buffer_text(&text);
    return status;
}

/* Arrow's dates, times, decimals and floats may be wider or finer than the wire's. */
static Status export_widened(Rows rows, size_t width, int64_t factor, ArrowArray *array) {
    const Type *type = rows.view->type;
    uint8_t *to = add_buffer(array, rows.count * width);
    for (size_t row = 0; row < rows.count; row++, to += width) {
        const uint8_t *from = view_fixed(rows.view, rows.first + row);
        int64_t number = type->is_signed || type->kind == TYPE_DECIMAL
                             ? load_signed(from, type->width)
                             : (int64_t)load_unsigned(from, type->width);
        if (__builtin_mul_overflow(number, factor, &number) && !is_hidden(rows, row))
            return REFUSE("this %s is outside Arrow's range; hint a list of int", type->name);
        __int128_t wide = number;
        slice_copy_to(to, (Slice){(const uint8_t *)&wide, width});
    }
    return OK;
}

static Status export_fixed(Rows rows, ArrowArray *array) {
    const Type *type = rows.view->type;
    size_t width = type->width;
    int64_t factor = 1;
    if (type->kind == TYPE_DATETIME || type->kind == TYPE_TIME) {
        width = 8;
        factor = power_of_ten(arrow_scale_of(type) - type->scale);
    } else if (type->kind == TYPE_DECIMAL && width < 16) {
        width = 16;
    } else if (type->kind == TYPE_DATE) {
        width = 4;
    } else if (type->kind == TYPE_FLOAT && width == 2) { /* The upper half of a Float32. */
        width = 4;
        factor = 1 << 16;
    }
    if (width != type->width || factor != 1)
        return export_widened(rows, width, factor, array);
    Slice data = view_flat_values(rows.view, rows.first, rows.count);
    if (shared_block_can_lend(rows.block, data, width)) {
        array->private_data = loan_take(rows.block);
        array->buffers[array->n_buffers++] = data.data;
    } else {
        memcpy(add_buffer(array, data.size), data.data, data.size);
    }
    return OK;
}

static Status export_rows(Codec *codec, Rows rows, ArrowArray *array);

static Status export_children(Codec *codec, Rows rows, ArrowArray *array) {
    const ColumnView *parent = rows.view;
    array->length = (int64_t)rows.count;
    add_children(array, parent->child_count);
    for (size_t i = 0; i < parent->child_count; i++) {
        rows.view = &parent->children[i];
        TRY(export_rows(codec->children[i], rows, array->children[i]));
    }
    return OK;
}

static Status export_lists(Codec *codec, Rows rows, ArrowArray *array) {
    size_t start = view_start(rows.view, rows.first);
    Rows elements = {rows.view, start, view_start(rows.view, rows.first + rows.count) - start, NULL,
                     rows.block};
    TRY(check_size(elements.count));
    int32_t *offsets = add_buffer(array, (rows.count + 1) * sizeof *offsets);
    for (size_t row = 0; row <= rows.count; row++)
        offsets[row] = (int32_t)(view_start(rows.view, rows.first + row) - start);
    add_children(array, 1);
    if (rows.view->type->kind == TYPE_MAP)
        return export_children(codec, elements, array->children[0]);
    elements.view = rows.view->children;
    return export_rows(codec->children[0], elements, array->children[0]);
}

static Status export_nullable(Codec *codec, Rows rows, ArrowArray *array) {
    uint8_t *nulls = reallocate(NULL, rows.count + 1);
    for (size_t row = 0; row < rows.count; row++)
        nulls[row] = rows.view->data[rows.first + row] | is_hidden(rows, row);
    Rows values = {rows.view->children, rows.first, rows.count, nulls, rows.block};
    Status status = export_rows(codec->children[0], values, array);
    if (array->n_buffers > 0) {
        size_t present;
        array->buffers[VALIDITY] = pack_bits(nulls, rows.count, true, &present);
        array->null_count = (int64_t)(rows.count - present);
    }
    free(nulls);
    return status;
}

static Status export_rows(Codec *codec, Rows rows, ArrowArray *array) {
    array->length = (int64_t)rows.count;
    switch (rows.view->type->kind) {
    case TYPE_NOTHING:
        array->n_buffers = 0;
        array->null_count = array->length;
        return OK;
    case TYPE_BOOL:
        array->buffers[array->n_buffers++] =
            pack_bits(view_fixed(rows.view, rows.first), rows.count, false, &(size_t){0});
        return OK;
    case TYPE_STRING:
        return export_strings(codec, rows, array);
    case TYPE_INTEGER:
    case TYPE_FLOAT:
    case TYPE_DECIMAL:
    case TYPE_FIXED_STRING:
    case TYPE_DATE:
    case TYPE_DATETIME:
    case TYPE_TIME:
        return export_fixed(rows, array);
    case TYPE_ARRAY:
    case TYPE_QBIT:
    case TYPE_MAP:
        return export_lists(codec, rows, array);
    case TYPE_NULLABLE:
        return export_nullable(codec, rows, array);
    case TYPE_TUPLE:
        return export_children(codec, rows, array);
    default: /* A kind that Arrow lacks goes as text, which is also what its schema says. */
        return export_texts(codec, rows, array);
    }
}

static void destroy_capsule(PyObject *capsule) {
    ArrowArray *array = PyCapsule_GetPointer(capsule, "arrow_array");
    if (array->release)
        array->release(array);
    free(array);
}

PyObject *arrow_array_capsule(Codec *codec, const ColumnView *view, size_t first, size_t rows,
                              PyObject *block) {
    ArrowArray *array = new_array();
    OWNED capsule = PyCapsule_New(array, "arrow_array", destroy_capsule);
    Rows all = {view, first, rows, NULL, block};
    return capsule && export_rows(codec, all, array) == OK ? disown(&capsule) : NULL;
}
