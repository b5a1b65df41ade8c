/* What TList, TDict and TSet share. */
#include "chudf/values/yql/lazy.h"

#include "chudf/base/memory.h"
#include "chudf/types/layout.h"
#include "chudf/values/yql/stream.h"

static void store_destroy(PyObject *self) {
    Store *store = (Store *)self;
    for (size_t i = 0; store->kept && i < store->count; i++)
        Py_XDECREF(store->kept[i]);
    free((void *)store->kept);
    free(store->offsets);
    Py_DECREF(store->owner);
    Py_DECREF(store->label);
    PyObject_Free(self);
}

static PyTypeObject store_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "yql.Store",
    .tp_basicsize = sizeof(Store),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = store_destroy,
};

static size_t stride_of(const Type *type) {
    size_t stride = 0;
    for (size_t i = 0; i < type->child_count; i++) {
        if (!type_child(type, i)->width)
            return 0;
        stride += type_child(type, i)->width;
    }
    return stride;
}

Cursor store_entry(Store *store, size_t entry) {
    if (store->stride || entry == 0)
        return store->bytes + entry * store->stride;
    if (!store->offsets) {
        const Type *type = store->codec->type;
        store->offsets = NEW(size_t, store->count);
        Cursor at = store->bytes;
        for (size_t i = 0; i < store->count; i++) {
            store->offsets[i] = (size_t)(at - store->bytes);
            for (size_t part = 0; part < type->child_count; part++)
                value_take(&at, type_child(type, part));
        }
    }
    return store->bytes + store->offsets[entry];
}

static Codec *value_codec(const Store *store) {
    return store->codec->children[store->codec->child_count - 1];
}

PyObject *store_decode(Store *store, size_t entry) {
    Cursor at = store_entry(store, entry);
    if (store->codec->type->kind == TYPE_MAP)
        value_take(&at, type_child(store->codec->type, 0));
    return codec_decode(value_codec(store), &at);
}

PyObject *store_look_up(Store *store, size_t entry) {
    if (type_without_null(value_codec(store)->type)->child_count == 0)
        return store_decode(store, entry);
    if (!store->kept)
        store->kept = NEW(PyObject *, store->count);
    if (!store->kept[entry]) {
        PyObject *value = store_decode(store, entry);
        if (!value)
            return NULL;
        Py_XSETREF(store->kept[entry], value); /* Another thread may have set it meanwhile. */
    }
    return Py_NewRef(store->kept[entry]);
}

PyObject *view_new(PyTypeObject *class, Store *store, Py_ssize_t start, Py_ssize_t step,
                   Py_ssize_t length) {
    View *view = (View *)class->tp_alloc(class, 0);
    if (view) {
        view->store = (Store *)Py_NewRef((PyObject *)store);
        view->start = start;
        view->step = step;
        view->length = length;
    }
    return (PyObject *)view;
}

void view_destroy(PyObject *self) {
    Py_DECREF(((View *)self)->store);
    Py_TYPE(self)->tp_free(self);
}

PyObject *lazy_represent(PyObject *self, PyObject *content) {
    OWNED held = content;
    return held ? PyUnicode_FromFormat("%s(%R)", Py_TYPE(self)->tp_name, held) : NULL;
}

typedef struct Iterator {
    PyObject ob_base;
    PyObject *container;
    Getter get;
    Py_ssize_t next;
    Py_ssize_t length;
} Iterator;

static PyObject *iterator_next(PyObject *self) {
    Iterator *iterator = (Iterator *)self;
    return iterator->next < iterator->length ? iterator->get(iterator->container, iterator->next++)
                                             : NULL;
}

static void iterator_destroy(PyObject *self) {
    Py_DECREF(((Iterator *)self)->container);
    PyObject_Free(self);
}

static PyTypeObject iterator_class = {
    TYPE_OBJECT_HEAD,
    .tp_name = "yql.TIterator",
    .tp_basicsize = sizeof(Iterator),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = iterator_destroy,
    .tp_iter = PyObject_SelfIter,
    .tp_iternext = iterator_next,
};

PyObject *lazy_iterator_new(PyObject *container, Py_ssize_t length, Getter get) {
    Iterator *iterator = PyObject_New(Iterator, &iterator_class);
    if (iterator) {
        iterator->container = Py_NewRef(container);
        iterator->get = get;
        iterator->next = 0;
        iterator->length = length;
    }
    return (PyObject *)iterator;
}

typedef struct LazyCodec {
    Codec base;
    Codec *eager;
    PyObject *owner; /* A capsule that frees `eager`, since a kept container outlives this. */
    PyObject *label;
    PyTypeObject *class; /* Static, and so not owned. */
} LazyCodec;

static void free_eager(PyObject *capsule) { codec_free(PyCapsule_GetPointer(capsule, NULL)); }

static PyObject *decode_lazy(Codec *codec, Cursor *at) {
    LazyCodec *self = (LazyCodec *)codec;
    Cursor entries = *at;
    size_t count = cursor_leb128(&entries);
    value_take(at, codec->type);
    size_t size = (size_t)(*at - entries);
    Store *store = PyObject_Malloc(sizeof(Store) + size);
    if (!store)
        return PyErr_NoMemory();
    *store = (Store){.owner = Py_NewRef(self->owner),
                     .codec = self->eager,
                     .label = Py_NewRef(self->label),
                     .count = count,
                     .size = size,
                     .stride = stride_of(codec->type)};
    memcpy(store->bytes, entries, size);
    OWNED held = PyObject_Init((PyObject *)store, &store_class);
    return view_new(self->class, (Store *)held, 0, 1, (Py_ssize_t)count);
}

static bool is_unchanged(const Codec *codec, PyObject *value) {
    const LazyCodec *self = (const LazyCodec *)codec;
    if (Py_TYPE(value) != self->class)
        return false;
    const View *view = (View *)value;
    return view->store->label == self->label && view->store->codec->type == codec->type &&
           view->step == 1 && (size_t)view->length == view->store->count;
}

static Status encode_lazy(Codec *codec, PyObject *value, Buffer *out) {
    LazyCodec *self = (LazyCodec *)codec;
    if (!is_unchanged(codec, value))
        return codec_encode(self->eager, value, out);
    const Store *store = ((View *)value)->store;
    buffer_put_leb128(out, store->count);
    buffer_append(out, store->bytes, store->size);
    return OK;
}

static void release(Codec *codec) {
    LazyCodec *self = (LazyCodec *)codec;
    Py_DECREF(self->owner);
    Py_DECREF(self->label);
}

Codec *lazy_codec_new(Codec *eager, PyTypeObject *class, PyObject *label) {
    PyObject *capsule = PyCapsule_New(eager, NULL, free_eager);
    if (!capsule) {
        codec_free(eager);
        return NULL;
    }
    LazyCodec *self = NEW(LazyCodec, 1);
    *self = (LazyCodec){.base = {.decode = decode_lazy,
                                 .encode = encode_lazy,
                                 .type = eager->type,
                                 .release = release},
                        .eager = eager,
                        .owner = capsule,
                        .label = Py_NewRef(label),
                        .class = class};
    return &self->base;
}

bool lazy_classes_add(PyObject *module) {
    return PyType_Ready(&store_class) == 0 && PyType_Ready(&iterator_class) == 0 &&
           PyModule_AddType(module, &lazy_list_class) == 0 &&
           PyModule_AddType(module, &lazy_dict_class) == 0 &&
           PyModule_AddType(module, &lazy_set_class) == 0 && stream_classes_add(module);
}
