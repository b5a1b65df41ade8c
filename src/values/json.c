/* JSON, which lies on the wire as dotted paths and their values.
 * Its converter has a child for each typed path, and then a Dynamic for all the other paths. */
#include "chudf/values/families.h"

#include "chudf/base/limits.h"
#include "chudf/base/memory.h"
#include "chudf/base/table.h"
#include "chudf/types/binary.h"
#include "chudf/types/construct.h"
#include "chudf/types/layout.h"

typedef struct Entry {
    Slice path;
    Cursor value;
    Codec *codec;
} Entry;

static Codec *codec_at(const Codec *codec, Slice path) {
    const Field *typed = type_find_path(codec->type, path);
    return codec
        ->children[typed ? (size_t)(typed - codec->type->children) : codec->type->child_count];
}

static int compare_entries(const void *a, const void *b) {
    return slice_compare(((const Entry *)a)->path, ((const Entry *)b)->path);
}

typedef bool (*AddEntry)(PyObject *target, PyObject *branches, Slice path, PyObject *value);

/* In sorted order, because the wire's order changes with the format and the run. */
static bool decode_entries(Codec *codec, Cursor *at, AddEntry add, PyObject *target) {
    size_t count = cursor_leb128(at);
    Entry *entries = NEW(Entry, count);
    for (size_t i = 0; i < count; i++) {
        entries[i].path = cursor_string(at);
        entries[i].codec = codec_at(codec, entries[i].path);
        entries[i].value = value_take(at, entries[i].codec->type).data;
    }
    qsort(entries, count, sizeof(Entry), compare_entries);
    OWNED branches = PyDict_New();
    bool succeeded = branches != NULL;
    for (size_t i = 0; succeeded && i < count; i++) {
        OWNED value = codec_decode(entries[i].codec, &entries[i].value);
        if (!value)
            error_path_prepend(".%.*s", SLICE_ARGS(entries[i].path));
        succeeded = value && add(target, branches, entries[i].path, value);
    }
    free(entries);
    return succeeded;
}

static bool refuse_shape(const char *problem, Slice path) {
    error_set("the JSON path %.*s %s, which a dict cannot hold", SLICE_ARGS(path), problem);
    error_hint("hint it as str to get its text");
    raise_status(FAIL_FUNCTION);
    return false;
}

/* `branches` maps a path to the dict that was made for it here. A look-up in `root` would not do,
 * as it could find a dict that is the value of a Map. */
static bool add_nested(PyObject *root, PyObject *branches, Slice path, PyObject *value, int depth) {
    if (depth > MAX_NESTING)
        return refuse_shape("is nested over the limit of 100", path);
    PyObject *parent = root;
    Slice name = path;
    const uint8_t *dot = memrchr(path.data, '.', path.size);
    if (dot) {
        Slice prefix = {path.data, (size_t)(dot - path.data)};
        name = (Slice){dot + 1, path.size - prefix.size - 1};
        OWNED key = text_from_bytes(prefix);
        parent = key ? PyDict_GetItemWithError(branches, key) : NULL;
        if (!parent) {
            OWNED branch = PyErr_Occurred() ? NULL : PyDict_New();
            if (!branch || !add_nested(root, branches, prefix, branch, depth + 1) ||
                PyDict_SetItem(branches, key, branch) < 0)
                return false;
            parent = branch;
        }
    }
    OWNED key = text_from_bytes(name);
    Py_ssize_t size = PyDict_GET_SIZE(parent);
    if (!key || !PyDict_SetDefault(parent, key, value))
        return false;
    return PyDict_GET_SIZE(parent) > size ||
           refuse_shape("has both a value and paths below it", path);
}

static bool add_to_dict(PyObject *root, PyObject *branches, Slice path, PyObject *value) {
    return add_nested(root, branches, path, value, 1);
}

static bool add_to_list(PyObject *list, PyObject *Py_UNUSED(branches), Slice path,
                        PyObject *value) {
    OWNED pair = Py_BuildValue("(NO)", text_from_bytes(path), value);
    return pair && PyList_Append(list, pair) == 0;
}

static PyObject *decode_dict(Codec *codec, Cursor *at) {
    OWNED dict = PyDict_New();
    return dict && decode_entries(codec, at, add_to_dict, dict) ? disown(&dict) : NULL;
}

static PyObject *decode_paths(Codec *codec, Cursor *at) {
    OWNED paths = python_call("chudf._values.json_text", "Paths", "()");
    return paths && decode_entries(codec, at, add_to_list, paths) ? disown(&paths) : NULL;
}

static PyObject *decode_text(Codec *codec, Cursor *at) {
    OWNED paths = decode_paths(codec, at);
    return paths ? python_call("chudf._values.json_text", "write", "(O)", paths) : NULL;
}

typedef struct Flattening {
    Codec *codec;
    Buffer *out;
    size_t start;
    Buffer path;
    Table written;
} Flattening;

static bool is_mapping(PyObject *value) {
    return PyDict_Check(value) ||
           (Py_TYPE(value)->tp_flags & Py_TPFLAGS_HEAPTYPE && has_attribute(value, "items"));
}

/* The mapping that a value stands for, or None. */
static PyObject *object_in(PyObject *value) {
    ClassKind kind = class_kind(value);
    bool may_be_named_tuple = PyTuple_Check(value) && !PyTuple_CheckExact(value);
    if (UNLIKELY(is_wrapping_kind(kind) || is_record_kind(kind) || may_be_named_tuple))
        return named_items(value);
    return Py_NewRef(is_mapping(value) ? value : Py_None);
}

static Status flatten(Flattening *f, PyObject *mapping);

static Status flatten_value(Flattening *f, PyObject *value) {
    Slice path = buffer_slice(&f->path);
    if (!type_find_path(f->codec->type, path)) {
        /* ClickHouse stores neither a null nor an empty object. */
        if (is_null(value))
            return OK;
        OWNED object = object_in(value);
        TRY(status_of(object));
        if (object != Py_None) {
            buffer_put_byte(&f->path, '.');
            TRY(nesting_enter(1));
            Status status = flatten(f, object);
            nesting_leave(1);
            return status;
        }
    }
    if (table_get(&f->written, path))
        return REFUSE("the JSON path %.*s is given twice", SLICE_ARGS(path));
    table_put(&f->written, path, f);
    buffer_put_string(f->out, path);
    Status status = codec_encode(codec_at(f->codec, path), value, f->out);
    if (status != OK)
        error_path_prepend(".%.*s", SLICE_ARGS(path));
    return status;
}

static Status flatten(Flattening *f, PyObject *mapping) {
    OWNED items = PyMapping_Items(mapping);
    TRY(status_of(items));
    size_t prefix = f->path.size;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(items); i++) {
        PyObject *key, *value;
        OWNED owner = NULL;
        Slice name;
        TRY(status_of(PyArg_ParseTuple(PyList_GET_ITEM(items, i), "OO", &key, &value)));
        if (!PyUnicode_Check(key) || !text_bytes(key, &name, &owner))
            return REFUSE("the keys of a JSON object are text, unlike %s", value_summary(key));
        f->path.size = prefix;
        buffer_put_slice(&f->path, name);
        TRY(flatten_value(f, value));
        TRY(check_result_size(f->out, f->start));
    }
    return OK;
}

static Status encode_json(Codec *codec, PyObject *value, Buffer *out) {
    if (UNLIKELY(is_wrapping_kind(class_kind(value))))
        return unwrap_or_refuse(codec, value, out);
    bool is_text = PyUnicode_Check(value) || PyBytes_Check(value);
    OWNED mapping =
        is_text ? python_call("chudf._values.json_text", "parse", "(O)", value) : object_in(value);
    TRY(status_of(mapping));
    if (mapping == Py_None)
        return does_not_fit(codec, value, "return a dict, or JSON text");
    size_t start = out->size;
    Flattening f = {.codec = codec, .out = out, .start = start};
    TRY(nesting_enter(1));
    Status status = flatten(&f, mapping);
    nesting_leave(1);
    size_t count = f.written.count;
    for (size_t i = 0; i < codec->type->child_count; i++) {
        const Field *typed = &codec->type->children[i];
        if (!table_get(&f.written, slice_of(typed->name))) {
            buffer_put_string(out, slice_of(typed->name));
            value_put_default(out, typed->type);
            count++;
        }
    }
    buffer_insert_leb128(out, start, count);
    buffer_free(&f.path);
    table_free(&f.written, NULL);
    return status;
}

static Status prepare(Codec *codec, const Form *form) {
    const Type *type = codec->type;
    bool as_text = form->kind == FORM_TEXT || codec->traits & TRAIT_HASHABLE;
    codec->encode = encode_json;
    codec->decode = codec->traits & TRAIT_JSON_PATHS ? decode_paths
                    : as_text                        ? decode_text
                                                     : decode_dict;
    unsigned traits = codec->decode == decode_dict ? lasting_traits(codec) : TRAIT_JSON_PATHS;
    TRY(prepare_children(codec, form, traits, traits));

    /* ClickHouse gives the objects inside arrays these smaller limits. */
    const Type *dynamic, *nested;
    JsonParts limits = {.max_types = type->max_types / 2, .max_paths = type->max_paths / 4};
    if (type_dynamic(type->max_types, &dynamic) != OK || type_json(&limits, &nested) != OK)
        return status_of(raise_status(FAIL_FUNCTION));
    Codec *others = codec_new(dynamic, NULL, traits);
    TRY(status_of(others));
    codec->children[codec->child_count++] = others;
    OWNED object_type = optional_text(nested->name);
    TRY(status_of(object_type));
    dynamic_put_in_json(others, object_type);
    return OK;
}

const CodecFamily JSON_CODECS = {sizeof(Codec), prepare, NULL};
