#include "chudf/values/families.h"

#include "chudf/values/type_handle.h"

const char *const CLASS_KIND_NAMES[] = {
    [CLASS_ORDINARY] = "ordinary",       [CLASS_NUMPY_BOOL] = "numpy_bool",
    [CLASS_DATACLASS] = "dataclass",     [CLASS_MODEL] = "model",
    [CLASS_TAGGED] = "tagged",           [CLASS_MISSING] = "missing",
    [CLASS_NUMPY_ARRAY] = "numpy_array", [CLASS_WRAPPER] = "wrapper",
};

KnownClass known_classes[KNOWN_CLASS_SLOTS];
static size_t known_count;

/* The class's slot, or the empty one where it belongs. */
static KnownClass *slot_of(const PyTypeObject *class) {
    size_t slot = first_class_slot(class);
    while (known_classes[slot].class && known_classes[slot].class != class)
        slot = (slot + 1) % KNOWN_CLASS_SLOTS;
    return &known_classes[slot];
}

static void remember(PyTypeObject *class, ClassKind kind) {
    /* A function may make a new class for each row, so the table starts again when half full.
     * This runs no code, as a class refers to itself and only the collector frees it. */
    if (known_count == KNOWN_CLASS_SLOTS / 2) {
        for (size_t i = 0; i < KNOWN_CLASS_SLOTS; i++)
            Py_CLEAR(known_classes[i].class);
        known_count = 0;
    }
    KnownClass *slot = slot_of(class);
    if (!slot->class) {
        *slot = (KnownClass){(PyTypeObject *)Py_NewRef((PyObject *)class), kind};
        known_count++;
    }
}

static COLD ClassKind learn(PyTypeObject *class) {
    ClassKind kind = CLASS_ORDINARY;
    /* A static class with no module in its name is a built-in one, and so ordinary. Knowing that
     * here spares a plain worker the import of chudf._values.classes. */
    if (class->tp_flags & Py_TPFLAGS_HEAPTYPE || strchr(class->tp_name, '.')) {
        OWNED code = python_call("chudf._values.classes", "kind_code", "(O)", class);
        if (!code) {
            /* The value is then refused, where trusting its protocols might misread it. */
            PyErr_Clear();
            return CLASS_WRAPPER;
        }
        kind = (ClassKind)PyLong_AsLong(code);
    }
    remember(class, kind);
    return kind;
}

ClassKind class_kind_search(PyTypeObject *class) {
    const KnownClass *known = slot_of(class);
    return known->class ? known->kind : learn(class);
}

bool wrapper_is(const char *predicate, PyObject *wrapper) {
    OWNED answer = python_call("chudf._values.libraries", predicate, "(O)", wrapper);
    if (!answer)
        PyErr_Clear();
    return answer == Py_True;
}

bool is_real_number(PyObject *value) {
    const PyNumberMethods *methods = Py_TYPE(value)->tp_as_number;
    return methods && (methods->nb_float || methods->nb_index) && class_kind(value) < CLASS_MISSING;
}

PyObject *unwrap(const Codec *codec, PyObject *wrapper) {
    return python_call("chudf._values.libraries", "unwrap", "(ON)", wrapper,
                       type_to_object(codec->type));
}

PyObject *named_items(PyObject *value) {
    return python_call("chudf._values.libraries", "named_items", "(O)", value);
}

Status unwrap_or_refuse(Codec *codec, PyObject *value, Buffer *out) {
    PyErr_Clear();
    if (!is_wrapping_kind(class_kind(value)))
        return does_not_fit(codec, value, NULL);
    OWNED plain = unwrap(codec, value);
    return plain ? codec_encode(codec, plain, out) : FAIL_FUNCTION;
}
