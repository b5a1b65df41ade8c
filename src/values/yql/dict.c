/* yql.TDict and yql.TSet. As in YQL, a look-up converts its key to the key's type, so "a" finds
 * b"a". That also lets the index hold bytes instead of objects. */
#include "chudf/values/yql/lazy.h"

#include "chudf/base/memory.h"
#include "chudf/types/layout.h"

enum { ABSENT = -1, FAILED = -2 };

typedef struct Keyed {
    View view;
    bool by_position; /* It comes from to_index_dict, and its keys are 0, 1, 2 and so on. */
    size_t *entries;  /* The first entry with each key; made on first use. */
    Table index;      /* From a key's bytes to its place in `entries`. */
} Keyed;

static Keyed *indexed(PyObject *self) {
    Keyed *keyed = (Keyed *)self;
    Store *store = keyed->view.store;
    if (keyed->by_position || keyed->entries || store->count == 0)
        return keyed;
    keyed->entries = NEW(size_t, store->count);
    for (size_t i = 0; i < store->count; i++) {
        Cursor at = store_entry(store, i);
        Slice key = value_take(&at, type_child(store->codec->type, 0));
        if (!table_get(&keyed->index, key)) {
            keyed->entries[keyed->index.count] = i;
            table_put(&keyed->index, key, &keyed->entries[keyed->index.count]);
        }
    }
    return keyed;
}

/* A set may drop a repeated key, but a dict would lose its value. */
static Py_ssize_t length_of(PyObject *self) {
    const Keyed *keyed = indexed(self);
    if (keyed->by_position)
        return keyed->view.length;
    if (Py_TYPE(self) == &lazy_dict_class && keyed->index.count != keyed->view.store->count) {
        PyErr_SetString(PyExc_ValueError, "two keys of this Dict are equal; pass its pairs as a "
                                          "List<Tuple<K,V>> to get them all");
        return -1;
    }
    return (Py_ssize_t)keyed->index.count;
}

static PyObject *iterator_of(PyObject *self, Getter get) {
    Py_ssize_t length = length_of(self);
    return length < 0 ? NULL : lazy_iterator_new(self, length, get);
}

static int has_items(PyObject *self) { return ((View *)self)->length > 0; }

static Py_ssize_t find_position(const View *view, PyObject *key) {
    Py_ssize_t index = PyIndex_Check(key) ? PyNumber_AsSsize_t(key, NULL) : ABSENT;
    if (index < 0 || index >= view->length)
        return PyErr_Occurred() ? FAILED : ABSENT;
    return (Py_ssize_t)view_entry(view, index);
}

/* The entry with this key, or ABSENT or FAILED. */
static Py_ssize_t find(PyObject *self, PyObject *key) {
    const Keyed *keyed = (Keyed *)self;
    if (length_of(self) < 0)
        return FAILED;
    if (keyed->by_position)
        return find_position(&keyed->view, key);
    Buffer bytes = {0};
    Status status = codec_encode(keyed->view.store->codec->children[0], key, &bytes);
    const size_t *entry = status == OK ? table_get(&keyed->index, buffer_slice(&bytes)) : NULL;
    buffer_free(&bytes);
    if (status != OK && !exception_discard())
        return FAILED;
    return entry ? (Py_ssize_t)*entry : ABSENT;
}

static int contains(PyObject *self, PyObject *key) {
    Py_ssize_t entry = find(self, key);
    return entry == FAILED ? -1 : entry != ABSENT;
}

/* Without a `fallback`, an absent key is a KeyError. */
static PyObject *look_up(PyObject *self, PyObject *key, PyObject *fallback) {
    Py_ssize_t entry = find(self, key);
    if (entry != ABSENT)
        return entry == FAILED ? NULL : store_look_up(((View *)self)->store, (size_t)entry);
    if (fallback)
        return Py_NewRef(fallback);
    OWNED arguments = PyTuple_Pack(1, key);
    if (arguments)
        PyErr_SetObject(PyExc_KeyError, arguments);
    return NULL;
}

static PyObject *subscript(PyObject *self, PyObject *key) { return look_up(self, key, NULL); }

static PyObject *get(PyObject *self, PyObject *arguments) {
    PyObject *key, *fallback = Py_None;
    return PyArg_UnpackTuple(arguments, "get", 1, 2, &key, &fallback) ? look_up(self, key, fallback)
                                                                      : NULL;
}

static PyObject *key_at(PyObject *self, Py_ssize_t index) {
    const Keyed *keyed = (Keyed *)self;
    if (keyed->by_position)
        return PyLong_FromSsize_t(index);
    Cursor at = store_entry(keyed->view.store, keyed->entries[index]);
    return codec_decode(keyed->view.store->codec->children[0], &at);
}

static PyObject *value_at(PyObject *self, Py_ssize_t index) {
    const Keyed *keyed = (Keyed *)self;
    return store_decode(keyed->view.store, keyed->by_position ? view_entry(&keyed->view, index)
                                                              : keyed->entries[index]);
}

static PyObject *pair_at(PyObject *self, Py_ssize_t index) {
    OWNED key = key_at(self, index);
    OWNED value = key ? value_at(self, index) : NULL;
    return value ? PyTuple_Pack(2, key, value) : NULL;
}

static PyObject *iterate(PyObject *self) { return iterator_of(self, key_at); }

static PyObject *keys(PyObject *self, PyObject *Py_UNUSED(nothing)) { return iterate(self); }

static PyObject *values(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return iterator_of(self, value_at);
}

static PyObject *items(PyObject *self, PyObject *Py_UNUSED(nothing)) {
    return iterator_of(self, pair_at);
}

static PyObject *represent_dict(PyObject *self) {
    return lazy_represent(self, PyMapping_Items(self));
}

static PyObject *represent_set(PyObject *self) {
    return lazy_represent(self, PySequence_List(self));
}

static void destroy(PyObject *self) {
    free(((Keyed *)self)->entries);
    table_free(&((Keyed *)self)->index, NULL);
    view_destroy(self);
}

PyObject *lazy_index_dict(const View *list) {
    PyObject *dict = view_new(&lazy_dict_class, list->store, list->start, list->step, list->length);
    if (dict)
        ((Keyed *)dict)->by_position = true;
    return dict;
}

static PyMethodDef dict_methods[] = {
    {"get", get, METH_VARARGS, NULL},        {"keys", keys, METH_NOARGS, NULL},
    {"values", values, METH_NOARGS, NULL},   {"items", items, METH_NOARGS, NULL},
    {"iterkeys", keys, METH_NOARGS, NULL},   {"itervalues", values, METH_NOARGS, NULL},
    {"iteritems", items, METH_NOARGS, NULL}, {0},
};

static PyNumberMethods truth = {.nb_bool = has_items};
static PySequenceMethods membership = {.sq_length = length_of, .sq_contains = contains};

PyTypeObject lazy_dict_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "yql.TDict",
    .tp_basicsize = sizeof(Keyed),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = destroy,
    .tp_repr = represent_dict,
    .tp_as_number = &truth,
    .tp_as_sequence = &membership,
    .tp_as_mapping = &(PyMappingMethods){.mp_length = length_of, .mp_subscript = subscript},
    .tp_iter = iterate,
    .tp_methods = dict_methods,
};

PyTypeObject lazy_set_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "yql.TSet",
    .tp_basicsize = sizeof(Keyed),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = destroy,
    .tp_repr = represent_set,
    .tp_as_number = &truth,
    .tp_as_sequence = &membership,
    .tp_iter = iterate,
};
